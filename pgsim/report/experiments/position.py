"""A position in a few lines, for the reports that judge one."""

from collections.abc import Sequence

from pgsim.game.codec import VERBS
from pgsim.game.match import Match
from pgsim.game.story import describe_mines, describe_tokens
from pgsim.game.view import View
from pgsim.report.document import Table

TASKS = {"trust": "place a house of the Trust", "sell": "sell from its mines"}
MIX_NOTE = (
    "The chances are among a varied mix of strong players, who play on for a round or two, or to the end "
    "once that is near; the expert's network judges where they stop."
)


def describe_turn(match: Match, names: Sequence[str]) -> str:
    """Where the game is, and who must decide what."""
    view = match.view()
    task = " or ".join(TASKS.get(verb, verb) for verb in VERBS[match.decision])
    lot = f" on {view.auction.card}, which stands at {view.auction.price}" if view.auction else ""
    return f"Round {view.round}, Step {view.step}: {names[view.seat]} is to {task}{lot}."


def position_table(view: View, names: Sequence[str]) -> Table:
    """What each seat has, so that the user can tell that this is the position meant."""
    rows = [
        [
            names[company.seat],
            *map(str, (view.order.index(company.seat) + 1, company.money, company.cities)),
            ", ".join([*(str(plant.card) for plant in company.plants), *describe_mines(company)]) or "none",
            describe_tokens(company.stock),
        ]
        for company in view.companies
    ]
    title = f"On sale: {', '.join(str(plant.card) for plant in view.on_sale) or 'nothing'}"
    return Table(title, ["", "Order", "Cash", "Cities", "Plants", "Fuel"], rows, range(1, 4))
