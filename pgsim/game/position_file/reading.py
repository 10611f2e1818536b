"""Reads a position file, and refuses a position that no game could have."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from pgsim.errors import InputError
from pgsim.game.codec import members
from pgsim.game.match import Match
from pgsim.game.names import STEP3, Decision
from pgsim.game.packing import packed
from pgsim.game.position_file.course import AUCTION, BUILDING, read_course, read_stage
from pgsim.game.position_file.deck import Deck, DeckSampler, read_deck
from pgsim.game.position_file.fields import FORMAT, KEYS, Fields, Raw
from pgsim.game.position_file.holdings import read_holdings
from pgsim.game.simulator import Simulator
from pgsim.loading import names
from pgsim.loading import setup as setups
from pgsim.loading.readers import name_list
from pgsim.loading.values import as_list, as_table, check_format
from pgsim.model.board import zone_cities
from pgsim.model.setup import Setup
from pgsim.words import joined

READINGS = 200


@dataclass(frozen=True)
class TablePosition:
    """A position with no history. `assumed` says what its file left out, and what stands in for that."""

    setup: Setup
    names: tuple[str, ...]
    assumed: tuple[str, ...]
    _raw: Raw
    _deck: Deck

    def reach(self) -> tuple[Match, None]:
        """The game as it may be. No move is known to follow."""
        return self.readings(1)[0][0], None

    def readings(self, count: int = READINGS) -> list[tuple[Match, float]]:
        """Games that fit the file, with equal weights. Each has its own sample of what that leaves out."""
        simulator, sampler, random = Simulator(self.setup), DeckSampler(self._deck), Random(0)
        samples = (sampler.sample(random) for _ in range(count))
        return [
            (simulator.lay_out_position(self._raw | {"deck": deck}, gone, random.getrandbits(64)), 1.0)
            for deck, gone in samples
        ]


def read_position_file(typed: Mapping[Any, Any], folder: Path | None) -> TablePosition:
    """From the file's TOML. Files that it names are sought in `folder`."""
    own = {key: value for key, value in typed.items() if _own_key(key)}
    own, game = names.match_keys(own, KEYS), {key: value for key, value in typed.items() if key not in own}
    check_format(own.get("format", FORMAT), "position file", FORMAT)
    if not isinstance(players := own.get("players"), list):
        raise InputError("list the players, clockwise, each in a table of its own headed [[players]]")
    assumed: list[str] = []
    setup = _in_one_zone(_setup(game, own.get("board"), len(players), folder), players, assumed)
    file = Fields(own, packed(setup)[1], _names(players), assumed)
    raw, deck = _read(file, players, _order(setup, file, players))
    position = TablePosition(setup, tuple(file.names), (), raw, deck)
    _check(position.readings()[0][0], file, raw)
    return replace(position, assumed=tuple(_not_given(setup, assumed, deck)))


def _not_given(setup: Setup, assumed: Sequence[str], deck: Deck) -> Iterator[str]:
    if assumed:
        yield f"Worked out: {'; '.join(dict.fromkeys(assumed))}."
    if deck.sampled():
        yield f"Sampled, by where the cards usually are by then: {joined(deck.sampled())}."
    if setup.house_rules:
        yield "The house rules start afresh, with nothing that they would have kept from earlier rounds."


def _own_key(key: str) -> bool:
    """Any other is a key of a study's [game]. One that is neither is refused."""
    allowed = [*KEYS, *(each for each in setups.KEYS if each not in ("players", "strategies"))]
    return names.match(key.partition(".")[0], allowed, "key", "rules") in KEYS


def _setup(game: dict[str, Any], board: object, players: int, folder: Path | None) -> Setup:
    """A user's own board is written out as in a record, and so are the rules beside it."""
    if board is None:
        return setups.resolve_setup(game | {"players": players}, folder)
    named = {key: game.pop(key, None) for key in ("edition", "map", "zone", "house_rules")}
    setup = setups.setup_from_record(
        {"edition": named["edition"], "map": named["map"], "regions": named["zone"] or ()}
        | {"players": players, "rules": game, "board": board}
    )
    return replace(
        setup,
        house_rules=setups.resolve_setup({"house_rules": named["house_rules"] or []}, folder).house_rules,
    )


