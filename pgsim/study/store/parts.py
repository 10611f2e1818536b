"""Parts: runs of one cell's games, each a Parquet file in every table, and the ledger that lists them.

A file that does not match its checksum in the ledger is damaged. That costs the file alone: the part's
other tables are still read. A part whose line is lost is recovered from its files.
"""

import io
import re
import zlib
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import polars as pl
from pydantic import BaseModel, ValidationError

from pgsim.disk import UNFINISHED, write_atomically, writing

TABLES = ("games", "seats", "auctions", "rounds")
MAIN_TABLES = TABLES[:2]  # which every game has, and on which the estimates rest
LEDGER = "parts.jsonl"
ROW_GROUP_GAMES = 15_000  # the least that must be decoded to read one game

_PART_FILE = re.compile(r"cell\d+-games\d+-\d+\.parquet")


class Part(BaseModel):
    """The games `first` to `stop - 1` of one cell."""

    cell: int
    first: int
    stop: int
    checksums: dict[str, int]

    @property
    def games(self) -> range:
        """Its games' numbers."""
        return range(self.first, self.stop)

    @property
    def file_name(self) -> str:
        """The name of its file in each table's folder."""
        return f"cell{self.cell:03}-games{self.first:010}-{self.stop - 1:010}.parquet"

    def path(self, folder: Path, table: str) -> Path:
        """Where its rows of one table are."""
        return folder / table / self.file_name

    def faults(self, folder: Path, detail: int) -> dict[str, str]:
        """What is wrong with its files, by table."""
        found = {}
        for table in TABLES if self.first < detail else MAIN_TABLES:
            path = self.path(folder, table)
            try:
                if zlib.crc32(path.read_bytes()) != self.checksums.get(table):
                    found[table] = f"{table}/{path.name} is damaged"
            except OSError:
                found[table] = f"{table}/{path.name} is {'unreadable' if path.exists() else 'missing'}"
        return found


def write_part(folder: Path, cell: int, first: int, stop: int, tables: Mapping[str, pl.DataFrame]) -> None:
    """Store some games' rows."""
    part = Part(cell=cell, first=first, stop=stop, checksums={})
    for table, frame in tables.items():
        buffer = io.BytesIO()
        rows_a_game = max(frame.height // (stop - first), 1)
        frame.write_parquet(buffer, compression_level=1, row_group_size=ROW_GROUP_GAMES * rows_a_game)
        content = buffer.getvalue()
        part.checksums[table] = zlib.crc32(content)
        path = part.path(folder, table)
        with writing(path):
            path.parent.mkdir(exist_ok=True)  # fails, as it should, if the results were deleted meanwhile
        write_atomically(path, content)
    with writing(folder / LEDGER), (folder / LEDGER).open("ab") as ledger:
        ledger.write(_line(part))


def _line(part: Part) -> bytes:
    return f"{part.model_dump_json()}\n".encode()


def find_parts(folder: Path) -> tuple[list[Part], list[Part]]:
    """A folder's parts by cell and game, with no game twice; and those of them that the ledger lacks."""
    listed: dict[str, Part] = {}
    with suppress(OSError):
        for line in (folder / LEDGER).read_bytes().splitlines():
            with suppress(ValidationError):
                part = Part.model_validate_json(line)
                listed[part.file_name] = part  # a mended part has a later line
    unlisted = {path.name for path in part_files(folder)} - listed.keys()
    recovered = [found for name in sorted(unlisted) if (found := _recovered(folder, name))]
    kept: dict[int, list[Part]] = {}
    for part in [*listed.values(), *recovered]:
        others = kept.setdefault(part.cell, [])
        at = bisect(others, part.first, key=lambda other: other.first)
        neighbours = others[max(at - 1, 0) : at + 1]
        if 0 <= part.first < part.stop and not any(overlap(part.games, n.games) for n in neighbours):
            others.insert(at, part)
    parts = [part for cell in sorted(kept) for part in kept[cell]]
    return parts, [part for part in parts if listed.get(part.file_name) is not part]


def _recovered(folder: Path, name: str) -> Part | None:
    """The part that an unlisted file belongs to, if its games or its seats can be read whole."""
    cell, first, last = map(int, re.findall(r"\d+", name))
    part = Part(cell=cell, first=first, stop=last + 1, checksums={})
    for table in TABLES:
        with suppress(OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
            content = part.path(folder, table).read_bytes()
            games = pl.read_parquet(content).filter(cell=cell)["game"].unique().sort()
            if table not in MAIN_TABLES or games.to_list() == list(part.games):
                part.checksums[table] = zlib.crc32(content)
    return part if part.checksums.keys() & {*MAIN_TABLES} else None


def part_files(folder: Path) -> Iterator[Path]:
    """Every file that is named like a part, listed or not."""
    return (
        path for table in TABLES for path in (folder / table).glob("*") if _PART_FILE.fullmatch(path.name)
    )


def keep_only(folder: Path, parts: Iterable[Part]) -> None:
    """Remove every other part, and what killed runs left behind. The user's own files stay."""
    parts = list(parts)
    for draft in [*folder.glob(f"*{UNFINISHED}"), *folder.glob(f"*/*{UNFINISHED}")]:
        draft.unlink(missing_ok=True)
    write_atomically(folder / LEDGER, b"".join(map(_line, parts)))
    for path in set(part_files(folder)) - {part.path(folder, table) for part in parts for table in TABLES}:
        with writing(path):
            path.unlink()


def gaps(spans: Iterable[range], stop: int) -> list[range]:
    """The runs of numbers from 0 to `stop - 1` that are in none of the `spans`."""
    found, reached = [], 0
    for span in sorted(spans, key=lambda span: span.start):
        found.append(range(reached, min(span.start, stop)))
        reached = max(reached, span.stop)
    return [gap for gap in [*found, range(reached, stop)] if gap]


def overlap(one: range, other: range) -> range:
    """The numbers that are in both."""
    return range(max(one.start, other.start), min(one.stop, other.stop))
