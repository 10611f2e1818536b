"""Text, TOML and streams of lines, in the encodings that editors and Windows save them in."""

import codecs
import gzip
import io
import re
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.files.disk import write_atomically
from pgsim.files.values import blame, shown

MAX_FILE_BYTES = 1_000_000
MAX_LINE_LENGTH = 5_000_000
MAX_NESTING = 16

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{{MAX_NESTING}}}", re.MULTILINE)
_TOML_HINTS = (
    (r"[\u201c\u201d\u2018]", 'Use straight quotes (").'),
    (r"\\", "Write a path with / or in 'single quotes'."),
    (r"=\s*\d{1,3},\d{3}", 'Write a large number as 100_000 or "100,000".'),
    (r"=\s*\[?\s*(?!true|false)[^\W\d]", "Text needs quotes, and true and false are in lower case."),
)


def read_text(path: str | PathLike[str]) -> str:
    """A small text file, with \\n for every kind of line end."""
    with _reading(path), Path(path).open("rb") as file:
        saved = file.read(MAX_FILE_BYTES + 1)
        if len(saved) > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        if saved.startswith(b"PK\x03\x04"):
            raise InputError("this is a workbook or an archive; save it as CSV or plain text")
        return _mended(_decoded(io.BufferedReader(io.BytesIO(saved))).read())


def open_lines(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    """The lines of a plain or gzip file of any size, numbered from 1, without their line ends."""
    with _reading(path), Path(path).open("rb") as file:
        is_gzip = file.peek(2).startswith(b"\x1f\x8b")
        with _decoded(gzip.GzipFile(fileobj=file) if is_gzip else file) as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"line {number} is longer than the limit of {MAX_LINE_LENGTH:,} characters"
                    )
                yield number, _mended(line).removesuffix("\n")


def read_toml(path: str | PathLike[str]) -> dict[str, Any]:
    """A TOML file. A syntax error is reported with its line."""
    text = read_text(path)
    with blame(path):
        return parse_toml(text)


def parse_toml(text: str) -> dict[str, Any]:
    """TOML text, nested no deeper than the limit."""
    too_deep = InputError(f"tables and lists are nested deeper than the limit of {MAX_NESTING}")
    if _DEEP_KEY.search(text):  # the parser's time grows with the square of a dotted key's length
        raise too_deep
    try:
        table = _loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_message(str(error), text)) from None
    except ValueError:
        raise InputError("a number has too many digits") from None
    if _nests_deeper(table, MAX_NESTING):
        raise too_deep
    return table


def write_text(path: str | PathLike[str], text: str) -> None:
    """Write a UTF-8 file whole or not at all, making its folder if need be."""
    write_atomically(Path(path), text.encode())


@contextmanager
def _reading(path: str | PathLike[str]) -> Iterator[None]:
    with blame(path):
        try:
            yield
        except InputError:
            raise
        except FileNotFoundError:
            raise InputError("no such file") from None
        except IsADirectoryError:
            raise InputError("this is a folder, not a file") from None
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError("the gzip file is damaged or cut short") from None
        except UnicodeError:
            raise InputError("the text is damaged or in an unknown encoding; save it as UTF-8") from None
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be read ({getattr(error, 'strerror', error)})") from None


def _decoded(stream: Any) -> io.TextIOWrapper:
    start = stream.peek(4)[:4]
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if start.startswith(mark)), None)
    if encoding is None and b"\0" in start[:2]:  # UTF-16 without its mark
        encoding = "utf-16-be" if start[0] == 0 else "utf-16-le"
    return io.TextIOWrapper(stream, encoding or "utf-8", errors="strict" if encoding else "surrogateescape")


def _mended(text: str) -> str:
    """What is not UTF-8 is taken to be in Windows' Western code page."""
    if "\0" in text:
        raise InputError("this is not a text file")
    if not text.isascii() and _NOT_UTF8.search(text):
        saved = text.removeprefix("\ufeff").encode("utf-8", "surrogateescape")
        text = saved.decode("cp1252", "replace")
    return text.lstrip("\ufeff").rstrip("\x1a")


def _loads(text: str) -> dict[str, Any]:
    """Text that fails gets a second try, without what pasting from a web page or a chat leaves in it."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        plain = _CODE_FENCE.sub("", text.replace("\u00a0", " "))
        if plain == text or _DEEP_KEY.search(plain):
            raise
        return tomllib.loads(plain)


def _syntax_message(problem: str, text: str) -> str:
    if problem.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        problem = "a key or table is given twice " + problem[problem.rfind("(") :]
    place = re.search(r"at line (\d+)", problem)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    hints = [
        hint for pattern, hint in _TOML_HINTS if re.search(pattern, line[:200]) and "twice" not in problem
    ]
    return " ".join([f"not valid TOML: {problem[:200]}: {shown(line.strip())}.", *hints[:1]])


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(item, levels - 1) for item in inner)
