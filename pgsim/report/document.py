"""A table of text, for the terminal and the page alike."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """Rows of text. A row of a single item is a heading for those below it."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: range = range(0)  # the columns that hold numbers
    strong: Sequence[int] = ()  # the rows that hold an effect
