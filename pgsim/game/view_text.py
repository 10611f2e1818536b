"""A position as plain text, for `print(view)`. It holds only what every seat knows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap
from typing import TYPE_CHECKING

from pgsim.game import phrases
from pgsim.game.names import Decision
from pgsim.game.plants import describe_plant
from pgsim.model.plant import Plant
from pgsim.words import joined, printable

if TYPE_CHECKING:
    from pgsim.game.view import Company, View

WIDTH, MARGIN, CELL_WIDTH = 80, 10, 23
HEADERS = ("", "Cash", "Cities", "Capacity", "Plants", "Fuel")
FIGURES = range(1, 4)  # the columns that hold numbers
GLUE = "\0"  # stands for a space at which no line is broken; `printable` leaves none in a name


def describe_view(view: View, decision: int, actor: int) -> str:
    """Whose turn it is, the markets, the companies in player order, and their cities."""
    turn = phrases.describe_turn(Decision(decision), f"Seat {actor}") if decision and view.round else ""
    when = f"Round {view.round}, Step {view.step}, {view.phase}." if view.round else "Before round 1."
    companies = [view.companies[seat] for seat in view.order]
    parts = (
        [f"{when} {turn}".strip()],
        _topics([*_plant_market(view), *_fuel_market(view)]),
        _table([HEADERS, *(row for company in companies for row in _rows(company))]),
        _topics(_networks(view, companies)),
    )
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _plants(plants: Iterable[Plant], view: View) -> str:
    return _whole(describe_plant(plant, view.rules) for plant in plants)


def _whole(items: Iterable[str]) -> str:
    return ", ".join(printable(item).replace(" ", GLUE) for item in items)


def _plant_market(view: View) -> Iterator[tuple[str, str]]:
    yield "On sale", _plants(view.on_sale, view) or "nothing"
    yield "Future", _plants((plant for plant in view.market if plant not in view.on_sale), view)
    if token := view.discounted:
        yield "Discount", f"Bids for plant {token.card} start at {view.minimum_bid(token)}."
    if auction := view.auction:
        lot = phrases.describe_lot(auction.card, view)
        bid = "Nobody has bid" if auction.leader is None else f"Seat {auction.leader} bids {auction.price}"
        yield "Auction", f"{bid} for {lot}. Still in: {joined(f'Seat {seat}' for seat in auction.bidders)}."
    if view.spy is not None:
        yield "Espionage", f"Seat {view.spy}"


def _fuel_market(view: View) -> Iterator[tuple[str, str]]:
    yield "South" if view.north_fuel else "Fuel", phrases.describe_fuel_market(view)
    yield "North", phrases.describe_fuel_market(view, north=True)
    yield "", " ".join(phrases.fuel_notes(view))
    if view.rules.uranium_mines:
        yield "Mines", f"Uranium sells at {view.mine_price}."


def _networks(view: View, companies: Iterable[Company]) -> Iterator[tuple[str, str]]:
    for company in companies:
        yield f"Seat {company.seat}", _whole(company.network)
    plants = [f"plant {plant.card}" for plant in view.trust_plants]
    yield "The Trust", _whole([*view.trust_network, *plants])


def _rows(company: Company) -> list[list[str]]:
    """One row, or more where its cards or its fuel need them."""
    cards = [*(str(plant.card) for plant in company.plants), *phrases.describe_mines(company)]
    fuel = [f"{tokens} {fuel}" for fuel, tokens in company.stock.items()]
    figures = company.money, company.cities, company.capacity
    cells = [f"Seat {company.seat}", *map(str, figures), _whole([*cards, *company.promos]), _whole(fuel)]
    lines = zip_longest(*(_wrapped(cell or "none", CELL_WIDTH) for cell in cells), fillvalue="")
    return list(map(list, lines))


def _topics(lines: Iterable[tuple[str, str]]) -> list[str]:
    """Each text that is not empty, wrapped beside its topic."""
    return [
        ("" if place else topic).ljust(MARGIN) + line
        for topic, text in lines
        for place, line in enumerate(_wrapped(text, WIDTH - MARGIN))
    ]


def _wrapped(text: str, width: int) -> list[str]:
    return [line.replace(GLUE, " ") for line in wrap(text, width, break_on_hyphens=False)]


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            text.rjust(width) if column in FIGURES else text.ljust(width)
            for column, (text, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
