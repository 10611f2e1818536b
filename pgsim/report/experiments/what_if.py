"""The report of `pgsim what-if`."""

from collections.abc import Iterator, Mapping
from functools import partial

import polars as pl
from matplotlib.figure import Figure

from pgsim.experiments.what_if.chances import AS_IT_STANDS, Chances
from pgsim.game.codec import VERBS
from pgsim.game.match import Match
from pgsim.game.story import describe_mines, describe_tokens
from pgsim.game.view import View
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart
from pgsim.report.document import Document, Passage, Table
from pgsim.report.experiments.phrases import (
    figure_of,
    gain,
    points,
    rows_by,
    sign_of,
    unforeseen,
    who_plays,
)
from pgsim.study.metrics.metric import SHARE
from pgsim.words import count

NOTICEABLE = 0.0005  # a smaller share of the playouts would be printed as none
TASKS = {"trust": "place a house of the Trust", "sell": "sell from its mines"}


def what_if_document(found: Chances) -> Document:
    """The position, and each seat's chances in it and after each alternative."""
    times = count(found.games, "time")
    return Document(
        _describe(found.match),
        f"{who_plays(found.setup)}: each line is played on {times}, with seed {found.seed}.",
        [_position_table(found.match.view()), _chances_table(found.table)],
        [Passage("", [*_sentences(found.table, found.movers), *unforeseen(found.setup)])],
        partial(_chart, found.table),
    )


def _describe(match: Match) -> str:
    """Where the game is, and who must decide what."""
    view = match.view()
    task = " or ".join(TASKS.get(verb, verb) for verb in VERBS[match.decision])
    lot = f" on {view.auction.card}, which stands at {view.auction.price}" if view.auction else ""
    return f"Round {view.round}, Step {view.step}: Seat {view.seat} is to {task}{lot}."


def _position_table(view: View) -> Table:
    """What each seat has, so that the user can tell that this is the position meant."""
    rows = [
        [
            f"Seat {company.seat}",
            *map(str, (view.order.index(company.seat) + 1, company.money, company.cities)),
            ", ".join([*(str(plant.card) for plant in company.plants), *describe_mines(company)]) or "none",
            describe_tokens(company.stock),
        ]
        for company in view.companies
    ]
    title = f"On sale: {', '.join(str(plant.card) for plant in view.on_sale) or 'nothing'}"
    return Table(title, ["", "Order", "Cash", "Cities", "Plants", "Fuel"], rows, range(1, 4))


def _chances_table(chances: pl.DataFrame) -> Table:
    """Each line's chances, and under an alternative's what it gains."""
    rows = []
    for (name,), part in chances.group_by("alternative", maintain_order=True):
        seats = part.to_dicts()
        rows.append([name, *(wording.plus_minus(row, SHARE) for row in seats)])
        if name != AS_IT_STANDS:
            rows.append(["  gain in points", *(gain(figure_of(row, "gain")) for row in seats)])
    headers = ["", *(f"Seat {seat}" for seat in chances["seat"].unique().sort())]
    return Table("Chances of winning", headers, rows, range(1, len(headers)))


def _sentences(chances: pl.DataFrame, seats: Mapping[str, int]) -> Iterator[str]:
    """What each alternative does for the seat that makes its first move."""
    rows = rows_by(chances, "alternative", "seat")
    for name, seat in seats.items():
        if gained := figure_of(rows[name, seat], "gain"):
            verdict = ("is not shown to matter to", "helps", "hurts")[sign_of(gained)]
            yield f'"{name}" {verdict} Seat {seat}: {points(gained)}.'
    if (unfinished := 1 - _won(chances)) >= NOTICEABLE:
        yield f"{unfinished:.1%} of playouts stop at the round limit {AS_IT_STANDS}, and nobody wins those."
    yield (
        f'"{AS_IT_STANDS.capitalize()}", the strategies make every move from here. The chances are theirs, '
        "and people may do better or worse. ± is a 95% interval; those of the gains hold together."
    )


def _won(chances: pl.DataFrame) -> float:
    """The share of the position's playouts that somebody wins."""
    return float(chances.filter(alternative=AS_IT_STANDS)["estimate"].sum())


def _chart(chances: pl.DataFrame) -> Figure:
    """Each seat's chances in each line."""
    frame = panels.scaled(chances, 100).with_columns(label="alternative", series="seat")
    seats = [f"Seat {seat}" for seat in chances["seat"].unique().sort()]
    panel = panels.forest("Chances of winning", frame, "Win share (%)", 100 * _won(chances) / len(seats))
    return Chart([panel], seats, "Lines are 95% intervals. The upright line is par.").figure()
