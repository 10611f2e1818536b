"""Files of records, plain or gzip."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from pgsim.disk import replacing
from pgsim.errors import InputError
from pgsim.game.records.normalize import normalize_record
from pgsim.game.simulator import RECORD_FORMAT
from pgsim.loading.text import MAX_LINE_LENGTH, open_lines
from pgsim.loading.values import as_list, as_table, check_format, error_context

Record = Mapping[str, Any]

_NOT_SPACE = re.compile(r"\S")


def read_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each game of a file, with the line on which it starts: one game a line, or games on many lines."""
    lines = ((number, "" if line.startswith("```") else line) for number, line in open_lines(path))
    first = next((entry for entry in lines if entry[1].strip()), None)
    if first is None:
        raise InputError(f"{path}: there is no game in this file")
    if _is_json(first[1]):
        for number, line in chain([first], lines):
            yield from _games(path, number, line)
        return
    text, length = [], 0
    for _, line in chain([first], lines):
        text.append(line)
        if (length := length + len(line) + 1) > MAX_LINE_LENGTH:
            raise InputError(
                f"{path}, line {first[0]}: not a whole game in valid JSON, which each line must be "
                f"in a file of more than {MAX_LINE_LENGTH:,} characters"
            )
    yield from _games(path, first[0], "\n".join(text))


def as_record(typed: object) -> Record:
    """A game as somebody gave it, spelled as pgsim spells it. A newer format is refused."""
    record = normalize_record({str(key): value for key, value in as_table(typed, "a game record").items()})
    check_format(record.get("format", 1), "record", RECORD_FORMAT)
    return record


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except (RecursionError, ValueError):
        return False
    return True


def _games(path: Path, first_line: int, text: str) -> Iterator[tuple[int, Record]]:
    """The games in JSON values that follow each other, each a game or a list of games."""
    end = 0
    while start := _NOT_SPACE.search(text, end):
        line = first_line + text.count("\n", 0, start.start())
        try:
            value, end = json.JSONDecoder().raw_decode(text, start.start())
            with error_context(f"{path}, line {line}"):
                games = [as_record(game) for game in as_list(value) or [value]]
        except InputError:
            raise
        except json.JSONDecodeError as error:
            place = f"{path}, line {first_line + error.lineno - 1}"
            raise InputError(f"{place}: not valid JSON ({error.msg}, column {error.colno})") from None
        except (RecursionError, ValueError):
            raise InputError(
                f"{path}, line {line}: a list is nested too deeply, or a number is too long"
            ) from None
        yield from ((line, game) for game in games)


def write_records(path: Path, records: Iterable[Record]) -> None:
    """Write a file whole or not at all; with gzip if its name ends in .gz."""
    with replacing(path) as draft, (gzip.open if path.suffix.lower() == ".gz" else open)(draft, "wb") as file:
        for record in records:
            file.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
