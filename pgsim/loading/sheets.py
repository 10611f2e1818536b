"""Rows with named columns, from a workbook, a CSV file or a list in a TOML file."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.text import read_bytes, read_text
from pgsim.loading.values import ErrorCollector, as_list, error_context, is_list, short_repr
from pgsim.notices import warn
from pgsim.words import joined

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
_MAX_TITLE_LINES = 50
_MAX_COLUMNS = 100

Row = tuple[str, dict[str, Any]]  # where it stands, for messages, and its cells by column
_Line = tuple[int, list[str]]
_Table = tuple[list[str], list[_Line]]  # the header, and the lines below it


@dataclass(frozen=True)
class Sheet:
    """The columns of one kind of table."""

    headings: Mapping[str, tuple[str, ...]]  # each column, and the other headings that it may have
    required: int  # the first so many columns
    title: str = ""  # of the worksheet to take, if several have these columns

    def read(self, path: Path) -> list[Row]:
        """The rows of a file. Titles, empty rows, comments and other columns are passed over."""
        with error_context(path):
            if path.suffix.lower() in WORKBOOKS:
                title, (header, lines) = self._find_worksheet(_worksheets(path))
                where = f"{path}, sheet {short_repr(title)}, row"
            else:
                text, where = read_text(path), f"{path}, line"
                header, lines = self._find_header(_readings(text))
            columns = self._columns(header)
        rows = []
        with ErrorCollector() as errors:
            for number, cells in lines:
                if any(cells) and cells != header and not _is_comment(cells):
                    with errors.at(place := f"{where} {number}"):
                        if any(cells[len(header) :]):
                            raise InputError(
                                "more cells than the header has; a cell with a comma needs quotes"
                            )
                    rows.append(self._row(place, {c: cells[i] for c, i in columns.items() if i < len(cells)}))
        if not rows:
            raise InputError(f"{path}: there are no rows below the header")
        return rows

    def is_in(self, path: Path) -> bool:
        """Whether a file has rows of such a table. Its name without its columns earns a warning."""
        with error_context(path):
            is_workbook = path.suffix.lower() in WORKBOOKS
            titled = _worksheets(path) if is_workbook else {}
            readings = map(iter, titled.values()) if is_workbook else _readings(read_text(path))
            try:
                _, lines = self._find_header(readings)
            except InputError as error:
                if not is_workbook or names.find(self.title, titled):
                    warn(f"{path}: no {self.title} were read from it: {error}.")
                return False
        return any(any(cells) for _, cells in lines)

    def rows(self, value: object, what: str) -> list[Row]:
        """The rows of a list, each a list in the columns' order or a table."""
        entries = as_list(value)
        if entries and not any(is_list(entry) or isinstance(entry, Mapping) for entry in entries):
            entries = [value]
        keys = dict.fromkeys(key for entry in entries if isinstance(entry, Mapping) for key in entry)
        with ErrorCollector() as errors:
            columns = {key: self._column(key) for key in keys}
            for key in (key for key in keys if not columns[key]):  # once, however many rows have it
                with errors.at(what):
                    names.match(key, self.headings, "key")
            return [
                errors.read(self._listed_row, f"{what}, row {n}", entry, columns)
                for n, entry in enumerate(entries, 1)
            ]

    def _listed_row(self, place: str, entry: object, columns: Mapping[Any, str | None]) -> Row:
        if isinstance(entry, Mapping):
            cells = [(column, cell) for key, cell in entry.items() if (column := columns[key])]
            if len(dict(cells)) < len(cells):
                raise InputError(f"{place}: a key is given twice")
            return self._row(place, dict(cells))
        if not is_list(entry) or len(as_list(entry)) > len(self.headings):
            raise InputError(f"{place} must be [{', '.join(self.headings)}], not {short_repr(entry)}")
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

    def _find_worksheet(self, worksheets: Mapping[str, list[_Line]]) -> tuple[str, _Table]:
        found = {}
        for title, lines in worksheets.items():
            with suppress(InputError):
                found[title] = self._find_header([iter(lines)])
        if len(found) > 1 and (named := names.find(self.title, found)):
            return named, found[named]
        if len(found) > 1:
            raise InputError(f"the sheets {joined(map(short_repr, found))} all fit; name one {self.title!r}")
        return next(iter(found), ""), self._find_header(map(iter, worksheets.values()))

    def _find_header(self, readings: Iterable[Iterator[_Line]]) -> _Table:
        """In some reading of a file, the first line that has every required heading, and those below it."""
        best: list[str] = []
        for lines in readings:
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
                raise InputError(f"unknown column {short_repr(heading)}. Did you mean {meant!r}?")
        return columns


def _worksheets(path: Path) -> dict[str, list[_Line]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        grids = {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise InputError(f"cannot be read as a workbook ({error}); save it again, or as CSV") from None
    return {
        title: [(number, list(map(_cell_text, row))) for number, row in enumerate(grid, 1)]
        for title, grid in grids.items()
    }


def _cell_text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


def _readings(text: str) -> Iterator[Iterator[_Line]]:
    return (_split(text, delimiter) for delimiter in ",;\t|")


def _split(text: str, delimiter: str) -> Iterator[_Line]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV ({error})") from None


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith("# ") or (cells[0].startswith(("#", "```")) and not any(cells[1:]))
