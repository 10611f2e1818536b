"""The one model of every report: sections of sentences, tables and charts.

A report makes a `Document`. terminal.py prints it, and html.py makes a page or a Jupyter cell of it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:  # matplotlib takes a while to import
    from matplotlib.figure import Figure

    from pgsim.report.charts.chart import Chart


@dataclass(frozen=True)
class Paragraph:
    """Running text. A "verbatim" one, such as a command or a path, keeps its lines as they are."""

    text: str
    style: Literal["plain", "note", "strong", "warning", "verbatim"] = "plain"


@dataclass(frozen=True)
class Passage:
    """Sentences with a bullet each, under a heading that may be empty."""

    heading: str
    sentences: Sequence[str]


@dataclass(frozen=True)
class Topics:
    """Sentences, each beside the word that it is about."""

    lines: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    """Rows of text. A row of a single item is a heading for those below it."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: range = range(0)  # the columns that hold numbers
    strong: Sequence[int] = ()  # the rows that hold an effect
    key: str = ""  # how to read it


class Listing(Table):
    """A table whose last column is prose. In a pipe each row is one line, for grep."""


@dataclass(frozen=True)
class Folded:
    """Tables that a page opens on a click. If there are many, they all fold under `summary`."""

    tables: Sequence[Table]
    summary: str = ""
    is_open: bool = False


@dataclass(frozen=True)
class Section:
    """Blocks under a heading."""

    heading: str
    blocks: Sequence["Block"]


Block: TypeAlias = "Section | Paragraph | Passage | Topics | Table | Folded | Chart"


@dataclass(frozen=True)
class Document:
    """A report. HTML opens with its `answer`; the terminal ends with it, where the eye is after scrolling."""

    title: str = ""
    played: str = ""  # the games that it rests on
    body: Sequence[Block] = ()
    answer: Sequence[Block] = ()
    draw: Callable[[], "Figure"] | None = None

    def figure(self) -> "Figure":
        """The one picture of it all, for a report that can `draw` one."""
        assert self.draw
        return self.draw()