def _field(player: object, key: str) -> object:
    table = as_table(player, "each of players")
    return next((value for typed, value in table.items() if names.find(typed, (key,))), None)


def _names(players: Sequence[object]) -> list[str]:
    typed = [_field(player, "name") for player in players]
    found = [
        f"Seat {seat}" if name is None else names.new_name(name, "name") for seat, name in enumerate(typed)
    ]
    if len(set(map(names.fold, found))) < len(found):
        raise InputError("two players have the same name")
    return found


def _in_one_zone(setup: Setup, players: Sequence[object], assumed: list[str]) -> Setup:
    if len(setup.zones) == 1:
        return setup
    typed = [city for player in players for city in name_list(_field(player, "cities") or [])]
    cities = {names.match(city, setup.board.cities, "city") for city in typed}
    zones = [zone for zone in setup.zones if cities <= set(zone_cities(setup.board, zone))]
    if not zones:
        raise InputError(f"no zone of {setup.rules.regions} regions holds all the players' cities")
    others = f", one of {len(zones)} that hold these cities" * (len(zones) > 1)
    assumed.append(f"zone: {', '.join(zones[0])}{others}")
    return replace(setup, zones=(zones[0],))


def _read(file: Fields, players: Sequence[object], order: Sequence[int]) -> tuple[Raw, Deck]:
    stage = read_stage(file)
    holdings, held = read_holdings(file, as_list(players), stage["step"])
    raw, in_play = read_course(file, stage | holdings, order)
    return raw, read_deck(file, raw, held + in_play)


def _order(setup: Setup, file: Fields, players: Sequence[object]) -> list[int]:
    """Where none is given, the rules work it out for the same table with nobody's turn taken."""
    seats = list(range(len(players)))
    if "order" in file:
        if sorted(order := file.get("order", file.seats)) != seats:
            raise InputError("order: it must list every player once")
        return order
    bare = file.without("done", "turn", "auction", "scrapping", "discounted", "spy")
    raw, deck = _read(bare, players, seats)
    order = TablePosition(setup, (), (), raw, deck).reach()[0].order_now()
    order = seats if (raw["round"], raw["phase"]) == (1, AUCTION) else order
    file.assumed.append(f"order: {', '.join(file.names[seat] for seat in order)}")
    return order


def _check(match: Match, file: Fields, raw: Raw) -> None:
    """What takes the rules to tell."""
    view, rules = match.view(), file.codec.setup.rules
    for seat, name in enumerate(file.names):
        if over := match.overflow(seat):
            raise InputError(f"{name} has too much fuel: its plants have no room for {over} of the tokens")
    leader = max(view.companies, key=lambda company: len(company.network))
    has = f"{file.names[leader.seat]} has {len(leader.network)} cities"
    built = len(leader.network) if raw["phase"] != BUILDING else 0  # these count once all have built
    if built >= (rules.beginner_cities if rules.beginner else rules.end_cities):
        raise InputError(f"{has}, so the game is over")
    is_by_cities = not (rules.beginner or rules.step2_by_card or raw["step3_drawn"])
    if view.step == 1 and is_by_cities and built >= max(rules.step2_cities, 1):
        raise InputError(f"{has}, so Step 2 has begun")
    _check_market(match, file, raw)


def _check_market(match: Match, file: Fields, raw: Raw) -> None:
    view, rules = match.view(), file.codec.setup.rules
    cards, is_shrunk = len(members(raw["market"])), raw["step3_drawn"] and STEP3 not in members(raw["market"])
    usual = rules.market_size - 2 * is_shrunk - (view.step > 1 and not rules.step2_replaced)
    is_settled = not (raw["step3_drawn"] or raw["step2_shuffles"] or rules.beginner or raw["pending_count"])
    if not rules.planned_market and (cards > max(usual, 0) or (cards < usual and is_settled)):
        raise InputError(f"market: it has {cards} cards, where these rules have {usual} at this point")
    if match.decision == Decision.OFFER and not view.on_sale:
        raise InputError("nothing is on sale, so there is no auction: give the position in the fuel phase")
    if (lot := view.auction) and raw["lot"]["card"] < STEP3:
        plant = file.codec.plant(lot.card)
        if plant not in view.on_sale or lot.price < view.minimum_bid(plant):
            raise InputError(f"auction: plant {lot.card} is not on sale for {lot.price}")
