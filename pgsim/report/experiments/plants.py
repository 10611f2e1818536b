"""The report of `pgsim value plants`."""

from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pgsim.experiments.experiment import Experiment, Tables
from pgsim.experiments.value.plant_forks import STAGES
from pgsim.experiments.value.plants import LESS, MORE, RARE, ROUGH, UNMEASURED, Deck
from pgsim.game.plants import BY_ZONE, describe_deck
from pgsim.model.plant import Plant
from pgsim.report import wording
from pgsim.report.charts.panels import draw_intervals, label_rows
from pgsim.report.charts.style import (
    BLACK,
    FAINT,
    FONT_SIZE,
    INK,
    new_figure,
    series_style,
    style_axes,
    styled,
)
from pgsim.report.document import Document, Table
from pgsim.report.experiments.phrases import (
    PLUS_MINUS,
    figure_of,
    gain,
    rows_by,
    too_few,
    value_document,
)
from pgsim.report.wording import MISSING, Row, sign_of
from pgsim.study.metrics.metric import SHARE
from pgsim.words import joined

SIDES = {LESS: "<", MORE: ">"}  # as text, and as markers
POOLED = "Where a plant differs by zone, its figures mix its forms. Fix the zone to value one of them."


def plants_document(experiment: Experiment, tables: Tables, deck: Deck) -> Document:
    """Each plant's fair price, over the whole game and by stage."""
    plants, stages = tables["plants"], tables["stages"]
    described = describe_deck(experiment.setup)
    labels = {number: described[plant] for number, plant in deck.items()}
    shown = [_stage_table(stages, deck), _plant_table(plants, deck, labels)]
    chart = partial(_chart, plants, stages, deck, list(labels.values()))
    sentences = [*_sentences(plants, deck), *[POOLED] * any(BY_ZONE in label for label in labels.values())]
    return value_document("What is a plant worth?", experiment, shown, sentences, chart)


def _price(row: Row, plant: Plant) -> str:
    if price := figure_of(row, "fair_price"):
        return f"{wording.number(price['estimate'], '', 1)} {wording.error(price, '', 1)}"
    if row["note"] in SIDES:
        return f"{SIDES[row['note']]} {plant.number}"
    return MISSING if row["note"] == RARE else "?"


def _plant_table(plants: pl.DataFrame, deck: Deck, labels: dict[int, str]) -> Table:
    """A row a plant, over the whole game."""
    rows = [
        [
            labels[plant],
            f"{row['on_sale']:.0%}",
            gain(figure_of(row, "gain")),
            "too rare" if row["note"] == RARE else _price(row, deck[plant]),
            wording.number(row["paid"], "", 1),
            MISSING if row["buyers_win"] is None else f"{wording.number(row['buyers_win'], SHARE, 0)}%",
        ]
        for plant, row in rows_by(plants, "plant").items()
    ]
    headers = ["Plant", "On sale", "Gain at its number", "Fair price", "Paid", "Buyers win"]
    return Table("Over the whole game", headers, rows, range(1, len(headers)))


def _stage_table(stages: pl.DataFrame, deck: Deck) -> Table:
    """A row a plant, and a column a stage."""
    lots = rows_by(stages, "plant", "stage")

    def cell(row: Row) -> str:
        paid = row["paid"] is not None and row["note"] != RARE
        return _price(row, deck[row["plant"]]) + (f" [{row['paid']:.0f}]" if paid else "")

    rows = [[str(deck[plant].card), *(cell(lots[plant, stage]) for stage in STAGES)] for plant in deck]
    headers = ["Plant", *(stage[0].upper() + stage[1:] for stage in STAGES)]
    return Table("Fair price by stage [and the price paid]", headers, rows, range(1, len(headers)))


