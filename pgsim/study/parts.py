"""Parts: runs of one cell's games, each a Parquet file in every table, and the ledger that lists them.

A part exists once its line is in the ledger, and is never changed afterwards. Files without a line are
what a killed run left behind. A line whose files do not match its checksums is a damaged part.
"""

import io
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import polars as pl
from pydantic import BaseModel, ValidationError

from pgsim.files.disk import UNFINISHED, write_atomically, writing

TABLES = ("games", "seats", "auctions", "rounds")
LEDGER = "parts.jsonl"
ROW_GROUP_GAMES = 15_000  # the least that must be decoded to read one game

_PART_FILE = re.compile(r"cell\d+-games\d+-\d+\.parquet")


class Part(BaseModel):
    """The games `first` to `stop - 1` of one cell."""

    cell: int
    first: int
    stop: int
    checksums: dict[str, int]

    def path(self, folder: Path, table: str) -> Path:
        """Where its rows of one table are."""
        return folder / table / f"cell{self.cell:03}-games{self.first:010}-{self.stop - 1:010}.parquet"

    def faults(self, folder: Path, detail: int) -> list[str]:
        """What is wrong with its files."""
        found = []
        for table in TABLES if self.first < detail else TABLES[:2]:
            path = self.path(folder, table)
            if not path.is_file():
                found.append(f"{table}/{path.name} is missing")
            elif zlib.crc32(path.read_bytes()) != self.checksums.get(table):
                found.append(f"{table}/{path.name} is damaged")
        return found


def write_part(folder: Path, cell: int, first: int, stop: int, tables: Mapping[str, pl.DataFrame]) -> None:
    """Store some games' rows. They count only once the last step is done."""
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


def listed_parts(folder: Path) -> list[Part]:
    """The ledger's parts, by cell and game. A line that was cut short or repeats games is left out."""
    parts = []
    with suppress(FileNotFoundError):
        for line in (folder / LEDGER).read_bytes().splitlines():
            with suppress(ValidationError):
                parts.append(Part.model_validate_json(line))
    kept: list[Part] = []
    for part in sorted(parts, key=lambda part: (part.cell, part.first)):
        if 0 <= part.first < part.stop and not (
            kept and kept[-1].cell == part.cell and part.first < kept[-1].stop
        ):
            kept.append(part)
    return kept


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
        path.unlink()


def gaps(parts: Iterable[Part], games: int) -> list[range]:
    """Which of a cell's first `games` games are in none of its parts."""
    found, reached = [], 0
    for part in parts:
        found.append(range(reached, min(part.first, games)))
        reached = part.stop
    return [gap for gap in [*found, range(reached, games)] if gap]
