"""Numbers, switches, lists and tables, however they were typed."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar, cast

from pgsim.errors import InputError
from pgsim.model.limits import MAX_SEED

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_MOST_ERRORS = 20
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_DECIMAL = re.compile(r"[+-]?(\d{1,40}([.,]\d{0,40})?|[.,]\d{1,40})(e[+-]?\d{1,3})?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,_ '’]\d{3}){1,12}(\.\d{1,40})?")
_SHORT = re.compile(r"(\d{1,9}(?:[.,]\d{1,2})?) ?([km])")
_DOT_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 70
_BRIEF.maxlevel = 2


def short_repr(value: object) -> str:
    """A value as a message quotes it: short, and with no control characters."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return _BRIEF.repr(value)
    except ValueError:  # Python declines to print an integer of thousands of digits
        return "an enormous number"


class InputErrors(InputError):
    """Mistakes that were found together. Each argument is one's message."""

    def __str__(self) -> str:
        lines, told = [], set()
        for message in self.args[:_MOST_ERRORS]:
            problem, _, allowed = message.partition(" Allowed: ")
            lines.append(problem if allowed in told else message)  # each list of names once
            told.add(allowed)
        more = len(self.args) - _MOST_ERRORS
        return "\n".join(lines + [f"... and {more:,} more"] * (more > 0))


class ErrorCollector:
    """A block that goes on after a mistake, and raises all that it found as it ends."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def __enter__(self) -> "ErrorCollector":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            self.messages += error.args
        if self.messages and (error is None or isinstance(error, InputError)):
            found = dict.fromkeys(self.messages)
            raise (InputErrors if len(found) > 1 else InputError)(*found) from None

    @contextmanager
    def at(self, place: object = None) -> Iterator[None]:
        """Note a mistake inside, with its place."""
        try:
            with error_context(place):
                yield
        except InputError as error:
            self.messages += error.args

    def read(
        self, reader: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Value:
        """What `reader` returns. After a mistake that is None, so use it only once the block has ended."""
        with self.at():
            return reader(*args, **kwargs)
        return cast(Value, None)


@contextmanager
def error_context(place: object) -> Iterator[None]:
    """Put a place, such as a file's name, before the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        if not place:
            raise
        placed = [f"{place}: {str(message).removeprefix(f'{place}: ')}" for message in error.args]
        raise (InputErrors if len(placed) > 1 else InputError)(*placed) from None


def parse_int(value: object, what: str, low: int, high: int) -> int:
    """A whole number from `low` to `high`. 4, 4.0, "4", 1e5, "100k" and "100,000" all count."""
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, str) and _DOT_GROUPED.fullmatch(typed := value.strip()):
        thousands = int(typed.replace(".", ""))
        if low <= thousands <= high:
            raise InputError(f"{what}: {typed} could be a decimal or {thousands}; write it without the dot")
    exact = _exact(value, decimal_comma=False)
    if exact is None or not low <= exact <= high or exact != int(exact):
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {short_repr(value)}")
    return int(exact)


def number(value: object, what: str, low: float, high: float) -> float:
    """A finite number from `low` to `high`. In text, the decimal mark may be a point or a comma."""
    readings = {_exact(value, decimal_comma=comma) for comma in (False, True)}
    fitting = sorted(
        float(n) for n in readings if n is not None and -1e300 < n < 1e300 and low <= float(n) <= high
    )
    if not fitting:
        raise InputError(f"{what} must be a number from {low:,} to {high:,}, not {short_repr(value)}")
    if len(fitting) > 1:
        raise InputError(
            f"{what}: {short_repr(value)} could be {fitting[0]:g} or {fitting[1]:g}; write one of those"
        )
    return fitting[0]


def _exact(value: object, decimal_comma: bool) -> Decimal | int | None:
    """The finite number that a value stands for. "1,500" is 1.5 with `decimal_comma`, else 1500."""
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        value = repr(float(value))
    if not isinstance(value, str):
        return None
    typed = unicodedata.normalize("NFKC", value).strip().replace("−", "-")
    if short := _SHORT.fullmatch(typed.lower()):
        return Decimal(short[1].replace(",", ".")) * (1000 if short[2] == "k" else 1_000_000)
    if _GROUPED.fullmatch(typed) and not (decimal_comma and _DECIMAL.fullmatch(typed)):
        return Decimal(re.sub("[,_ '’]", "", typed))
    return Decimal(typed.replace(",", ".")) if _DECIMAL.fullmatch(typed) else None


def flag(value: object, what: str) -> bool:
    """A switch: true, "yes", "on" or 1, or their opposites."""
    word = short_repr(value) if isinstance(value, int) else str(value) if not is_list(value) else ""
    if (switch := _FLAGS.get(word.strip().lower())) is None:
        raise InputError(f"{what} must be true or false (or yes, no, on, off), not {short_repr(value)}")
    return switch


def check_format(value: object, what: str, newest: int) -> None:
    """Refuse a file whose `format` is newer than this pgsim reads."""
    if (found := parse_int(value, "format", 1, 10**6)) > newest:
        raise InputError(f"this is {what} format {found}, and this pgsim reads up to {newest}; upgrade pgsim")


def is_list(value: object) -> bool:
    """Whether a value is a list or, from Python, something that stands in for one."""
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def as_list(value: Any) -> list[Any]:
    """A list as it is, and a single value as a list of one."""
    return list(value) if is_list(value) else [value]


def split_numbers(value: Any) -> Any:
    """Text such as "10,15,20" as a list. Anything else, "1,000" too, is left as it is."""
    parts = value.split(",") if isinstance(value, str) else []
    if len(parts) < 2 or (len(parts) == 2 and _GROUPED.fullmatch(value.strip())):
        return value
    if len(parts) == 2 and set(parts[1]) == {"0"}:  # "4,0", with a decimal comma
        return value
    return parts if all(_DECIMAL.fullmatch(part.strip()) for part in parts) else value


def as_table(value: object, what: str) -> Mapping[Any, Any]:
    """A table of keys and values."""
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a table of keys and values, not {short_repr(value)}")
    return value


def as_text(value: object, what: str) -> str:
    """Free text, such as a description."""
    if not isinstance(value, str):
        raise InputError(f"{what} must be text in quotes, not {short_repr(value)}")
    return value.strip()


def parse_seed(value: object) -> int:
    """The `seed` of an exported function."""
    return parse_int(value, "seed", 0, MAX_SEED)
