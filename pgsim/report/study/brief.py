"""A study's answer in the terminal. The sentences come last, where the eye is when it has scrolled."""

from collections.abc import Iterator

from pgsim.report.document import Table
from pgsim.report.study import answer, files, scope, tables
from pgsim.report.terminal import new_console, print_line, print_sentences, print_table
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import tournaments
from pgsim.study.store.result_store import ResultStore
from pgsim.words import printable

MOST_IN_FULL = 5  # comparisons or cells that get a table each
MOST_ROWS = 70
MOST_ARMS = 16  # whose rules are spelled out

KEY = "± is a 95% interval by deal; pt are percentage points. Verdicts allow for the number of comparisons."


def print_summary(stored: ResultStore, summary: Summary) -> None:
    """Print what was played, the tables, the answer and where the files are."""
    console = new_console()
    console.print(printable(scope.title(stored)), style="bold")
    console.print(printable(scope.played(stored)))
    for table in _tables(stored, summary):
        print_table(console, table)
    console.print(f"\n{KEY}", style="dim")
    for heading, sentences in answer.answer(stored, summary):
        console.print(f"\n{printable(heading)}", style="bold")
        print_sentences(console, sentences)
    console.print("\n" + " ".join(answer.caveats(stored, summary)))
    if not stored.complete:
        console.print(printable(stored.warning), style="bold")
    console.print()
    for what, name in files.names(summary).items():
        print_line(console, f"{what:<10} {stored.folder / name}")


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
