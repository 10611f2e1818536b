"""A study's short reports: for the terminal, and for Jupyter."""

from collections.abc import Iterator

from pgsim.report.document import Document, Paragraph, Table
from pgsim.report.study import answer, checks, files, scope, tables
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import tournaments
from pgsim.study.store.result_store import ResultStore

MOST_IN_FULL = 5  # comparisons or cells that get a table each
MOST_ROWS = 70
MOST_ARMS = 16  # whose rules are spelled out
NOTEBOOK_ROWS = 16

KEY = "± is a 95% interval; pt are percentage points. Verdicts allow for the number of comparisons."


def for_terminal(stored: ResultStore, summary: Summary) -> Document:
    """The tables, the answer and where the files are."""
    paths = "\n".join(f"{what:<10} {stored.folder / name}" for what, name in files.names(summary).items())
    return Document(
        scope.title(stored),
        scope.played(stored),
        [*_tables(stored, summary), Paragraph(KEY, "note")],
        [*answer.with_caveats(stored, summary), Paragraph(paths, "verbatim")],
    )


def for_notebook(stored: ResultStore, summary: Summary) -> Document:
    """The answer and one table."""
    contests = tournaments(stored, summary)
    if scope.is_only_tournament(stored, contests):
        table = tables.ranking(contests[0])
    else:
        table = tables.overview(stored, summary, NOTEBOOK_ROWS)
    found = answer.with_caveats(stored, summary, name_folder=False)  # a notebook outlives a temporary folder
    return Document(scope.title(stored), scope.played(stored), [table], found)


def _tables(stored: ResultStore, summary: Summary) -> Iterator[Table]:
    arms = scope.arms(stored)
    contests = tournaments(stored, summary)
    for contest in contests[: answer.MOST_TOURNAMENTS]:
        yield from (tables.ranking(contest), tables.payoffs(contest))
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
    yield checks.table(stored, summary, MOST_ROWS)
