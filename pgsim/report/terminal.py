"""A study's answer in the terminal. The sentences come last, where the eye is when it has scrolled."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import fill

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from pgsim.analysis.summary import Summary
from pgsim.analysis.tournament import tournaments
from pgsim.report import answer, files, scope, tables
from pgsim.report.wording import printable
from pgsim.study.store import Stored

WIDEST = 120
GAP = 2  # between columns
NAME_WIDTH = 18  # to which a column of names is narrowed before any other
MOST_IN_FULL = 5  # comparisons or cells that get a table each
MOST_ROWS = 70
MOST_ARMS = 16  # whose rules are spelled out
LONGEST_VALUE = 90

KEY = "± is a 95% interval by deal; pt are percentage points. Verdicts allow for the number of comparisons."


def new_console() -> Console:
    """Standard output, with text shown as it is: no markup, emoji codes or guessed colours."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, WIDEST)
    return console


def new_table(*headers: str) -> RichTable:
    """An empty table in pgsim's style. Text too long for its column is folded, never cut."""
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for header in headers:
        table.add_column(Text(printable(header)), overflow="fold")
    return table


def print_summary(stored: Stored, summary: Summary) -> None:
    """Print what was played, the tables, the answer and where the files are."""
    console = new_console()
    console.print(printable(scope.title(stored)), style="bold")
    console.print(printable(scope.played(stored)))
    for table in _tables(stored, summary):
        print_table(console, table)
    console.print(f"\n{KEY}", style="dim")
    for heading, sentences in answer.answer(stored, summary):
        console.print(f"\n{printable(heading)}", style="bold")
        for sentence in sentences:
            console.print(
                fill(printable(sentence), console.width, initial_indent="- ", subsequent_indent="  ")
            )
    console.print("\n" + " ".join(answer.caveats(stored, summary)))
    if not stored.complete:
        console.print(printable(stored.warning), style="bold")
    console.print()
    for what, name in files.names(summary).items():
        console.print(f"{what:<10} {printable(stored.folder / name)}", soft_wrap=True)


def _tables(stored: Stored, summary: Summary) -> Iterator[tables.Table]:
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


def print_table(console: Console, table: tables.Table) -> None:
    """Print a table that has rows, narrowed to fit."""
    if not table.rows:
        return
    # rich has no cell that spans a row, so each run of rows is a table, and all have the same widths.
    widths = _widths(table, console.width)
    console.print(f"\n{printable(table.title)}", style="bold")
    console.print(_grid(table, widths, []))
    for is_heading, run in groupby(enumerate(table.rows), lambda item: len(item[1]) == 1):
        if is_heading:
            console.print("\n".join(printable(row[0]) for _, row in run), style="italic")
        else:
            console.print(_grid(table, widths, [place for place, _ in run]))


def _widths(table: tables.Table, room: int) -> list[int]:
    """What each column needs, narrowed until all fit: first the names beside figures, then the widest."""
    rows = [table.headers, *(row for row in table.rows if len(row) > 1)]
    widths = [
        max(cell_len(line) for text in column for line in _cell(text).plain.split("\n"))
        for column in zip(*rows, strict=True)
    ]
    while sum(widths) + GAP * (len(widths) - 1) > room and max(widths) > 1:
        widths[0 if table.figures and widths[0] > NAME_WIDTH else widths.index(max(widths))] -= 1
    return widths


def _grid(table: tables.Table, widths: Sequence[int], places: Sequence[int]) -> RichTable:
    """Those rows of the table; or, if there are none, its headers."""
    grid = new_table(*table.headers)
    grid.show_header = not places
    for place, column in enumerate(grid.columns):
        column.width = widths[place]
        column.justify = "right" if place in table.figures else "left"
    for place in places:
        grid.add_row(*map(_cell, table.rows[place]), style="bold" if place in table.strong else None)
    return grid


def _cell(text: str) -> Text:
    lines = printable(text).split("\n")
    return Text(
        "\n".join(line if len(line) <= LONGEST_VALUE else line[: LONGEST_VALUE - 1] + "…" for line in lines)
    )
