"""A recorded game told round by round. Every figure is the engine's, as it follows the moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pgsim.game.match import Match, Occurrence
from pgsim.game.names import Decision
from pgsim.game.records.files import Record
from pgsim.game.records.replay import start
from pgsim.game.view import View
from pgsim.model.plant import Card, Plant
from pgsim.words import count, joined

# While one of these is open, the events wait for the end of the sale.
UNSETTLED = (Decision.BID, Decision.SCRAP, Decision.ATTACH)
TOPICS = {"auction": "Auction", "fuel": "Fuel", "building": "Building", "bureaucracy": "Income"}


@dataclass
class Chapter:
    """One round: sentences by topic, and the position at its end."""

    round: int
    step: int
    end: View
    lines: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Story:
    """A game in words. `powered` and `winners` are by seat; nobody wins an unfinished game."""

    title: str
    strategies: Sequence[str]
    chapters: list[Chapter]
    powered: list[int]
    winners: list[int]

    @property
    def end(self) -> View:
        """The last position."""
        return self.chapters[-1].end

    @property
    def outcome(self) -> str:
        """Who won and how, in a sentence."""
        if not self.winners:
            return f"The game is stopped after round {self.end.round}, unfinished."
        best, seats = self.powered[self.winners[0]], joined(map(_seat, self.winners))
        if len(self.winners) > 1:
            return f"{seats} share the win, with {_cities(best)} powered."
        money = [c.money for c in self.end.companies if self.powered[c.seat] == best]
        tie = "" if len(money) == 1 else " on money" if money.count(max(money)) == 1 else " on cities"
        return f"{seats} wins{tie}, with {_cities(best)} powered."


def tell(record: Record) -> Story:
    """The story of a game that pgsim recorded."""
    match = start(record)
    teller = _Teller(match)
    chapters = [teller.round(entry["moves"]) for entry in record["rounds"]]
    title = "{edition} on {map}, {players} players: game {game} of seed {seed}".format_map(record)
    result = match.result()
    winners = result["winners"] if match.decision == Decision.GAME_OVER else []
    return Story(title, record["strategies"], chapters, result["powered"], winners)


def describe_plant(plant: Plant) -> str:
    """A plant's number, what it burns and what it powers."""
    burns = f"{plant.burns} {plant.fuel}" if plant.burns else plant.fuel
    return f"{plant.card} ({burns} → {plant.powers})"


def describe_tokens(tokens: Mapping[str, int]) -> str:
    """Some fuel in words."""
    return joined(f"{amount} {fuel}" for fuel, amount in tokens.items()) if tokens else "nothing"


def _seat(seat: int) -> str:
    return f"Seat {seat}"


def _cities(how_many: int) -> str:
    return count(how_many, "city", "cities")


def _sentence(occurrence: Occurrence) -> str:
    story = occurrence.event.story
    return (
        story.format_map(vars(occurrence)) if isinstance(story, str) else story.get(str(occurrence.card), "")
    )


