"""Gathers a game's turns into the sentences of its rounds: one for an auction, a purchase or some houses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pgsim.game import phrases
from pgsim.game.match import Occurrence
from pgsim.game.names import Decision
from pgsim.game.plants import describe_plant
from pgsim.game.records.turns import Turn
from pgsim.game.view import View
from pgsim.words import joined

# While one of these is open, the events wait for the end of the sale.
UNSETTLED = (Decision.BID, Decision.SCRAP, Decision.ATTACH)
TOPICS = {"auction": "Auction", "fuel": "Fuel", "building": "Building", "bureaucracy": "Income"}
OWN_TOPICS = {Decision.PLACE_TRUST: "Trust", Decision.SELL: "Mines", Decision.HOUSE_RULE: "Rule"}


@dataclass
class Chapter:
    """One round: sentences by topic, and the position at its end."""

    round: int
    step: int
    end: View
    lines: list[tuple[str, str]] = field(default_factory=list)
    moves: dict[int, range] = field(default_factory=dict)  # the moves that a line tells, by its index


class Teller:
    """Follows the turns of one game, and writes its `chapters`."""

    def __init__(self, names: Sequence[str]) -> None:
        self.chapters: list[Chapter] = []
        self.starts: dict[int, list[str]] = {}  # by seat, the cities in which its networks began
        self._names = names
        self._topic = ""
        self._announced: set[Decision] = set()  # the phases of this round whose markets have been told
        # What is under way, and not told yet.
        self._bidding: list[Turn] = []
        self._purchases: dict[int, list[Turn]] = {}  # by seat
        self._houses: list[Turn] = []
        self._events: list[Occurrence] = []

    def follow(self, turn: Turn) -> None:
        """Take in the next turn."""
        self._events += turn.events
        if not turn.number:
            self._begin_round(turn)
            return
        self.chapters[-1].end = turn.after
        self._announce(turn.decision, turn.before)
        self._topic = OWN_TOPICS.get(turn.decision) or TOPICS[turn.before.phase]
        verb, *what = turn.move[1:]
        if turn.decision != Decision.HOUSE_RULE:
            self._tell_move(turn)
        elif verb != "pass":
            self._say(f"{turn.move[0]} {phrases.describe_act(verb, what, turn.after, self._names)}.")
        if turn.next not in UNSETTLED:
            self._tell_events(turn)

    def finish(self, last: Turn) -> None:
        """Tell what is under way where the record stops."""
        self._tell_purchases()
        if self._houses:
            self._tell_houses(self._houses[-1])
        if self._bidding and (auction := last.after.auction) and auction.leader is not None:
            lot = phrases.describe_lot(auction.card, last.after)
            self._say_of(self._bidding, f"leads the bidding for {lot}, at {auction.price}", auction.leader)
        self._tell_news(last.after, "Then")
        self._announce(last.next, last.after)

    def _begin_round(self, turn: Turn) -> None:
        self.chapters.append(Chapter(turn.round, turn.after.step, turn.after))
        self._announced = set()
        self._tell_news(turn.after, "Set-up" if turn.round == 1 else "Then")

    def _say(self, sentence: str, topic: str = "", turns: Sequence[Turn] = ()) -> None:
        chapter = self.chapters[-1]
        if turns:
            chapter.moves[len(chapter.lines)] = range(turns[0].number, turns[-1].number + 1)
        chapter.lines.append((topic or self._topic, sentence))

    def _say_of(self, turns: Sequence[Turn], deed: str, seat: int | None = None) -> None:
        """Tell what a seat does in these turns: by default, the seat whose turns they are."""
        self._say(f"{self._names[turns[0].before.seat if seat is None else seat]} {deed}.", turns=turns)

    def _seats(self, seats: Iterable[int]) -> str:
        return ", ".join(self._names[seat] for seat in seats)

    def _announce(self, decision: Decision, view: View) -> None:
        """A phase's market is told as the first player finds it, after any house rule has acted."""
        phase = Decision.OFFER if decision == Decision.PLACE_TRUST else decision
        if phase in self._announced or phase not in (Decision.OFFER, Decision.BUY):
            return
        if not self._announced:
            self._open(view)
        for line in _fuel_on_sale(view) if phase == Decision.BUY else ():
            self._say(line, "Fuel")
        self._announced.add(phase)

    def _open(self, view: View) -> None:
        self._say(self._seats(view.order), "Order")
        self._say(", ".join(f"{self._names[s]}: {view.companies[s].money}" for s in view.order), "Cash")
        self._say(
            ", ".join(describe_plant(plant, view.rules) for plant in view.on_sale) or "nothing", "On sale"
        )
        if future := [str(plant.card) for plant in view.market if plant not in view.on_sale]:
            self._say(f"Next: {', '.join(future)}.", "On sale")
        if view.discounted:
            plant, bid = view.discounted.card, view.minimum_bid(view.discounted)
            self._say(f"The discount token is on plant {plant}: bids for it start at {bid}.", "On sale")
        if view.spy is not None:
            self._say(f"{self._names[view.spy]} holds espionage.", "On sale")

    def _tell_move(self, turn: Turn) -> None:
        seat, verb, *what = turn.move
        match verb:
            case "trust":
                self._say_of([turn], f"puts a house of the Trust in {turn.city}")
            case "pass" if turn.decision == Decision.OFFER:
                self._say_of([turn], "passes")
            case "scrap":
                self._say(f"  It {phrases.describe_scrap(*what)}.", turns=[turn])
            case "attach":
                self._say(f"  It goes on plant {what[0]}.", turns=[turn])
            case "buy":
                self._purchases.setdefault(seat, []).append(turn)
                if turn.after.phase != "fuel":
                    self._tell_purchases()
            case "build":
                self._houses.append(turn)
                if len(what) > 1 or not turn.before.me.network:
                    self.starts.setdefault(seat, []).append(turn.city)
            case "pass" if turn.decision == Decision.BUILD:
                self._tell_houses(turn)
            case "fire":
                self._say_of([turn], phrases.describe_firing(what[0], turn.before, -turn.paid))
            case "sell":
                self._say_of([turn], phrases.describe_sale(what[0], turn.before, -turn.paid))
            case _:
                self._note_bid(turn)

    def _note_bid(self, turn: Turn) -> None:
        self._bidding.append(turn)
        card = turn.before.auction.card if turn.before.auction else turn.move[2]
        if not (turn.after.auction and turn.after.auction.card == card):
            self._tell_auction(phrases.describe_lot(card, turn.before))

    def _tell_auction(self, lot: str) -> None:
        turns, self._bidding = self._bidding, []
        bids = {turn.move[0]: turn.move[-1] for turn in turns if turn.move[1] != "pass"}
        if not bids:
            self._say(f"Nobody bids for {lot}.", turns=turns)
            return
        opener = next(iter(bids))
        buyer, *others = sorted(bids, key=bids.__getitem__, reverse=True)
        rivals = joined(f"{self._names[s]} ({'opened, ' * (s == opener)}to {bids[s]})" for s in others)
        self._say_of(turns, f"buys {lot} for {bids[buyer]}{f', against {rivals}' * bool(others)}", buyer)

    def _tell_purchases(self) -> None:
        """Where the seats buy a token a turn their moves interleave, so only the first is numbered."""
        purchases, self._purchases = self._purchases, {}
        for turns in purchases.values():
            self._say_of(turns[:1], _purchase(turns))

    def _tell_houses(self, last: Turn) -> None:
        turns, self._houses = self._houses, []
        houses = joined(
            f"{turn.city} ({turn.paid}{', starting a second network' * (len(turn.move) > 3)})"
            for turn in turns
        )
        has = phrases.describe_cities(last.after.me.cities)
        self._say_of([*turns, last], f"builds in {houses}, and has {has}" if turns else "builds nothing")

    def _tell_news(self, view: View, topic: str) -> None:
        events, self._events = self._events, []
        if news := phrases.describe_events(events, view, self._names):
            self._say(f"  {news}" if topic == "Auction" else news, topic)

    def _tell_events(self, turn: Turn) -> None:
        self._tell_news(turn.after, "Auction" if self._topic == "Auction" else "Then")
        if turn.after.order != turn.before.order and self._announced and turn.decision != Decision.HOUSE_RULE:
            self._say(self._seats(turn.after.order), "New order")


def _fuel_on_sale(view: View) -> list[str]:
    lines = [f"On sale: {phrases.describe_fuel_market(view)}."]
    if view.north_fuel:
        lines.append(f"In the north: {phrases.describe_fuel_market(view, north=True)}.")
    lines += phrases.fuel_notes(view)
    if view.rules.one_token_turns:
        lines.append("The players buy a token a turn. In all:")
    return lines


def _purchase(turns: Sequence[Turn]) -> str:
    """All that a seat buys in one fuel phase, and the cash that it has left for building."""
    bought: Counter[str] = sum((Counter(turn.move[2]) for turn in turns), Counter())
    view = turns[-1].after
    tokens = {fuel: bought[fuel] for fuel in view.rules.fuels if bought[fuel]}
    cost = f" for {sum(turn.paid for turn in turns)}" if tokens else ""
    where = " in the north" * any("north" in turn.move[3:] for turn in turns)
    return f"buys {phrases.describe_tokens(tokens)}{cost}{where}, and has {view.me.money} left"
