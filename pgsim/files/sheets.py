"""Rows with named columns, from a CSV file as a spreadsheet saves it or from a list in a TOML file."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.files import names
from pgsim.files.text import read_text
from pgsim.files.values import as_list, blame, is_list, shown

SUFFIXES = (".csv", ".tsv", ".txt")
_MAX_TITLE_LINES = 50
_MAX_COLUMNS = 100

Row = tuple[str, dict[str, Any]]  # where it stands, for messages, and its cells by column
_Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    """The columns of one kind of table."""

    headings: Mapping[str, tuple[str, ...]]  # each column, and the other headings that it may have
    required: int  # the first so many columns

    def read(self, path: Path) -> list[Row]:
        """The rows of a CSV file. Titles, empty rows, comments and other columns are passed over."""
        text = read_text(path)
        with blame(path):
            header, lines = self._find_header(text)
            columns = self._columns(header)
        rows = []
        for number, cells in lines:
            if any(cells) and cells != header and not _is_comment(cells):
                place = f"{path}, line {number}"
                if any(cells[len(header) :]):
                    raise InputError(
                        f"{place}: more cells than the header has; a cell with a comma needs quotes"
                    )
                rows.append(self._row(place, {c: cells[i] for c, i in columns.items() if i < len(cells)}))
        if not rows:
            raise InputError(f"{path}: there are no rows below the header")
        return rows

    def rows(self, value: object, what: str) -> list[Row]:
        """The rows of a list, each a list in the columns' order or a table."""
        entries = as_list(value)
        if entries and not any(is_list(entry) or isinstance(entry, Mapping) for entry in entries):
            entries = [value]
        return [self._listed_row(f"{what}, row {n}", entry) for n, entry in enumerate(entries, 1)]

    def _listed_row(self, place: str, entry: object) -> Row:
        if isinstance(entry, Mapping):
            with blame(place):
                spelled = {
                    k if k in self.headings else self._column(k) or k: cell for k, cell in entry.items()
                }
                cells = names.match_keys(spelled, self.headings)
                if len(cells) < len(entry):
                    raise InputError("a key is given twice")
            return self._row(place, cells)
        if not is_list(entry) or len(as_list(entry)) > len(self.headings):
            raise InputError(f"{place} must be [{', '.join(self.headings)}], not {shown(entry)}")
        return self._row(place, dict(zip(self.headings, as_list(entry), strict=False)))

    def _row(self, place: str, cells: Mapping[str, object]) -> Row:
        filled = {column: cell for column, cell in cells.items() if not (isinstance(cell, str) and not cell)}
        return place, dict.fromkeys(self._needed(), "") | filled

    def _needed(self) -> list[str]:
        return list(self.headings)[: self.required]

    def _column(self, heading: object) -> str | None:
        if isinstance(heading, str):
            heading = heading.partition("(")[0].lstrip("#")  # "Cost (Elektro)"
        return next((c for c, others in self.headings.items() if names.find(heading, (c, *others))), None)

    def _find_header(self, text: str) -> tuple[list[str], list[_Line]]:
        """The first line that has every required heading, and the lines below it."""
        best: list[str] = []
        for delimiter in ",;\t|":
            lines = _split(text, delimiter)
            for number, cells in lines:
                found = {self._column(cell) for cell in cells[:_MAX_COLUMNS]}
                present = [column for column in self._needed() if column in found]
                if len(present) == self.required:
                    return cells, list(lines)
                best = max(best, present, key=len)
                if number > _MAX_TITLE_LINES:
                    break
        missing = ", ".join(column for column in self._needed() if column not in best)
        raise InputError(f"no header row with the columns {', '.join(self._needed())} (missing: {missing})")

    def _columns(self, header: Sequence[str]) -> dict[str, int]:
        columns: dict[str, int] = {}
        for index, heading in enumerate(header[:_MAX_COLUMNS]):
            if (column := self._column(heading)) in columns:
                raise InputError(
                    f"two columns give the {column}: {header[columns[column]]!r} and {heading!r}"
                )
            if column:
                columns[column] = index
        absent = [column for column in self.headings if column not in columns]
        for heading in header[:_MAX_COLUMNS]:
            if not self._column(heading) and (meant := names.nearest(heading, absent, cutoff=0.8)):
                raise InputError(f"unknown column {shown(heading)}. Did you mean {meant!r}?")
        return columns


def _split(text: str, delimiter: str) -> Iterator[_Line]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV ({error})") from None


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith("# ") or (cells[0].startswith(("#", "```")) and not any(cells[1:]))
