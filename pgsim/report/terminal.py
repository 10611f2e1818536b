"""Tables and sentences in the terminal, for studies, experiments and games alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from textwrap import TextWrapper
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from pgsim.report.document import Table
from pgsim.streams import encodable
from pgsim.words import printable

WIDEST = 120
GAP = 2  # between columns
NAME_WIDTH = 18  # to which a column of names is narrowed before any other
LONGEST_VALUE = 90


class _Console(Console):
    """A console that breaks no word of a text, and spells in ASCII what its encoding lacks."""

    def render_str(self, text: str, **options: Any) -> Text:
        lines = (
            line if cell_len(line) <= self.width else wrap_words(line, self.width)
            for line in encodable(text, self.encoding).split("\n")
        )
        return super().render_str("\n".join(lines), **options)


def new_console() -> Console:
    """Standard output, with text shown as it is: no markup, emoji codes or guessed colours."""
    console = _Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    console.width = min(console.width, WIDEST)
    return console


def wrap_words(text: str, width: int, first: str = "", later: str = "") -> str:
    """Text in lines, with an indent for the first and for later ones. A name or a path is never broken."""
    return TextWrapper(width, first, later, break_long_words=False, break_on_hyphens=False).fill(text)


def print_line(console: Console, line: str) -> None:
    """Print a line as it is, however long, such as one with a path."""
    console.print(Text(_shown(console, line)))


def print_sentences(console: Console, sentences: Iterable[str]) -> None:
    """Print a list with bullets."""
    for sentence in sentences:
        console.print(Text(wrap_words(_shown(console, sentence), console.width, "- ", "  ")))


def print_table(console: Console, table: Table, mark: Callable[[str], Text] = Text) -> None:
    """Print a table that has rows, narrowed to fit. `mark` may colour a cell's text."""
    if not table.rows:
        return
    table = replace(
        table,
        headers=[_shown(console, header) for header in table.headers],
        rows=[
            row if len(row) == 1 else [_shortened(_shown(console, text)) for text in row]
            for row in table.rows
        ],
    )
    # rich has no cell that spans a row, so each run of rows is a table, and all have the same widths.
    widths = _widths(table, console.width, may_break_words=console.is_terminal)
    console.print(f"\n{printable(table.title)}", style="bold")
    console.print(_grid(table, widths, [], mark), soft_wrap=False, crop=False)
    for is_heading, run in groupby(enumerate(table.rows), lambda item: len(item[1]) == 1):
        if is_heading:
            console.print("\n".join(printable(row[0]) for _, row in run), style="italic")
        else:
            places = [place for place, _ in run]
            console.print(_grid(table, widths, places, mark), soft_wrap=False, crop=False)


def _widths(table: Table, room: int, may_break_words: bool) -> list[int]:
    """What each column needs, narrowed until all fit: first the names beside figures, then the widest.

    Words are broken last of all, and only for a screen. In a file the lines grow longer instead.
    """
    columns = list(zip(table.headers, *(row for row in table.rows if len(row) > 1), strict=True))
    widths = [max(cell_len(line) for text in column for line in text.split("\n")) for column in columns]
    words = [max(map(cell_len, " ".join(column).split()), default=1) for column in columns]
    for least in [words, [1] * len(widths)] if may_break_words else [words]:
        while _span(widths) > room and (
            loose := [at for at, width in enumerate(widths) if width > least[at]]
        ):
            names_first = table.figures and loose[0] == 0 and widths[0] > NAME_WIDTH
            widths[0 if names_first else max(loose, key=widths.__getitem__)] -= 1
    return widths


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _grid(
    table: Table, widths: Sequence[int], places: Sequence[int], mark: Callable[[str], Text]
) -> RichTable:
    """Those rows of the table; or, if there are none, its headers."""
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    grid.show_header, grid.width = not places, _span(widths)
    for place, (header, width) in enumerate(zip(table.headers, widths, strict=True)):
        justify: JustifyMethod = "right" if place in table.figures else "left"
        grid.add_column(Text(header), width=width, justify=justify, overflow="fold")
    for place in places:
        grid.add_row(*map(mark, table.rows[place]), style="bold" if place in table.strong else None)
    return grid


def _shown(console: Console, text: str) -> str:
    return encodable(printable(text), console.encoding)


def _shortened(text: str) -> str:
    """A cell in which each line that is too long has lost its last words."""
    return "\n".join(
        line if len(line) <= LONGEST_VALUE else wrap_words(line, LONGEST_VALUE - 4).split("\n")[0] + " ..."
        for line in text.split("\n")
    )
