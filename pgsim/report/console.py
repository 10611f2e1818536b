"""Tables and sentences in the terminal, for studies, experiments and games alike."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from textwrap import TextWrapper

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from pgsim.report.table import Table
from pgsim.words import printable

WIDEST = 120
GAP = 2  # between columns
NAME_WIDTH = 18  # to which a column of names is narrowed before any other
LONGEST_VALUE = 90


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


def print_sentences(console: Console, sentences: Iterable[str]) -> None:
    """Print a list with bullets. A name or a path is never broken."""
    bullet = TextWrapper(console.width, "- ", "  ", break_long_words=False, break_on_hyphens=False)
    for sentence in sentences:
        console.print(bullet.fill(printable(sentence)), soft_wrap=True)


def print_table(console: Console, table: Table) -> None:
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


def _widths(table: Table, room: int) -> list[int]:
    """What each column needs, narrowed until all fit: first the names beside figures, then the widest."""
    rows = [table.headers, *(row for row in table.rows if len(row) > 1)]
    widths = [
        max(cell_len(line) for text in column for line in _cell(text).plain.split("\n"))
        for column in zip(*rows, strict=True)
    ]
    while sum(widths) + GAP * (len(widths) - 1) > room and max(widths) > 1:
        widths[0 if table.figures and widths[0] > NAME_WIDTH else widths.index(max(widths))] -= 1
    return widths


def _grid(table: Table, widths: Sequence[int], places: Sequence[int]) -> RichTable:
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