class _Teller:
    def __init__(self, match: Match) -> None:
        self._match = match
        match.take_events()
        self._lines: list[tuple[str, str]] = []
        self._topic = ""
        self._bids: dict[int, int] = {}  # the highest of each seat, in the auction under way
        self._houses: list[tuple[str, int]] = []  # with their costs, in the turn under way

    def round(self, moves: Sequence[Sequence[Any]]) -> Chapter:
        match = self._match
        match.begin_round()
        opening, self._lines = match.view(0), []
        self._open(opening)
        for move in moves:
            before, decision = match.view(move[0]), match.decision
            match.apply(move)
            after = match.view(move[0])
            self._topic = "Trust" if decision == Decision.PLACE_TRUST else TOPICS[before.phase]
            self._tell_move(decision, move, before, after)
            if match.decision not in UNSETTLED:
                self._tell_events(before, after)
        return Chapter(match.round, opening.step, match.view(0), self._lines)

    def _say(self, sentence: str, topic: str = "") -> None:
        self._lines.append((topic or self._topic, sentence))

    def _open(self, view: View) -> None:
        self._say(", ".join(map(_seat, view.order)), "Order")
        self._say(", ".join(map(describe_plant, view.on_sale)) or "nothing", "On sale")
        if future := [str(plant.card) for plant in view.market if plant not in view.on_sale]:
            self._say(f"Next: {', '.join(future)}.", "On sale")
        if view.discounted:
            plant, bid = view.discounted.card, view.minimum_bid(view.discounted)
            self._say(f"The discount token is on plant {plant}: bids for it start at {bid}.", "On sale")
        if view.spy is not None:
            self._say(f"{_seat(view.spy)} holds espionage.", "On sale")

    def _tell_move(self, decision: Decision, move: Sequence[Any], before: View, after: View) -> None:
        seat, verb, *what = move
        who, paid = _seat(seat), before.me.money - after.me.money
        match verb:
            case "trust":
                self._say(f"{who} puts a house of the Trust in {what[0]}.")
            case "pass" if decision == Decision.OFFER:
                self._say(f"{who} passes.")
            case "scrap":
                lost = f", and gives up {describe_tokens(what[1])}" if what[1] else ""
                self._say(f"  It scraps plant {what[0]}{lost}.")
            case "attach":
                self._say(f"  It goes on plant {what[0]}.")
            case "buy":
                bought = f"{describe_tokens(what[0])} for {paid}" if what[0] else "nothing"
                self._say(f"{who} buys {bought}{' in the north' * (what[1:] == ['north'])}.")
            case "build":
                self._houses.append((what[0], paid))
            case "pass" if decision == Decision.BUILD:
                self._tell_houses(before)
            case "fire":
                self._tell_firing(what[0], before, -paid)
            case _:
                self._tell_bid(move, before, after)

    def _tell_bid(self, move: Sequence[Any], before: View, after: View) -> None:
        seat, verb, *what = move
        card = before.auction.card if before.auction else what[0]
        if verb != "pass":
            self._bids[seat] = what[-1]
        if after.auction and after.auction.card == card:
            return
        opener, bids, self._bids = next(iter(self._bids), None), self._bids, {}
        plant = next((plant for plant in before.market if plant.card == card), None)
        lot = f"plant {describe_plant(plant)}" if plant else f"the {str(card).replace('-', ' ')}"
        if not bids:
            self._say(f"Nobody bids for {lot}.")
            return
        buyer, *others = sorted(bids, key=bids.__getitem__, reverse=True)
        rivals = joined(f"{_seat(s)} ({'opened, ' * (s == opener)}to {bids[s]})" for s in others or [buyer])
        self._say(f"{_seat(buyer)} buys {lot} for {bids[buyer]}{f', against {rivals}' * bool(others)}.")

    def _tell_houses(self, view: View) -> None:
        houses, self._houses = self._houses, []
        if not houses:
            self._say(f"{_seat(view.seat)} builds nothing.")
            return
        built = joined(f"{city} ({cost})" for city, cost in houses)
        self._say(f"{_seat(view.seat)} builds in {built}, and has {_cities(view.me.cities)}.")

    def _tell_firing(self, fired: Sequence[Card], view: View, income: int) -> None:
        me = view.me
        output = sum(plant.powers + (plant == me.boosted) for plant in me.plants if plant.card in fired)
        plants = f" with plant{'s' * (len(fired) > 1)} {joined(fired)}" if fired else ""
        self._say(
            f"{_seat(me.seat)} powers {min(output, me.cities)} of {_cities(me.cities)}{plants}, "
            f"earns {income} and has {me.money + income}."
        )

    def _tell_events(self, before: View, after: View) -> None:
        news = " ".join(filter(None, map(_sentence, self._match.take_events())))
        if news and self._topic == "Auction":
            self._say(f"  {news}")
        elif news:
            self._say(news, "Then")
        if after.order != before.order:
            self._say(", ".join(map(_seat, after.order)), "New order")
        if before.phase == "auction" and after.phase == "fuel":
            self._say(f"On sale: {describe_tokens(after.fuel)}.", "Fuel")
            if after.north_fuel:
                self._say(f"In the north: {describe_tokens(after.north_fuel)}.", "Fuel")
