"""Text, TOML and streams of lines, in the encodings that editors and Windows save them in."""

import gzip
import io
import os
import re
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from pathlib import Path
from typing import Any

from pgsim.disk import write_atomically
from pgsim.errors import InputError
from pgsim.loading.values import error_context, short_repr
from pgsim.notices import warn

MAX_FILE_BYTES = 1_000_000
MAX_LINE_LENGTH = 5_000_000
MAX_NESTING = 16

# What editors and spreadsheets save. With more to choose from, chardet misreads more short Western files.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "mac-roman", "cp932", "cp949", "gb18030", "big5"),
)
_SAMPLE_BYTES = 5_000_000
_OTHER_FORMATS = re.compile(
    r"\.(jsonl?|geojson|ya?ml|xml|html?|ini|[ct]sv|xls.?|od[st]|numbers|docx?|rtf|pdf|zip"
    r"|pkl|pickle|np[yz]|pth?|onnx|h5|safetensors)"
)
_PLUS_SIGN = re.compile(r"^(?!.*bonus)([^#=\n]+=(?:[^#\"'\n]*[ ,\[])?\+\d+(?![\d.])[^#\n]*)", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{{MAX_NESTING}}}", re.MULTILINE)
_TOML_HINTS = (
    (r"^\s*\{", "This looks like JSON; write it as TOML."),
    (r"[\u201c\u201d\u2018]", 'Use straight quotes (").'),
    (r"\\", "Write a path with / or in 'single quotes'."),
    (r"=\s*\d{1,3},\d{3}", 'Write a large number as 100_000 or "100,000".'),
    (r"=\s*\[?\s*(?!true|false)[^\W\d]", "Text needs quotes, and true and false are in lower case."),
)

_recorders: ContextVar[tuple[list[Path], ...]] = ContextVar("recorders", default=())


def read_text(path: str | PathLike[str]) -> str:
    """A small text file, with \\n for every kind of line end."""
    with _reading(path):
        return _without_marks(_decoded(io.BytesIO(read_bytes(path)), path).read())


def read_bytes(path: str | PathLike[str]) -> bytes:
    """A small file."""
    with _reading(path), Path(path).open("rb") as file:
        if len(saved := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        for files in _recorders.get():
            files.append(Path(os.path.abspath(path)))  # noqa: PTH100 (a link keeps the name it is known by)
        return saved


@contextmanager
def files_read() -> Iterator[list[Path]]:
    """A list that grows by each small file that is read inside."""
    files: list[Path] = []
    token = _recorders.set((*_recorders.get(), files))
    try:
        yield files
    finally:
        _recorders.reset(token)


def open_lines(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    """The lines of a plain or gzip file of any size, numbered from 1, without their line ends."""
    with _reading(path), Path(path).open("rb") as file:
        is_gzip = file.peek(2).startswith(b"\x1f\x8b")
        with _decoded(gzip.GzipFile(fileobj=file) if is_gzip else file, path) as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"line {number} is longer than the limit of {MAX_LINE_LENGTH:,} characters"
                    )
                yield number, _without_marks(line).removesuffix("\n")


def read_toml(path: str | PathLike[str], formats: str = "a TOML file") -> dict[str, Any]:
    """A TOML file. A syntax error is reported with its line, and another format is told the `formats`."""
    try:
        text = read_text(path)
        with error_context(path):
            table = parse_toml(text)
    except InputError:
        if _OTHER_FORMATS.fullmatch(suffix := Path(path).suffix.lower()) and Path(path).is_file():
            raise InputError(f"{path}: pgsim reads {formats} here, not {suffix}") from None
        raise
    for line in map(short_repr, map(str.strip, _PLUS_SIGN.findall(text))):
        warn(f"{path}: in {line}, + adds nothing to the usual value. To add, write the sum.")
    return table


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


def parse_value(typed: str) -> object:
    """One value as in a TOML file, except that a word needs no quotes."""
    try:
        return parse_toml(f"value = {typed}")["value"]
    except InputError:
        if typed.startswith(("[", "{")):
            raise InputError('this is not a TOML value; names in a list need "quotes"') from None
        return typed


def write_text(path: str | PathLike[str], text: str) -> None:
    """Write a UTF-8 file whole or not at all, making its folder if need be."""
    write_atomically(Path(path), text.encode())


@contextmanager
def _reading(path: str | PathLike[str]) -> Iterator[None]:
    with error_context(path):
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


def _decoded(stream: Any, path: str | PathLike[str]) -> io.TextIOWrapper:
    import chardet

    buffered = io.BufferedReader(stream, _SAMPLE_BYTES + 1)
    sample = buffered.peek().removesuffix(b"\x1a")
    encoding = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("this is not a text file; if it is a workbook, its name should end in .xlsx")
    if not encoding.lower().startswith(("ascii", "utf")):
        warn(f"{path} is not Unicode, and was read as {encoding}. If letters look wrong, save it as UTF-8.")
    return io.TextIOWrapper(buffered, encoding.replace("ascii", "utf-8"))  # accents may follow the sample


def _without_marks(text: str) -> str:
    """Joined files have byte-order marks inside, and `copy` on Windows ends them with Ctrl-Z."""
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
    if not place and (text.count('"""') % 2 or text.rstrip().endswith(("[", ","))):
        return f"not valid TOML: {problem[:200]}. A text or a list never ends: is the file cut short?"
    hints = [
        hint for pattern, hint in _TOML_HINTS if re.search(pattern, line[:200]) and "twice" not in problem
    ]
    return " ".join([f"not valid TOML: {problem[:200]}: {short_repr(line.strip())}.", *hints[:1]])


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(item, levels - 1) for item in inner)
