"""Names as people type them: any case, with or without accents, spaces, hyphens and underscores."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from pgsim.errors import InputError
from pgsim.files.values import shown

MAX_NAME_LENGTH = 80
_MOST_LISTED = 70
_IGNORED = re.compile(r"[\s_'’\-\u2010-\u2015\u0300-\u036f\u00ad\u200b\ufeff]")
_INVISIBLE = re.compile(r"[\u00ad\u200b\ufeff]")
_JOINERS = re.compile(r"[\u200c\u200d]")  # invisible, but part of Persian words and of emoji
_STROKED = str.maketrans("łøđ\u0131", "lodi")  # Unicode does not treat these marks as accents


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What is left of a name without case, accents, spaces, hyphens and underscores."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name).casefold().translate(_STROKED))


def find(name: object, allowed: Iterable[str]) -> str | None:
    """The allowed name that `name` spells, if any."""
    typed = shown(name) if isinstance(name, int) else name
    if not isinstance(typed, str):
        return None
    choices = list(allowed)
    if typed in choices:
        return typed
    folded = fold(typed)
    return next((choice for choice in choices if fold(choice) == folded), None)


def nearest(name: object, allowed: Iterable[str], cutoff: float = 0.5) -> str | None:
    """The allowed name most like `name`, if any is at all like it."""
    by_fold = {fold(choice): choice for choice in allowed}
    typed = fold(name[:MAX_NAME_LENGTH]) if isinstance(name, str) else ""
    close = difflib.get_close_matches(typed, by_fold, n=1, cutoff=cutoff)
    return by_fold[close[0]] if close else None


def match(name: object, allowed: Iterable[str], what: str) -> str:
    """The allowed name that `name` spells, or an InputError with the nearest and what is allowed.

    `what` is a noun, such as "map" or "key".
    """
    choices = list(allowed)
    if (found := find(name, choices)) is not None:
        return found
    guess = nearest(name, choices)
    hint = f" Did you mean {guess!r}?" if guess else ""
    listed = ", ".join(choices[:_MOST_LISTED]) + (", ..." if len(choices) > _MOST_LISTED else "")
    raise InputError(f"unknown {what} {shown(name)}.{hint} Allowed: {listed or 'none'}")


def match_keys(table: Mapping[Any, Any], allowed: Iterable[str], what: str = "key") -> dict[str, Any]:
    """A table with each key spelled as in `allowed`. Two spellings of one key are refused."""
    choices, matched = list(allowed), dict[str, Any]()
    for typed, value in table.items():
        key = match(typed, choices, what)
        if key in matched:
            raise InputError(f"{what} {key!r} is given twice")
        matched[key] = value
    return matched


def new_name(value: object, what: str) -> str:
    """A name that the user makes up, such as a city's, tidied but otherwise as typed."""
    typed = shown(value) if type(value) is int and abs(value) < 10**9 else value
    if isinstance(typed, str):
        name = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", typed)).split())
        if fold(name) and _JOINERS.sub("", name).isprintable() and len(name) <= MAX_NAME_LENGTH:
            return name
    raise InputError(f"{what} must be a name of 1 to {MAX_NAME_LENGTH} characters, not {shown(value)}")
