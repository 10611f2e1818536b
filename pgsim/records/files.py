"""Files of records, plain or gzip."""

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pgsim.core.simulator import RECORD_FORMAT
from pgsim.errors import InputError
from pgsim.files.disk import replacing, writing
from pgsim.files.text import open_lines
from pgsim.files.values import blame, shown, whole
from pgsim.records.spelling import respelled

Record = Mapping[str, Any]


def read_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each game of a file, with its line number. Blank lines and code fences are passed over."""
    found = False
    for number, line in open_lines(path):
        if line.strip() and not line.startswith("```"):
            found = True
            with blame(f"{path}, line {number}"):
                record = _parsed(line)
            yield number, record
    if not found:
        raise InputError(f"{path}: there is no game in this file")


def _parsed(line: str) -> Record:
    if not line.lstrip().startswith("{"):
        raise InputError(f"each line is one game, a JSON object that starts with {{, not {shown(line)}")
    try:
        record = respelled(json.loads(line))
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON ({error.msg}, column {error.colno}); each game is one line"
        ) from None
    except (RecursionError, ValueError):
        raise InputError("a list is nested too deeply, or a number is too long") from None
    if (found := whole(record.get("format", 1), "format", 1, 10**6)) > RECORD_FORMAT:
        raise InputError(
            f"this is record format {found}, and this pgsim reads up to {RECORD_FORMAT}; upgrade pgsim"
        )
    return record


def write_records(path: Path, records: Iterable[Record]) -> None:
    """Write a file whole or not at all; with gzip if its name ends in .gz."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, (gzip.open if path.suffix == ".gz" else open)(draft, "wb") as file:
        for record in records:
            file.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
