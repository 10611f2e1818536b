"""Files of records, plain or gzip."""

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pgsim.core.simulator import RECORD_FORMAT
from pgsim.errors import InputError
from pgsim.files.disk import replacing
from pgsim.files.text import open_lines, read_text
from pgsim.files.values import as_table, blame, check_format, shown
from pgsim.records.spelling import respelled

Record = Mapping[str, Any]


def read_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each game of a file, with its line number. Blank lines and code fences are passed over."""
    found = False
    for number, line in open_lines(path):
        if line.strip() and not line.startswith("```"):
            found = True
            with blame(f"{path}, line {number}"):
                record = _parsed_line(line)
            yield number, record
    if not found:
        raise InputError(f"{path}: there is no game in this file")


def read_game(path: Path) -> Record:
    """A file that is one game, on any number of lines."""
    text = read_text(path)
    with blame(path):
        return _parsed(text, "not one game in valid JSON ({0.msg}, line {0.lineno}, column {0.colno})")


def as_record(typed: object) -> Record:
    """A game as somebody gave it, spelled as pgsim spells it. A newer format is refused."""
    record = respelled({str(key): value for key, value in as_table(typed, "a game record").items()})
    check_format(record.get("format", 1), "record", RECORD_FORMAT)
    return record


def _parsed_line(line: str) -> Record:
    if not line.lstrip().startswith("{"):
        raise InputError(f"each line is one game, a JSON object that starts with {{, not {shown(line)}")
    return _parsed(line, "not valid JSON ({0.msg}, column {0.colno}); each game is one line")


def _parsed(text: str, if_invalid: str) -> Record:
    try:
        return as_record(json.loads(text))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(if_invalid.format(error)) from None
    except (RecursionError, ValueError):
        raise InputError("a list is nested too deeply, or a number is too long") from None


def write_records(path: Path, records: Iterable[Record]) -> None:
    """Write a file whole or not at all; with gzip if its name ends in .gz."""
    with replacing(path) as draft, (gzip.open if path.suffix.lower() == ".gz" else open)(draft, "wb") as file:
        for record in records:
            file.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
