"""A recorded game told round by round. Every figure is the engine's, as it follows the moves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pgsim.game.match import Match, Occurrence
from pgsim.game.names import Decision
from pgsim.game.plants import describe_plant
from pgsim.game.records.files import Record
from pgsim.game.records.replay import start
from pgsim.game.view import Company, View
from pgsim.model.plant import Card
from pgsim.words import count, joined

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


@dataclass(frozen=True)
class Story:
    """A game in words. `powered` and `winners` are by seat; nobody wins an unfinished game."""

    title: str
    strategies: Sequence[str]
    chapters: list[Chapter]
    powered: list[int]
    winners: list[int]
    starts: Mapping[int, Sequence[str]]  # by seat, the cities in which its networks began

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
    return Story(title, record["strategies"], chapters, result["powered"], winners, teller.starts)


def describe_tokens(tokens: Mapping[str, int]) -> str:
    """Some fuel in words."""
    return joined(f"{amount} {fuel}" for fuel, amount in tokens.items()) if tokens else "nothing"


def describe_mines(company: Company) -> list[str]:
    """Each of its mines, for a list of its cards."""
    return [f"mine {mine.card}" for mine in company.mines]


def _seat(seat: int) -> str:
    return f"Seat {seat}"


def _cities(how_many: int) -> str:
    return count(how_many, "city", "cities")


def _sentence(occurrence: Occurrence, view: View) -> str:
    story = occurrence.event.story
    if not isinstance(story, str):
        return story.get(str(occurrence.card), "")
    glutted = view.rules.glut[0] if len(view.rules.glut) == 1 else "fuel"
    return story.format(**vars(occurrence), view=view, glutted=glutted)


def _act(verb: str, what: Sequence[Any], after: View) -> str:
    """What a house rule does, to follow its name."""
    match verb:
        case "pay":
            moved = f"pays {what[1]} to" if what[1] > 0 else f"takes {-what[1]} from"
            return f"{moved} {_seat(what[0])}, who has {after.companies[what[0]].money}"
        case "set_order":
            return f"sets the order: {', '.join(map(_seat, what[0]))}"
        case "add_fuel":
            moved = f"adds {what[1]} {what[0]} to" if what[1] > 0 else f"takes {-what[1]} {what[0]} off"
            return f"{moved} the {'northern ' * (len(what) > 2)}market"
        case "remove_plant":
            return f"removes plant {what[0]} from the game"
        case "begin_step":
            return f"brings Step {what[0]}"
    return "ends the game"


def _fuel_on_sale(view: View) -> list[str]:
    rules = view.rules
    traded = {fuel: n for fuel, n in view.fuel.items() if not (rules.uranium_mines and fuel == "uranium")}
    lines = [f"On sale: {describe_tokens(traded)}."]
    if view.north_fuel:
        lines.append(f"In the north: {describe_tokens(view.north_fuel)}.")
    prices = {fuel: view.fuel_price(fuel) for fuel in rules.glut if traded.get(fuel)}
    lines += [f"The cheapest {fuel} costs {price}." for fuel, price in prices.items()]
    if rules.price_caps:
        lines.append(f"No token dearer than {rules.price_caps[view.step - 1]} is sold.")
    if rules.step3_surcharge and view.step == 3:
        lines.append(f"Each token costs {rules.step3_surcharge} more than its place says.")
    if rules.one_token_turns:
        lines.append("The players buy a token a turn. In all:")
    return lines


@dataclass
class _Purchase:
    """All that a seat buys in one fuel phase, which may take many turns."""

    tokens: Counter[str] = field(default_factory=Counter)
    cost: int = 0
    north: bool = False


class _Teller:
    def __init__(self, match: Match) -> None:
        self._match = match
        match.take_events()
        self._lines: list[tuple[str, str]] = []
        self._topic = ""
        self._bids: dict[int, int] = {}  # the highest of each seat, in the auction under way
        self._purchases: dict[int, _Purchase] = {}  # by seat, in the phase under way
        self._houses: list[str] = []  # with their costs, in the turn under way
        self._events: list[Occurrence] = []  # not told yet
        self._announced: set[Decision] = set()  # the phases of this round whose markets have been told
        self.starts: dict[int, list[str]] = {}

    def round(self, moves: Sequence[Sequence[Any]]) -> Chapter:
        match = self._match
        match.begin_round()
        step, self._lines, self._announced = match.view(0).step, [], set()
        self._events += match.take_events()
        if news := self._news(match.view(0)):
            self._say(news, "Set-up" if match.round == 1 else "Then")
        for move in moves:
            self._follow(move)
        return Chapter(match.round, step, match.view(0), self._lines)

    def _follow(self, move: Sequence[Any]) -> None:
        match = self._match
        before, decision = match.view(), match.decision
        self._announce(decision, before)
        match.apply(move)
        after = match.view(before.seat)
        self._events += match.take_events()
        self._topic = OWN_TOPICS.get(decision) or TOPICS[before.phase]
        if decision != Decision.HOUSE_RULE:
            self._tell_move(decision, move, before, after)
        elif move[1] != "pass":
            self._say(f"{move[0]} {_act(move[1], move[2:], after)}.")
        if match.decision not in UNSETTLED:
            self._tell_events(before, after)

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

    def _say(self, sentence: str, topic: str = "") -> None:
        self._lines.append((topic or self._topic, sentence))

    def _open(self, view: View) -> None:
        self._say(", ".join(map(_seat, view.order)), "Order")
        self._say(
            ", ".join(describe_plant(plant, view.rules) for plant in view.on_sale) or "nothing", "On sale"
        )
        if future := [str(plant.card) for plant in view.market if plant not in view.on_sale]:
            self._say(f"Next: {', '.join(future)}.", "On sale")
        if view.discounted:
            plant, bid = view.discounted.card, view.minimum_bid(view.discounted)
            self._say(f"The discount token is on plant {plant}: bids for it start at {bid}.", "On sale")
        if view.spy is not None:
            self._say(f"{_seat(view.spy)} holds espionage.", "On sale")

    def _tell_move(self, decision: Decision, move: Sequence[Any], before: View, after: View) -> None:
        seat, verb, *what = move
        for_place = sum(e.amount for e in self._events if e.event.name == "paid_for_place" and e.seat == seat)
        who, paid = _seat(seat), before.me.money - after.me.money + for_place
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
                self._note_purchase(seat, what[0], paid, north=what[1:] == ["north"])
                if after.phase != "fuel":
                    self._tell_purchases(before)
            case "build":
                self._note_house(what[0], paid, before, second=len(what) > 1)
            case "pass" if decision == Decision.BUILD:
                self._tell_houses(before)
            case "fire":
                self._tell_firing(what[0], before, -paid)
            case "sell":
                self._tell_sale(what[0], before, -paid)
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
        lot = (
            f"plant {describe_plant(plant, before.rules)}" if plant else f"the {str(card).replace('-', ' ')}"
        )
        if not bids:
            self._say(f"Nobody bids for {lot}.")
            return
        buyer, *others = sorted(bids, key=bids.__getitem__, reverse=True)
        rivals = joined(f"{_seat(s)} ({'opened, ' * (s == opener)}to {bids[s]})" for s in others or [buyer])
        self._say(f"{_seat(buyer)} buys {lot} for {bids[buyer]}{f', against {rivals}' * bool(others)}.")

    def _note_purchase(self, seat: int, tokens: Mapping[str, int], cost: int, north: bool) -> None:
        purchase = self._purchases.setdefault(seat, _Purchase())
        purchase.tokens.update(tokens)
        purchase.cost += cost
        purchase.north |= north

    def _tell_purchases(self, view: View) -> None:
        purchases, self._purchases = self._purchases, {}
        for seat, purchase in purchases.items():
            tokens = {fuel: purchase.tokens[fuel] for fuel in view.rules.fuels if purchase.tokens[fuel]}
            bought = f"{describe_tokens(tokens)} for {purchase.cost}" if tokens else "nothing"
            self._say(f"{_seat(seat)} buys {bought}{' in the north' * purchase.north}.")

    def _note_house(self, city: str, cost: int, view: View, second: bool) -> None:
        self._houses.append(f"{city} ({cost}{', starting a second network' * second})")
        if second or not view.me.network:
            self.starts.setdefault(view.seat, []).append(city)

    def _tell_houses(self, view: View) -> None:
        houses, self._houses = self._houses, []
        if not houses:
            self._say(f"{_seat(view.seat)} builds nothing.")
            return
        self._say(f"{_seat(view.seat)} builds in {joined(houses)}, and has {_cities(view.me.cities)}.")

    def _tell_firing(self, fired: Sequence[Card], view: View, income: int) -> None:
        me = view.me
        output = sum(plant.powers + (plant == me.boosted) for plant in me.plants if plant.card in fired)
        plants = f" with plant{'s' * (len(fired) > 1)} {joined(fired)}" if fired else ""
        self._say(
            f"{_seat(me.seat)} powers {min(output, me.cities)} of {_cities(me.cities)}{plants}, "
            f"earns {income} and has {me.money + income}."
        )

    def _tell_sale(self, mines: Sequence[Card], view: View, income: int) -> None:
        who = _seat(view.seat)
        if not view.mine_price:
            self._say(f"{who} sells no uranium: the track is full.")
        elif not mines:
            self._say(f"{who} sells no uranium, at a price of {view.mine_price}.")
        else:
            self._say(
                f"{who} sells uranium from mine{'s' * (len(mines) > 1)} {joined(mines)} at a price of "
                f"{view.mine_price}, earns {income} and has {view.me.money + income}."
            )

    def _news(self, view: View) -> str:
        told: list[str] = []
        events, self._events = self._events, []
        for occurrence in events:
            if occurrence.event.name == "banned_buried":
                told.pop()  # the ban has just been told as if the plant had left the game
            told.append(_sentence(occurrence, view))
        return " ".join(filter(None, told))

    def _tell_events(self, before: View, after: View) -> None:
        news = self._news(after)
        if news and self._topic == "Auction":
            self._say(f"  {news}")
        elif news:
            self._say(news, "Then")
        if after.order != before.order and self._announced and self._topic != OWN_TOPICS[Decision.HOUSE_RULE]:
            self._say(", ".join(map(_seat, after.order)), "New order")
