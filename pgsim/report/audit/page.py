"""The audit as one page, and in brief for the terminal."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import polars as pl

from pgsim.disk import write_atomically
from pgsim.experiments.audit.profile import MEASURES
from pgsim.experiments.audit.run import Audit
from pgsim.report import html, wording
from pgsim.report.audit import charts
from pgsim.report.audit.sentences import figure, fixes_or_none, percent, summary
from pgsim.report.document import Block, Document, Folded, Paragraph, Passage, Section, Table, Topics
from pgsim.report.experiments.phrases import figure_of, gain, rows_by, who_plays
from pgsim.report.spreadsheets import write_tables
from pgsim.report.wording import Row
from pgsim.words import count

PAGE = "audit.html"
_LEAST_USED = 6  # rows that are shown without a click
_FIX_FIRST = "What to fix first"

Columns = Mapping[str, Callable[[Row], object]]


def _worth(row: Row) -> str:
    if row["gain_low"] is None:
        return "not measured"
    return "more" if row["gain_low"] > 0 else "less" if row["gain_high"] < 0 else "about"


_LINKS: Columns = {
    "Link": lambda row: f"{row['city']}–{row['other']}",
    "Cost": lambda row: row["cost"],
    "Cheaper way round": lambda row: wording.MISSING if row["detour"] is None else row["detour"],
    "In play": lambda row: percent(row["in_play"]),
    "Paid for": lambda row: percent(row["paid_for"]),
}
_CITIES: Columns = {
    "City": lambda row: f"{row['city']} ({row['region']})",
    "In play": lambda row: percent(row["in_play"]),
    "Built in": lambda row: percent(row["built_in"]),
    "Gain as a start": lambda row: gain(figure_of(row, "gain")),
}
_PLANTS: Columns = {
    "Plant": lambda row: row["description"],
    "On sale": lambda row: percent(row["on_sale"]),
    "Bought": lambda row: percent(row["bought"]),
    "Left": lambda row: percent(row["left"]),
    "Price paid": lambda row: wording.MISSING if row["paid"] is None else f"{row['paid']:.0f}",
    "Gain at its number": lambda row: gain(figure_of(row, "gain")),
    "Worth its number?": _worth,
}
_MEASURES: Columns = {
    "Measure": lambda row: MEASURES[row["measure"]].label,
    "This game": lambda row: wording.with_interval(row, MEASURES[row["measure"]].unit),
    "Lowest printed": lambda row: _printed(row, "least"),
    "Highest printed": lambda row: _printed(row, "most"),
    "Outside?": lambda row: row["outside"] or "",
}
_ZONE_MEASURES = {
    "house_cost": "House cost",
    "rounds": "Rounds",
    "first_wins": "First wins",
    "last_wins": "Last wins",
}


def brief(audit: Audit, folder: Path | None) -> Document:
    """The findings in a few lines."""
    answer: list[Block] = [Topics(list(summary(audit))), Passage(_FIX_FIRST, fixes_or_none(audit))]
    if folder:
        answer.append(Paragraph(f"The page: {folder / PAGE}", "verbatim"))
    return Document(
        _title(audit), _played(audit), answer=answer, draw=lambda: charts.use_chart(audit).figure()
    )


def write(audit: Audit, folder: Path) -> None:
    """The page, and each table as CSV."""
    write_tables(folder, audit.tables)
    write_atomically(folder / PAGE, html.as_page(page(audit)).encode())


def page(audit: Audit) -> Document:
    """It opens with a line on each part, and ends with what to fix first."""
    body = [
        Section("The board", [charts.proof_chart(audit.experiment.setup.board)]),
        Section("Links and cities", _building(audit)),
        Section("Starts and zones", _starts(audit)),
        Section("The plants", _plants(audit)),
        Section("Beside the printed boards", _measures(audit)),
        Section(_FIX_FIRST, [Passage("", fixes_or_none(audit))]),
    ]
    return Document(_title(audit), _played(audit), body, [Topics(list(summary(audit)))])


def _title(audit: Audit) -> str:
    return f"An audit of {audit.experiment.setup.map} and its deck"


def _played(audit: Audit) -> str:
    experiment = audit.experiment
    return (
        f"{who_plays(experiment.setup)}: {count(experiment.games, 'game')} of seed {experiment.seed} for "
        "each part. Other players may use a city or a plant better or worse."
    )


def _table(
    title: str, rows: pl.DataFrame, columns: Columns, figures: int, strong: Sequence[bool] = ()
) -> Table:
    """The first column is a name, and so many `figures` follow."""
    texts = [[str(cell(row)) for cell in columns.values()] for row in rows.iter_rows(named=True)]
    return Table(
        title, list(columns), texts, range(1, 1 + figures), [n for n, bold in enumerate(strong) if bold]
    )


def _building(audit: Audit) -> list[Block]:
    links = audit.tables["links"]
    cities = audit.tables["cities"].join(audit.tables["starts"], "city", how="left", maintain_order="left")
    key = (
        "In play is the share of games whose zone has it. Paid for and built in are shares of those games. "
        "A link has a cheaper way round if another route between its cities costs less on the whole board."
    )
    return [
        charts.use_chart(audit),
        _table("The least used links", links.head(_LEAST_USED), _LINKS, 4),
        _table("The least built cities", cities.head(_LEAST_USED), _CITIES, 3),
        Paragraph(key, "note"),
        Folded([_table("Every link", links, _LINKS, 4), _table("Every city", cities, _CITIES, 3)]),
    ]


def _starts(audit: Audit) -> list[Block]:
    method = (
        "One builder of round 1 is made to start in each open city in turn, and then plays on as it likes. "
        "Gains are in percentage points of win share."
    )
    return [Paragraph(method), charts.starts_chart(audit), *_zones(audit.tables["zones"])]


def _zones(zones: pl.DataFrame) -> list[Block]:
    found = rows_by(zones, "zone", "measure")
    ranked = zones.filter(measure="house_cost").sort("estimate", "zone")["zone"]
    columns = {
        name: wording.Column.of((found[zone, name] for zone in ranked), MEASURES[name].unit)
        for name in _ZONE_MEASURES
    }
    rows = [[zone, *(columns[name].plus_minus(found[zone, name]) for name in columns)] for zone in ranked]
    table = Table("The zones, cheapest first", ["Regions", *_ZONE_MEASURES.values()], rows, range(1, 5))
    key = (
        "House cost includes the route. First and last are the places in round 1's order. "
        "± is each figure's own 95% confidence interval, so among many zones a few will miss."
    )
    return [table if len(rows) <= 20 else Folded([table]), Paragraph(key, "note")]


def _plants(audit: Audit) -> list[Block]:
    plants, lists = audit.tables["plants"], audit.lists()
    stands_out = plants["plant"].is_in([*lists["weak_plants"], *lists["strong_plants"]]).to_list()
    method = (
        "The first player who could offer a plant is given it at its number, and the game is played on. "
        "The gain is that player's win share, less its share without the plant."
    )
    key = (
        "On sale is a share of all games; bought and left are shares of those. The gain is in points of win "
        "share. The plants in bold are the strongest and the weakest."
    )
    table = _table("", plants, _PLANTS, 5, stands_out)
    return [Paragraph(method), charts.plants_chart(audit), table, Paragraph(key, "note")]


def _printed(row: Row, end: str) -> str:
    value = row[f"printed_{end}"]
    return wording.MISSING if value is None else f"{figure(value, row['measure'])} ({row[f'{end}_on']})"


def _measures(audit: Audit) -> list[Block]:
    measures, setup = audit.tables["measures"], audit.experiment.setup
    boards = count(audit.tables["printed"]["board"].n_unique(), "printed board")
    key = (
        f"The same {setup.players} players on the {boards} of {setup.base_edition}, under the printed rules. "
        "In brackets is the 95% confidence interval. A figure is outside if that meets no printed board's."
    )
    return [
        _table("", measures, _MEASURES, 3, measures["outside"].is_not_null().to_list()),
        Paragraph(key, "note"),
    ]