def _sentences(plants: pl.DataFrame, deck: Deck) -> Iterator[str]:
    """What the table of plants shows, and how to read it."""
    rows = rows_by(plants, "plant")
    more, less = ([p for p, row in rows.items() if _side(row, deck[p]) == side] for side in (1, -1))
    noted = {note: plants.filter(note=note)["plant"].to_list() for note in (RARE, ROUGH, UNMEASURED)}
    groups = {
        f"Worth more than {'its' if len(more) == 1 else 'their'} number": more,
        f"Worth less than {'its' if len(less) == 1 else 'their'} number": less,
        "Too rarely on sale, to a player who can pay, to be measured": noted[RARE],
        "Plants whose price is less precise than asked, for want of games": noted[ROUGH],
        "No price was found (?), from too few games or as the price hardly moves the win share": noted[
            UNMEASURED
        ],
    }
    for heading, group in groups.items():
        if group:
            yield f"{heading}: {joined(deck[plant].card for plant in group)}."
    yield from too_few(plants.filter(pl.col("note") != RARE), "gains", "gain_low")
    yield (
        "At the fair price, a player wins as often with the plant as without it. That player is whoever has "
        "the turn to offer and can pay the plant's number, whether or not they want it. Below 0, they must "
        "be paid to take it. The price paid is the keenest bidder's."
    )
    yield (
        "The gain is the win share, in percentage points, that comes from getting the plant for its number "
        "instead of going without it. “Buyers win” is a mere correlation: the rich buy the dear plants."
    )
    yield f"{PLUS_MINUS} {wording.simultaneous('In each table, the intervals of one kind of figure')}"


def _side(row: Row, plant: Plant) -> int:
    """1 or -1 if the plant is shown to be worth more or less than its number: by its price, else its gain."""
    if row["fair_price"] is not None:
        by_price = int(row["fair_price_low"] > plant.number) - int(row["fair_price_high"] < plant.number)
        if by_price:
            return by_price
    return sign_of({"low": row["gain_low"], "high": row["gain_high"]})


@styled
def _chart(plants: pl.DataFrame, stages: pl.DataFrame, deck: Deck, labels: list[str]) -> Figure:
    """Fair prices beside the numbers and the prices paid; fair prices by stage; and gains at the number."""
    figure = new_figure(11, 2 + 0.22 * len(deck))
    overall, staged, gains = figure.subplots(1, 3, sharey=True, width_ratios=(4, 4, 2.5))
    rows = range(len(deck))
    style_axes(overall, "Fair price", "Elektro")
    style_axes(staged, "Fair price by stage", "Elektro")
    style_axes(gains, "Gain at its number", "Win share (points)")
    for ax in (overall, staged, gains):
        label_rows(ax, labels, 0)
        ax.grid(True, axis="y")
        ax.tick_params(labeltop=False)  # the title stands there
    overall.plot([plant.number for plant in deck.values()], rows, "|", color=INK, label="its number")
    overall.plot(
        plants["paid"], rows, "o", color=FAINT, markerfacecolor="none", markersize=4.5, label="price paid"
    )
    draw_intervals(overall, rows, *_ends(plants, "fair_price"), BLACK)
    _draw_sides(overall, rows, plants, deck, BLACK)
    for row, note in enumerate(plants["note"]):
        if note in (RARE, UNMEASURED):
            place = overall.get_yaxis_transform()
            overall.text(0.02, row, note, transform=place, va="center", color=INK, fontsize=FONT_SIZE)
    draw_intervals(gains, rows, *_ends(plants, "gain", 100), BLACK)
    overall.plot([], [], label="fair price", **series_style(BLACK))
    for series, stage in enumerate(STAGES):
        part, heights = stages.filter(stage=stage), [row + 0.16 * (series - 1.5) for row in rows]
        draw_intervals(staged, heights, *_ends(part, "fair_price"), series)
        _draw_sides(staged, heights, part, deck, series)
        staged.plot([], [], label=stage, **series_style(series))
    for note, marker in SIDES.items():
        if note in plants["note"] or note in stages["note"]:
            overall.plot([], [], marker, color=INK, markerfacecolor="white", label=note)
    figure.legend(loc="outside lower center", ncols=9, frameon=False, fontsize=FONT_SIZE)
    return figure


def _draw_sides(ax: Axes, heights: Sequence[float], lots: pl.DataFrame, deck: Deck, series: int) -> None:
    """Where only the side of the number is known, an arrowhead points there from the number."""
    for height, (plant, note) in zip(heights, lots.select("plant", "note").rows(), strict=True):
        if note in SIDES:
            colour = series_style(series)["color"]
            ax.plot(deck[plant].number, height, SIDES[note], color=colour, markerfacecolor="white")


def _ends(frame: pl.DataFrame, name: str, scale: int = 1) -> tuple[pl.Series, pl.Series, pl.Series]:
    low, high = scale * frame[f"{name}_low"], scale * frame[f"{name}_high"]
    return (scale * frame[name]).set(low.is_null(), None), low, high
