"""A comparison on one screen, and as a page with its CSV files."""

from pathlib import Path

import polars as pl

from pgsim.disk import write_atomically
from pgsim.experiments.compare.pairs import Pair
from pgsim.experiments.compare.run import Comparison
from pgsim.report import html
from pgsim.report.charts import study_charts
from pgsim.report.charts.chart import Chart
from pgsim.report.compare import names, playtests, sentences, tables
from pgsim.report.document import Block, Document, Folded, Paragraph, Passage, Section, Table, Topics
from pgsim.report.spreadsheets import write_tables
from pgsim.report.study.glance import USUAL_METRICS
from pgsim.report.study.lead import Lead
from pgsim.report.study.page import VERDICTS
from pgsim.report.study.tables import glossary
from pgsim.stats.verdicts import TOO_FEW
from pgsim.words import listed

PAGE = "compare.html"
SCREEN_ROWS, PAGE_PAIRS = 8, 36


def brief(found: Comparison, folder: Path | None) -> Document:
    """The answer and one table."""
    blocks: list[Block] = [
        Passage("", sentences.answer(found)),
        _main_table(found),
        Paragraph(sentences.method(found), "note"),
        *([Paragraph(f"The page: {folder / PAGE}", "verbatim")] if folder else []),
    ]
    return Document(_title(found), answer=blocks, draw=lambda: _chart(found).figure())


def write(found: Comparison, folder: Path) -> None:
    """The page, and each table as CSV."""
    write_tables(folder, found.tables())
    write_atomically(folder / PAGE, html.as_page(page(found)).encode())


def page(found: Comparison) -> Document:
    """The answer and its chart, and then a section on each pair."""
    main = _main_table(found)
    opening: list[Block] = [
        *map(Paragraph, sentences.answer(found)),
        *(Paragraph(text, "warning") for _, stored in found.sources for text in stored.folder_warnings),
        *([_chart(found)] if _has_intervals(found) else []),
        main,
    ]
    body: list[Block] = [_section(found, pair, main) for pair in found.pairs[:PAGE_PAIRS]]
    if len(found.pairs) > PAGE_PAIRS:
        body.append(Paragraph(f"These are {PAGE_PAIRS} of {len(found.pairs):,}; the CSV files have all."))
    body.append(
        Section("What the figures mean", [Folded([glossary(found.summary)]), Topics([*VERDICTS.items()])])
    )
    return Document(_title(found), sentences.method(found), body, opening)


def _title(found: Comparison) -> str:
    baseline, *others = (source.name for source in found.sources)
    return f"{listed(others, 4)} compared with {baseline}"


def _metrics(found: Comparison, how_many: int) -> list[str]:
    leading = Lead([], sentences.changed(found, found.pairs)).metrics(how_many)
    wanted = dict.fromkeys([*leading, *USUAL_METRICS])
    return [name for name in wanted if name in found.summary.metrics][:how_many]


def _has_intervals(found: Comparison) -> bool:
    return bool((found.effects["verdict"] != TOO_FEW).any())


def _main_table(found: Comparison) -> Table:
    if len(found.pairs) > 1:
        return tables.overview(found, _metrics(found, 3), SCREEN_ROWS)
    if found.ranges.height and not sentences.changed(found, found.pairs):
        return playtests.table(found, found.pairs[0])
    return tables.of_pair(found, found.pairs[0], _metrics(found, SCREEN_ROWS), "Averages")


def _section(found: Comparison, pair: Pair, main: Table) -> Section:
    how = "paired by deal" if pair.paired else f"as independent samples, since {pair.why_independent}"
    text = (
        f"{names.where(pair.other)} against {names.where(pair.baseline)}, {how}. {names.what_differs(pair)}"
    )
    shown = [
        playtests.table(found, pair),
        tables.of_pair(found, pair, list(found.summary.metrics), "Every metric"),
        tables.differences(pair),
    ]
    folded = Folded([table for table in shown if table.rows and table != main], is_open=len(found.pairs) == 1)
    return Section(names.label(found, pair), [Paragraph(text.strip()), folded])


def _chart(found: Comparison) -> Chart:
    labels = {pair.index: names.label(found, pair) for pair in found.pairs[:PAGE_PAIRS]}
    rows = found.effects.filter(pl.col("pair") < PAGE_PAIRS).with_columns(
        label=pl.col("pair").replace_strict(labels, return_dtype=pl.String)
    )
    panels = study_charts.difference_panels(found.summary, rows, _metrics(found, 4))
    return Chart(panels, note=f"Differences from {found.sources[0].name}. {study_charts.EFFECTS_NOTE}")
