"""Prints a document in the terminal, in any encoding and at any width. Charts are left out."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from textwrap import TextWrapper

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from pgsim.report.document import Block, Document, Folded, Listing, Paragraph, Passage, Section, Table, Topics
from pgsim.report.encoding import encodable
from pgsim.words import printable

WIDEST = 120
GAP = 2  # between columns
NAME_WIDTH = 18  # to which a column of names is narrowed before any other
LONGEST_VALUE = 90
TOPIC_WIDTH = 12
NARROWEST_PROSE = 30
STYLES = {"note": "dim", "strong": "bold", "warning": "bold"}
SEAT_COLOURS = ("blue", "red", "green", "magenta", "yellow", "cyan")  # the charts', as a terminal has them

Parts = Iterator[Text | RichTable]


def show(document: Document) -> None:
    """Print a document on standard output."""
    console = Console()
    console.width = min(console.width, WIDEST)
    head = Section(document.title, [Paragraph(document.played)])
    for part in _spaced(console, [head, *document.body, *document.answer]):
        console.print(part, soft_wrap=isinstance(part, Text), crop=False)


def _spaced(console: Console, blocks: Iterable[Block]) -> Parts:
    """The blocks that have anything to show, with a blank line between them."""
    for place, parts in enumerate(filter(None, (list(_parts(console, block)) for block in blocks))):
        yield from [Text(), *parts] if place else parts


def _parts(console: Console, block: Block) -> Parts:
    match block:
        case Section(heading, blocks):
            yield from _parts(console, Paragraph(heading, "strong"))
            yield from _spaced(console, blocks)
        case Paragraph(text, "verbatim"):
            yield Text(_shown(console, text))
        case Paragraph(text, style) if text:
            lines = text.split("\n") if style == "note" else [text]  # a key has a line for each mark
            yield from (_prose(console, line, STYLES.get(style, "")) for line in lines)
        case Passage(heading, sentences):
            yield from _parts(console, Paragraph(heading, "strong"))
            yield from (_prose(console, sentence, first="- ", later="  ") for sentence in sentences)
        case Topics(lines):
            yield from _topics(console, lines)
        case Listing():
            yield from _listing(console, block)
        case Table(rows=rows) if rows:
            yield from _table(console, block)
        case Folded(tables):
            yield from _spaced(console, tables)


def _wrapped(text: str, width: int, first: str = "", later: str = "") -> str:
    """Text in lines, with an indent for the first and for later ones. A name or a path is never broken."""
    return TextWrapper(width, first, later, break_long_words=False, break_on_hyphens=False).fill(text)


def _prose(console: Console, text: str, style: str = "", first: str = "", later: str = "") -> Text:
    width = max(console.width, 3 * len(first))
    return _coloured(_wrapped(_shown(console, text), width, first, later), style)


def _coloured(line: str, style: str = "") -> Text:
    text = Text(line, style)
    for seat, colour in enumerate(SEAT_COLOURS):
        text.highlight_words([f"Seat {seat}"], colour)
    return text


def _topics(console: Console, lines: Sequence[tuple[str, str]]) -> Parts:
    """A topic is named once, in the margin. A sentence that begins with a space is an aside, and is dim."""
    for topic, run in groupby(lines, lambda line: line[0]):
        for place, (_, sentence) in enumerate(run):
            margin = f"  {'' if place else topic} ".ljust(TOPIC_WIDTH)
            text = _prose(console, sentence, first=margin, later=" " * (TOPIC_WIDTH + GAP))
            text.stylize("dim", 0, None if sentence.startswith(" ") else len(margin))
            yield text


def _listing(console: Console, table: Table) -> Parts:
    rows = [[_shown(console, text) for text in row] for row in (table.headers, *table.rows)]
    widths = [max(map(len, column)) + GAP for column in zip(*rows, strict=True)][:-1]
    width = shutil.get_terminal_size().columns if console.is_terminal else sys.maxsize
    for *cells, prose in rows:
        lines = _wrapped(prose, max(width - sum(widths), NARROWEST_PROSE))
        yield Text("".join(map(str.ljust, cells, widths)) + lines.replace("\n", "\n" + " " * sum(widths)))


def _table(console: Console, table: Table) -> Parts:
    """A table under its title, narrowed to fit."""
    rows = [
        row if len(row) == 1 else [_shortened(_shown(console, text)) for text in row] for row in table.rows
    ]
    table = replace(table, headers=[_shown(console, header) for header in table.headers], rows=rows)
    # rich has no cell that spans a row, so each run of rows is a table, and all have the same widths.
    widths = _widths(table, console.width, may_break_words=console.is_terminal)
    yield _prose(console, table.title, "bold")
    yield _grid(table, widths, [])
    for is_heading, run in groupby(range(len(rows)), lambda place: len(rows[place]) == 1):
        if is_heading:
            yield from (_prose(console, rows[place][0], "italic") for place in run)
        else:
            yield _grid(table, widths, list(run))
    yield from _parts(console, Paragraph(table.key, "note"))


def _widths(table: Table, room: int, may_break_words: bool) -> list[int]:
    """What each column needs, narrowed until all fit: first long headers, then names, then the widest.

    Words are broken last of all, and only for a screen. In a file the lines grow longer instead.
    """
    columns = list(zip(table.headers, *(row for row in table.rows if len(row) > 1), strict=True))
    widths = list(map(_longest_line, columns))
    words = [max(map(cell_len, " ".join(column).split()), default=1) for column in columns]
    bodies = [max(_longest_line(column[1:]), word) for column, word in zip(columns, words, strict=True)]
    for least in [bodies, words, *[[1] * len(widths)] * may_break_words]:
        while _span(widths) > room and (
            loose := [at for at, width in enumerate(widths) if width > least[at]]
        ):
            names_first = table.figures and loose[0] == 0 and widths[0] > NAME_WIDTH
            widths[0 if names_first else max(loose, key=widths.__getitem__)] -= 1
    return widths


def _longest_line(texts: Sequence[str]) -> int:
    return max((cell_len(line) for text in texts for line in text.split("\n")), default=0)


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _grid(table: Table, widths: Sequence[int], places: Sequence[int]) -> RichTable:
    """Those rows of the table; or, if there are none, its headers."""
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    grid.show_header, grid.width = not places, _span(widths)
    for place, (header, width) in enumerate(zip(table.headers, widths, strict=True)):
        justify: JustifyMethod = "right" if place in table.figures else "left"
        grid.add_column(Text(header), width=width, justify=justify, overflow="fold")
    for place in places:
        grid.add_row(*map(_coloured, table.rows[place]), style="bold" if place in table.strong else None)
    return grid


def _shown(console: Console, text: str) -> str:
    return encodable(printable(text), console.encoding)


def _shortened(text: str) -> str:
    """A cell in which each line that is too long has lost its last words."""
    return "\n".join(
        line if len(line) <= LONGEST_VALUE else _wrapped(line, LONGEST_VALUE - 4).split("\n")[0] + " ..."
        for line in text.split("\n")
    )
