"""The report of `pgsim what-if`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import polars as pl
from matplotlib.figure import Figure

from pgsim.experiments.what_if.chances import AS_IT_STANDS, Chances
from pgsim.game.mix import MIX
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart
from pgsim.report.document import Document, Passage, Table
from pgsim.report.experiments.phrases import (
    PLUS_MINUS,
    figure_of,
    gain,
    points,
    rows_by,
    unforeseen,
    who_plays,
    win_share,
)
from pgsim.report.experiments.position import MIX_NOTE, describe_turn, position_table
from pgsim.report.wording import sign_of
from pgsim.words import count

NOTICEABLE = 0.0005  # a smaller share of the playouts would be printed as none
ONE_PLAYER_NOTE = (
    "The chances are those of these exact players, who never slip and always answer alike. Among people they "
    "are less certain, and --strategy mix gives those."
)


def what_if_document(found: Chances) -> Document:
    """The position, and each seat's chances in it and after each alternative."""
    times, setup, names = count(found.games, "time"), found.position.setup, found.position.names
    notes = [*found.position.assumed, MIX_NOTE if found.with_mix else ONE_PLAYER_NOTE, *unforeseen(setup)]
    return Document(
        describe_turn(found.match, names),
        f"{who_plays(setup, MIX * found.with_mix)}: each row is played on {times}, with seed {found.seed}.",
        [position_table(found.match.view(), names), _chances_table(found.table, names)],
        [Passage("", [*_sentences(found.table, found.movers, names), *notes])],
        partial(_chart, found.table, names),
    )


def _chances_table(chances: pl.DataFrame, names: Sequence[str]) -> Table:
    """The chances as it stands and after each alternative, with what that gains under it."""
    rows = []
    for (name,), part in chances.group_by("alternative", maintain_order=True):
        seats = part.to_dicts()
        rows.append([name, *map(win_share, seats)])
        if name != AS_IT_STANDS:
            rows.append(["  gain in points", *(gain(figure_of(row, "gain")) for row in seats)])
    headers = ["", *names]
    return Table("Chances of winning", headers, rows, range(1, len(headers)))


def _sentences(chances: pl.DataFrame, seats: Mapping[str, int], names: Sequence[str]) -> Iterator[str]:
    """What each alternative does for the seat that makes its first move."""
    rows = rows_by(chances, "alternative", "seat")
    for name, seat in seats.items():
        if gained := figure_of(rows[name, seat], "gain"):
            verdict = ("is not shown to matter to", "helps", "hurts")[sign_of(gained)]
            yield f'"{name}" {verdict} {names[seat]}: {points(gained)}.'
    if (unfinished := 1 - _won(chances)) >= NOTICEABLE:
        yield f"{unfinished:.1%} of playouts stop at the round limit {AS_IT_STANDS}, and nobody wins those."
    yield f'"{AS_IT_STANDS.capitalize()}" means that the strategies make every move from here.'
    yield f"{PLUS_MINUS} {wording.simultaneous('The intervals of the gains')}" if seats else PLUS_MINUS


def _won(chances: pl.DataFrame) -> float:
    """The share of the position's playouts that somebody wins."""
    return float(chances.filter(alternative=AS_IT_STANDS)["estimate"].sum())


def _chart(chances: pl.DataFrame, seats: Sequence[str]) -> Figure:
    """Each seat's chances as it stands and after each alternative."""
    frame = panels.scaled(chances, 100).with_columns(label="alternative", series="seat")
    panel = panels.forest("Chances of winning", frame, "Win share (%)", 100 * _won(chances) / len(seats))
    note = "Lines are 95% confidence intervals. The grey line is an even share."
    return Chart([panel], seats, note).figure()
