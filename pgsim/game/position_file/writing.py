"""Writes a game's position as a file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pgsim.game.codec import Codec, members
from pgsim.game.match import Match
from pgsim.game.names import PENDING_ACTIONS, PHASES, PROMOS, STEP3, Decision
from pgsim.game.packing import packed
from pgsim.game.position_file.course import AUCTION, BUILDING, FUEL, NOBODY
from pgsim.game.position_file.fields import FORMAT, UNKNOWN_CARD, Raw
from pgsim.game.position_file.holdings import SIDES
from pgsim.game.position_file.usual_decks import KnownDeck
from pgsim.loading.export import as_toml
from pgsim.loading.record_header import record_header
from pgsim.model.house_rule import HouseRuleSpec
from pgsim.model.plant import Card
from pgsim.model.setup import Setup

Table = dict[str, Any]


def position_toml(setup: Setup, names: Sequence[str], readings: Sequence[Match]) -> str:
    """For games in one zone that wait for a player. What they differ in is not known, and is left out."""
    described = [_Writer(packed(setup)[1], names, match.position()).table() for match in readings]
    known = {key: value for key, value in described[0].items() if all(d.get(key) == value for d in described)}
    players, trust = known.pop("players"), known.pop("the_trust", None)
    parts = [_lines(_game(setup)), _lines(known), *(f"[[players]]\n{_lines(player)}" for player in players)]
    return "\n".join([*parts, *([f"[the_trust]\n{_lines(trust)}"] if trust else [])])


def _lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {as_toml(_with_false(value))}\n" for key, value in table.items())


def _with_false(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, Mapping):
        return {key: _with_false(item) for key, item in value.items()}
    return False if value is None else value


def _game(setup: Setup) -> Table:
    header = record_header(setup)
    game: Table = {
        "format": FORMAT,
        "edition": header["edition"],
        "map": header["map"],
        "zone": list(setup.zones[0]),
    }
    house_rules = {"house_rules": list(map(_house_rule, setup.house_rules))} if setup.house_rules else {}
    return (
        game | dict(header["rules"]) | house_rules | ({"board": header["board"]} if "board" in header else {})
    )


def _house_rule(rule: HouseRuleSpec) -> Table:
    return {"rule": f"{(rule.python and rule.python.path) or 'YOUR_FILE.py'}:{rule.name}", **rule.fields}


def _if_any(**values: object) -> Table:
    return {key: value for key, value in values.items() if value}


class _Writer:
    def __init__(self, codec: Codec, names: Sequence[str], raw: Raw) -> None:
        self._codec, self._names, self._raw, self._rules = codec, names, raw, codec.setup.rules
        self._pending = [PENDING_ACTIONS[action] for action in raw["pending"][: raw["pending_count"]]]

    def table(self) -> Table:
        raw = self._raw
        stage = {"round": raw["round"], "step": raw["step"], "phase": PHASES[raw["phase"]]}
        players = [self._player(seat) for seat in range(len(self._names))]
        return stage | self._turn() | self._markets() | self._deck() | self._trust() | {"players": players}

    def _cards(self, codes: Iterable[int]) -> list[Card]:
        return [self._codec.cards.get(code, UNKNOWN_CARD) for code in codes]

    def _named(self, seats: Iterable[int]) -> list[str]:
        return [self._names[seat] for seat in seats]

    def _turn(self) -> Table:
        raw, decision = self._raw, self._raw["decision"]
        order, is_building = (
            raw["order"][: len(self._names)],
            raw["phase"] == BUILDING and decision != Decision.SELL,
        )
        waiting = members(raw["waiting"]) + [raw["builder"]] * is_building
        is_set_up = decision == Decision.PLACE_TRUST or "open_first_round" in self._pending
        done = [seat for seat in order if seat not in waiting and not is_set_up]
        table = {"order": self._named(order), **_if_any(done=self._named(done))}
        if is_building or decision in (Decision.SELL, Decision.SCRAP, Decision.BUY):
            table["turn"] = self._names[raw["builder"] if is_building else raw["actor"]]
        if decision == Decision.SCRAP:
            table["scrapping"] = self._codec.cards[raw["lot"]["card"]]
        if decision in (Decision.BID, Decision.ATTACH):
            table["auction"] = self._auction()
        return table

    def _auction(self) -> Table:
        lot = self._raw["lot"]
        leader = (
            {"bid": lot["price"], "leader": self._names[lot["leader"]]} if lot["leader"] != NOBODY else {}
        )
        bidders = [lot["leader"]] if self._raw["decision"] == Decision.ATTACH else members(lot["bidders"])
        table = {"plant": self._codec.cards[lot["card"]], **leader, "bidders": self._named(bidders)}
        then = self._pending[::-1] if lot["card"] > STEP3 else None
        return table | {"turn": self._names[self._raw["actor"]]} | _if_any(then=then)

    def _markets(self) -> Table:
        raw, rules, in_auction = self._raw, self._rules, self._raw["phase"] == AUCTION
        table: Table = {"market": self._cards(members(raw["market"]))}
        marks = {
            "discounted": (
                in_auction and rules.discount_token,
                self._codec.cards.get(raw["discounted"], False),
            ),
            "plant_sold": (in_auction and rules.unsold_removal, raw["plant_sold"]),
            "first_pass_made": (in_auction and rules.first_pass_removes, not raw["pass_removes"]),
            "discount_unsold": (rules.smallest_leaves_each_round, raw["discount_unsold"]),
            "uranium_ended": (rules.nuclear_phase_out, raw["uranium_ended"]),
            "houses_built": (rules.outage_penalty, raw["houses_built"]),
            "taxes_due": ("taxes" in rules.promos, raw["taxes_due"]),
            "spy": ("espionage" in rules.promos, raw["spy"] != NOBODY and self._names[raw["spy"]]),
        }
        table |= {key: value for key, (matters, value) in marks.items() if matters}
        for side, (prefix, market) in enumerate((("", rules), ("north_", rules.north))):
            if market:
                on_sale, places = (self._codec.counts(raw[key][side]) for key in ("fuel", "dear_end"))
                table[f"{prefix}fuel"] = {fuel: on_sale[fuel] for fuel in market.prices}
                slid = {fuel: len(market.prices.get(fuel, ())) - places[fuel] for fuel in rules.glut}
                table |= _if_any(**{f"{prefix}slid": slid})
        return table

    def _deck(self) -> Table:
        raw, deck, rules = self._raw, self._raw["deck"], self._rules
        known = KnownDeck.of(deck)
        unseen = [
            *members(deck["unseen"] & ~(1 << STEP3)),
            *(STEP3 + 1 + p for p in members(deck["unseen_promos"])),
        ]
        table: Table = {"cards_left": known.cards_left, **self._top_card()}
        table |= {"on_top": self._cards(known.on_top)} if known.on_top or raw["round"] == 1 else {}
        if raw["step2_shuffles"] or (raw["step3_drawn"] and not rules.planned_market):
            sure = [card for card in unseen if card not in members(deck["maybe_removed"])]
            table["shuffled"] = self._cards(sure)
        table["buried"] = self._cards(known.buried)
        table["gone"] = self._cards(self._gone({*unseen, *deck["known"]}))
        drawn = {"step2_card_drawn": bool(raw["step2_shuffles"])} if rules.step2_by_card else {}
        return table | drawn | _if_any(step3_card_drawn=raw["step3_drawn"] and raw["step"] < 3)

    def _top_card(self) -> Table:
        deck = self._raw["deck"]
        if not deck["size"] or deck["known"][0]:
            return {}
        if deck["spied"]:
            return {"top_card": self._codec.cards[deck["spied"]]}
        has_backs = self._rules.opening_market == "random"
        return {"top_card": "plug" if deck["top_is_plug"] else "socket"} if has_backs else {}

    def _gone(self, in_deck: set[int]) -> list[int]:
        raw, cards = self._raw, self._codec.cards
        placed = {*in_deck, *members(raw["market"] | raw["trust_plants"])}
        for company in raw["company"]:
            placed |= {
                *members(company["plants"]),
                *(STEP3 + 1 + promo for promo in members(company["promos"])),
            }
        if raw["decision"] in (Decision.BID, Decision.SCRAP):
            placed.add(raw["lot"]["card"])
        held_back = () if raw["step"] > 1 or raw["ban_lifted"] else self._rules.step2_cards
        in_game = [code for code in cards if code < STEP3 or cards[code] in self._rules.promos]
        return [code for code in in_game if code not in placed and cards[code] not in held_back]

    def _player(self, seat: int) -> Table:
        company, codec = self._raw["company"][seat], self._codec
        sides = [side for side, seats in zip(SIDES, self._raw["bought_in"], strict=True) if seats >> seat & 1]
        return {
            "name": self._names[seat],
            "money": company["money"],
            "plants": self._cards(members(company["plants"])),
            "stock": codec.held(company["stock"]),
            "cities": list(codec.cities_in(0, company["network"])),
        } | _if_any(
            promos=[PROMOS[promo] for promo in members(company["promos"])],
            transformer=codec.cards.get(company["boosted"]),
            has_second_network=company["started_twice"],
            bought_in=sides and self._rules.north and sides[0],
            powered=codec.setup.house_rules and company["powered"],
        )

    def _trust(self) -> Table:
        raw = self._raw
        if not self._rules.trust:
            return {}
        trust = {
            "plants": self._cards(members(raw["trust_plants"])),
            "stock": self._codec.held(raw["trust_stock"]),
        }
        trust["cities"] = list(self._codec.cities_in(0, raw["trust_network"]))
        is_selling = raw["decision"] in (Decision.BID, Decision.SCRAP) and raw["lot"]["card"] < STEP3
        waits = "trust_takes_plant" in self._pending if is_selling else raw["trust_waits"]
        return {"the_trust": trust | ({"waits": waits} if raw["phase"] in (AUCTION, FUEL) else {})}
