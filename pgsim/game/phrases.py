"""The words that a story, a printed position and a review share. `names` are the seats' own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pgsim.game.names import Decision
from pgsim.game.plants import describe_plant
from pgsim.model.plant import Card
from pgsim.words import count, joined

if TYPE_CHECKING:  # a view prints itself in these words
    from pgsim.game.match import Occurrence
    from pgsim.game.view import Company, View

TASKS = {
    Decision.PLACE_TRUST: "place a house of the Trust",
    Decision.OFFER: "offer a plant or pass",
    Decision.BID: "bid or pass",
    Decision.SCRAP: "scrap a plant",
    Decision.ATTACH: "attach the transformer",
    Decision.BUY: "buy fuel",
    Decision.BUILD: "build or pass",
    Decision.FIRE: "fire plants",
    Decision.SELL: "sell uranium",
}
NOBODYS_TURN = {
    Decision.HOUSE_RULE: "A house rule is to act.",
    Decision.ROUND_OVER: "The round is over.",
    Decision.GAME_OVER: "The game is over.",
}


def seat_names(players: int) -> list[str]:
    """What the seats are called where they have no names."""
    return [f"Seat {seat}" for seat in range(players)]


def describe_turn(decision: Decision, who: str) -> str:
    """What the game waits for, in a sentence."""
    return NOBODYS_TURN.get(decision) or f"{who} is to {TASKS[decision]}."


def describe_tokens(tokens: Mapping[str, int]) -> str:
    """Some fuel in words."""
    return joined(f"{amount} {fuel}" for fuel, amount in tokens.items()) if tokens else "nothing"


def describe_mines(company: Company) -> list[str]:
    """Each of its mines, for a list of its cards."""
    return [f"mine {mine.card}" for mine in company.mines]


def describe_cities(how_many: int) -> str:
    """A count of cities."""
    return count(how_many, "city", "cities")


def describe_cards(kind: str, cards: Sequence[Card]) -> str:
    """Some plants or mines, by number."""
    return f"{kind}{'s' * (len(cards) > 1)} {joined(cards)}"


def describe_lot(card: Card, view: View) -> str:
    """The plant or the promo card that is auctioned."""
    plant = next((plant for plant in view.market if plant.card == card), None)
    return f"plant {describe_plant(plant, view.rules)}" if plant else f"the {str(card).replace('-', ' ')}"


def traded_fuel(view: View, north: bool = False) -> dict[str, int]:
    """The tokens in a fuel market, without the mines' uranium, which nobody buys."""
    tokens = (view.north_fuel or {}) if north else view.fuel
    return {fuel: n for fuel, n in tokens.items() if not (view.rules.uranium_mines and fuel == "uranium")}


def describe_fuel_market(view: View, north: bool = False) -> str:
    """How much there is of each fuel, and the price of its cheapest token."""
    return joined(
        f"{tokens} {fuel} from {view.fuel_price(fuel, north)}" if tokens else f"no {fuel}"
        for fuel, tokens in traded_fuel(view, north).items()
    )


def fuel_notes(view: View) -> list[str]:
    """A sentence for each rule by which fuel is not sold as its market shows."""
    rules, notes = view.rules, []
    if rules.price_caps:
        notes.append(f"No token dearer than {rules.price_caps[view.step - 1]} is sold.")
    if rules.step3_surcharge and view.step == 3:
        notes.append(f"Each token costs {rules.step3_surcharge} more than its place says.")
    if rules.coal_storage and not view.fuel.get("coal") and view.supply.get("coal"):
        notes.append(f"Coal from the storage costs {rules.coal_storage_price}.")
    return notes


def describe_firing(fired: Sequence[Card], before: View, income: int) -> str:
    """A seat's firing, to follow its name."""
    me = before.me
    output = sum(plant.powers + (plant == me.boosted) for plant in me.plants if plant.card in fired)
    plants = f" with {describe_cards('plant', fired)}" if fired else ""
    return (
        f"powers {min(output, me.cities)} of {describe_cities(me.cities)}{plants}, "
        f"earns {income} and has {me.money + income}"
    )


def describe_sale(mines: Sequence[Card], before: View, income: int) -> str:
    """What a seat's mines sell, to follow its name."""
    if not before.mine_price:
        return "sells no uranium: the track is full"
    if not mines:
        return f"sells no uranium, at a price of {before.mine_price}"
    return (
        f"sells uranium from {describe_cards('mine', mines)} at a price of {before.mine_price}, "
        f"earns {income} and has {before.me.money + income}"
    )


def describe_scrap(plant: Card, lost: Mapping[str, int]) -> str:
    """The scrapping of a plant, to follow a name."""
    return f"scraps plant {plant}" + (f", and gives up {describe_tokens(lost)}" if lost else "")


def describe_act(verb: str, what: Sequence[Any], after: View, names: Sequence[str]) -> str:
    """What a house rule does, to follow its name."""
    match verb:
        case "pay":
            moved = f"pays {what[1]} to" if what[1] > 0 else f"takes {-what[1]} from"
            return f"{moved} {names[what[0]]}, who now has {after.companies[what[0]].money}"
        case "set_order":
            return f"sets the order: {', '.join(names[seat] for seat in what[0])}"
        case "add_fuel":
            moved = f"adds {what[1]} {what[0]} to" if what[1] > 0 else f"takes {-what[1]} {what[0]} off"
            return f"{moved} the {'northern ' * (len(what) > 2)}market"
        case "remove_plant":
            return f"removes plant {what[0]} from the game"
        case "begin_step":
            return f"brings Step {what[0]}"
        case "pass":
            return "ends its turn"
    return "ends the game"


def describe_events(events: Iterable[Occurrence], after: View, names: Sequence[str]) -> str:
    """What the rules have done of themselves, in any number of sentences."""
    told: list[str] = []
    for occurrence in events:
        if occurrence.event.name == "banned_buried":
            told.pop()  # the ban has just been told as if the plant had left the game
        told.append(_sentence(occurrence, after, names))
    return " ".join(filter(None, told))


def describe_win(end: View, powered: Sequence[int], winners: Sequence[int], names: Sequence[str]) -> str:
    """Who has won and how, in a sentence."""
    best, who = powered[winners[0]], joined(names[seat] for seat in winners)
    if len(winners) > 1:
        return f"{who} share the win, with {describe_cities(best)} powered."
    money = [company.money for company in end.companies if powered[company.seat] == best]
    tie = "" if len(money) == 1 else " on money" if money.count(max(money)) == 1 else " on cities"
    return f"{who} wins{tie}, with {describe_cities(best)} powered."


def _sentence(occurrence: Occurrence, view: View, names: Sequence[str]) -> str:
    story = occurrence.event.story
    if not isinstance(story, str):
        return story.get(str(occurrence.card), "")
    glutted = view.rules.glut[0] if len(view.rules.glut) == 1 else "fuel"
    who = "" if occurrence.seat is None else names[occurrence.seat]
    return story.replace("Seat {seat}", "{who}").format(
        **vars(occurrence), view=view, glutted=glutted, who=who
    )
