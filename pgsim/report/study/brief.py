"""A study's reports for the terminal and for Jupyter: one screen, or every table."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import wrap

from pgsim.report.document import Block, Document, Paragraph, Section, Table
from pgsim.report.study import answer, checks, files, glance, scope, sweeps, tables, text_charts
from pgsim.report.study.lead import Lead
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import tournaments
from pgsim.study.store.folder import REPORT
from pgsim.study.store.result_store import ResultStore

MOST_IN_FULL = 5  # comparisons or cells that get a table each
MOST_ROWS = 70
MOST_ARMS = 16  # whose rules are spelled out
LINES, COLUMNS = 40, 80  # of one screen
FRAME_LINES = 9  # the title, the report's path, and all of a table but its arms
FEWEST_ROWS = 4


def for_terminal(stored: ResultStore, summary: Summary) -> Document:
    """One screen, with the answer first."""
    page = stored.folder / REPORT  # a run without `out` writes none
    report = f"Report: {page}   " * page.exists() + "Every table: add --all"
    blocks = [*_one_screen(stored, summary, name_folder=True), Paragraph(report, "verbatim")]
    return Document(answer=[Section(scope.title(stored), blocks)])


def for_notebook(stored: ResultStore, summary: Summary) -> Document:
    """The same, without the folder, which a notebook may outlive."""
    return Document(scope.title(stored), answer=_one_screen(stored, summary, name_folder=False))


def in_full(stored: ResultStore, summary: Summary) -> Document:
    """Every table, then the answer, every check, and where the files are."""
    paths = {what: stored.folder / name for what, name in files.names(summary).items()}
    written = "\n".join(f"{what:<10} {path}" for what, path in paths.items() if path.exists())
    found = [
        *answer.opening(stored, answer.answer(stored, summary)),
        *checks.in_full(stored, summary),
        *checks.cautions(stored, summary),
        Paragraph(scope.caveat(stored, summary)),
        *([Paragraph(written, "verbatim")] if written else []),
    ]
    shown = [table for table in _tables(stored, summary) if table.rows]
    last = {table.key: at for at, table in enumerate(shown)}  # like tables share one key, under the last
    body = [table if last[table.key] == at else replace(table, key="") for at, table in enumerate(shown)]
    return Document(scope.title(stored), scope.played(stored), body, found)


def _one_screen(stored: ResultStore, summary: Summary, *, name_folder: bool) -> list[Block]:
    lead = answer.answer(stored, summary)
    above = answer.opening(stored, lead)
    below = [
        *checks.briefly(stored, summary, lead, name_folder=name_folder),
        Paragraph(f"{scope.played(stored)} {scope.caveat(stored, summary)}", "note"),
    ]
    # It is the table that gives way, since every warning must be seen.
    taken = sum(len(wrap(block.text, COLUMNS)) + 1 for block in above + below if isinstance(block, Paragraph))
    rows = min(max(LINES - FRAME_LINES - taken, FEWEST_ROWS), glance.MOST_ROWS)
    return [*above, *_at_a_glance(stored, summary, lead, rows), *below]


def _at_a_glance(stored: ResultStore, summary: Summary, lead: Lead, rows: int) -> list[Block]:
    if not scope.has_finished_games(summary):
        return []
    contests = tournaments(stored, summary)
    if scope.is_only_tournament(stored, contests):
        return [tables.ranking(stored, contests[0], rows)]
    metric = summary.metrics[(scope.own_metrics(summary) or lead.metrics(1))[0]]
    match sweeps.swept_keys(stored):
        case [key]:
            return text_charts.sweep(stored, summary, metric, key)
        case [down, across, *_]:
            return text_charts.grid(stored, summary, metric, across, down)
    return [glance.table(stored, summary, lead, rows)]


def _tables(stored: ResultStore, summary: Summary) -> Iterator[Table]:
    arms = scope.arms(stored)
    contests = tournaments(stored, summary)
    for contest in contests[: answer.MOST_TOURNAMENTS]:
        yield from (tables.ranking(stored, contest), tables.payoffs(contest))
    if scope.is_only_tournament(stored, contests):
        return
    if arms:
        yield tables.rule_differences(stored, MOST_ARMS)
    if len(arms or stored.cells) > MOST_IN_FULL:
        yield tables.overview(stored, summary, MOST_ROWS)
    elif arms:
        yield from (tables.comparison(stored, summary, arm) for arm in arms)
    else:
        yield from (tables.estimates(stored, summary, cell) for cell in stored.cells)
    yield tables.factorial(stored, summary, MOST_ROWS // 2)
    if "agreement" in summary.effects.columns:
        yield tables.populations(stored, summary, MOST_ROWS // 2)
    yield tables.second_opinion(stored, summary, MOST_ROWS)
