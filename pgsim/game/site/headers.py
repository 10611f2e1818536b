"""What a game of the site is in pgsim's terms: the edition, map, board and rules of its record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pgsim.game.simulator import RECORD_FORMAT
from pgsim.game.site.boards import PlayedBoard, find_board
from pgsim.game.site.figures import as_rules, differing_figures, plant_figures
from pgsim.game.site.state import State
from pgsim.loading import names
from pgsim.loading.editions import load_edition
from pgsim.loading.maps import load_map
from pgsim.loading.setup import setup_from_record
from pgsim.model.board import parts
from pgsim.model.limits import MAX_PLANT_NUMBER, MAX_ROUTE_COST
from pgsim.words import listed

_DELUXE_MAPS = ("europe", "north-america")
_TWO_PLAYER_RULES = ("plant_limit", "step2_cities", "end_cities", "market_size")
_RULES_BY_PLACE = ("start_cities", "city_spaces", "nuclear_regions", "regional_plants")
_EUROPE = {"market_size": 9, "step2_replaced": False, "opening_market": "random", "plug_on_top": False}

# How earlier versions of the site dealt.
_EUROPE_FROM_ALL_PLANTS = {"highest_plug": MAX_PLANT_NUMBER, "removed_plugs": 0, "removed_sockets": 0}
_TWO_PLAYERS_AS_THREE = {"removed_plugs": 2, "removed_sockets": 6}
_NO_SPARE_PLUGS = {"removed_plugs": 4}


@dataclass(frozen=True)
class Header:
    """The keys of a record that say what is played, and what a user should know about them."""

    keys: dict[str, Any]
    board: PlayedBoard
    notes: tuple[str, ...] = ()

    def with_rules(self, rules: dict[str, Any], *notes: str) -> "Header":
        """The same with further rules."""
        return Header({**self.keys, "rules": self.keys["rules"] | rules}, self.board, (*self.notes, *notes))


def possible_headers(state: State) -> Iterator[Header]:
    """The likeliest first. The site's set-ups have changed over time, and only the log shows which it was."""
    header = _header(state)
    figures = differing_figures(state, setup_from_record(header.keys))
    if header.keys["map"] != header.board.shipped.name:  # no map of pgsim's has these tables
        tables = [header.with_rules(as_rules(figures))]
    elif figures:
        told = "; ".join(map(str, figures))
        theirs = header.with_rules(as_rules(figures), f"{told}. The record plays by the site's figures.")
        tables = [theirs, header.with_rules({}, f"{told}. The log fits pgsim's figures better.")]
    else:
        tables = [header]
    for deal in _deals(state, header):
        notes = [f"The cards were dealt as by an earlier version of the site: {deal}."] if deal else []
        yield from (table.with_rules(deal, *notes) for table in tables)


def _header(state: State) -> Header:
    variant = names.match(
        state.options.variant or state.variant or "original", ("original", "recharged"), "variant"
    )
    board = find_board(state, variant)
    if board.shipped.name not in _DELUXE_MAPS:
        return _on_shipped_map(state, variant, board)
    choices = (_on_deluxe_board(state, variant, board), _on_shipped_map(state, "deluxe", board))
    return min(choices, key=lambda header: _unlike_plants(state, header))


def _unlike_plants(state: State, header: Header) -> int:
    return sum(card.theirs != card.ours for card in plant_figures(state, setup_from_record(header.keys)))


def _on_shipped_map(state: State, edition: str, board: PlayedBoard) -> Header:
    name, players = board.shipped.name, len(state.players)
    header = _plain_header(state, edition, name, board)
    if name == "russia" and edition == "recharged":
        header = header.with_rules({"discount_token": False})
    values = load_edition(edition, None).values(players, load_map(name, None))
    if len(board.zone.regions) != values["regions"]:
        header = header.with_rules({"regions": len(board.zone.regions)})
    apart = len(parts(board.zone, board.zone.regions)) > 1
    if apart and values["route_cap"] is None and values["second_network"] is None:
        note = (
            f"Some cities of the zone have no route to the others; in the record one costs {MAX_ROUTE_COST}."
        )
        header = header.with_rules({"route_cap": MAX_ROUTE_COST}, note)
    if board.is_shipped:
        return header
    header.keys["board"] = board.as_recorded()
    note = f"The record has the site's board, which differs from {name} in {listed(board.differences(), 6)}."
    return header.with_rules(_place_rules(values, board), *[note] * (not state.options.randomize_map))


def _on_deluxe_board(state: State, edition: str, board: PlayedBoard) -> Header:
    """The site plays Deluxe's two boards with the plants, fuels and rules of the other editions."""
    name = board.shipped.name
    header = _plain_header(state, edition, f"{name}-online", board)
    header.keys["board"] = board.as_recorded()
    note = f"The site plays {name} without Deluxe's plants and fuels. The record has its board and tables."
    return header.with_rules(
        {"regions": len(board.zone.regions)} | (_EUROPE if name == "europe" else {}), note
    )


def _plain_header(state: State, edition: str, name: str, board: PlayedBoard) -> Header:
    """The site has no Trust and always lets cities break ties, as the original edition does."""
    players = len(state.players)
    rules: dict[str, Any] = {} if edition == "original" else {"cities_break_ties": True}
    if players == 2 and edition != "original":
        game_map = None if board.shipped.name in _DELUXE_MAPS else load_map(name, None)
        original, own = (load_edition(each, None).values(2, game_map) for each in ("original", edition))
        rules["trust"] = False
        rules |= {rule: original[rule] for rule in _TWO_PLAYER_RULES if original[rule] != own[rule]}
    keys = {"format": RECORD_FORMAT, "edition": edition, "map": name, "players": players, "rules": rules}
    return Header(keys | {"regions": list(board.zone.regions)}, board)


def _place_rules(values: dict[str, Any], board: PlayedBoard) -> dict[str, Any]:
    """Turns off the map's rules that name a place which the record's board lacks, as a random one does."""
    regions = board.as_recorded()["regions"]
    places = {*regions, *(city for cities in regions.values() for city in cities)}
    named = {rule: values[rule] or () for rule in _RULES_BY_PLACE}
    named["garbage_rebate_city"] = filter(None, [values["garbage_rebate_city"]])
    return {rule: False for rule, needed in named.items() if not places.issuperset(needed)}


def _deals(state: State, header: Header) -> list[dict[str, Any]]:
    """The rules of each way in which the site has dealt such a game, the likeliest first."""
    players, is_new = len(state.players), state.options.use_new_recharged_setup
    is_recharged = header.keys["edition"] == "recharged"
    deals: list[dict[str, Any]] = [{}]
    if is_recharged and players == 2:
        deals.append(_TWO_PLAYERS_AS_THREE)
    if header.keys["map"] == "europe-online":
        deals.append(_EUROPE_FROM_ALL_PLANTS)
    elif is_recharged and players > 4 and not is_new:
        deals.insert(1 if is_new is None else 0, _NO_SPARE_PLUGS)
    return deals
