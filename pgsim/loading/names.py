"""Names as people type them: any case, with or without accents, spaces, hyphens and underscores."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from pgsim.errors import InputError
from pgsim.loading.values import ErrorCollector, is_list, short_repr

MAX_NAME_LENGTH = 80
_MOST_LISTED = 70
_IGNORED = re.compile(r"[\s_'’\-\u2010-\u2015\u0300-\u036f\u00ad\u200b\ufeff]")
_INVISIBLE = re.compile(r"[\u00ad\u200b\ufeff]")
_JOINERS = re.compile(r"[\u200c\u200d]")  # invisible, but part of Persian words and of emoji
_STROKED = str.maketrans("łøđ\u0131", "lodi")  # Unicode does not treat these marks as accents

# Other people's words for pgsim's, folded. The first are understood; the second only earn a hint.
_SYNONYMS = {
    "coal": "kohle charbon",
    "oil": "petroleum petrol ol oel petrole",
    "gas": "naturalgas erdgas gaz",
    "garbage": "trash waste rubbish refuse mull muell dechets ordures",
    "uranium": "nuclear nuke atom atomic uran nucleaire",
    "hybrid": "coal/oil oil/coal coaloil oilcoal coaloroil oilorcoal coal+oil gas/oil oil/gas hybride",
    "eco": "ecological ecologic green wind solar hydro water renewable renewables clean free oko ecologique",
}
_RELATED = {
    "links": "connections connection edges routes roads lines",
    "cities": "towns nodes places",
    "regions": "areas",
    "plants": "deck cards powerplants",
    "map": "board",
    "startmoney": "startcash startingcash startelektro",
}
_MEANS = {word: name for name, words in _SYNONYMS.items() for word in words.split()}
_SUGGESTS = {word: name for name, words in _RELATED.items() for word in words.split()}


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What is left of a name without case, accents, spaces, hyphens and underscores."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name).casefold().translate(_STROKED))


def find(name: object, allowed: Iterable[str]) -> str | None:
    """The allowed name that `name` spells, if any."""
    typed = short_repr(name) if isinstance(name, int) else name
    if not isinstance(typed, str):
        return None
    choices = list(allowed)
    if typed in choices:
        return typed
    folded = fold(typed)
    found = next((choice for choice in choices if fold(choice) == folded), None)
    return _MEANS[folded] if found is None and _MEANS.get(folded) in choices else found


def means_none(value: object) -> bool:
    """Whether a value says "there is none". TOML has no null, so false and "none" stand for it."""
    return value is None or value is False or find(value, ("none", "false", "no", "off", "")) is not None


def means_keep(value: object) -> bool:
    """Whether a value says "as the map has it", where false would say "none"."""
    return find(value, ("true", "yes", "on")) is not None


def is_off(value: Any) -> bool:
    """Whether a value turns a list or a table off."""
    return means_none(value) or (is_list(value) and not len(value))


def nearest(name: object, allowed: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The allowed name most like `name`, if any is close."""
    return next(iter(_alike(name, allowed, cutoff)), None)


def _alike(name: object, allowed: Iterable[str], cutoff: float) -> list[str]:
    by_fold = {fold(choice): choice for choice in allowed}
    typed = fold(name[:MAX_NAME_LENGTH]) if isinstance(name, str) else ""
    close = [_SUGGESTS.get(typed), *difflib.get_close_matches(typed, by_fold, n=5, cutoff=cutoff)]
    close += [other for other in by_fold if sorted(other) == sorted(typed)]  # "rde" for "red"
    return [by_fold[other] for other in dict.fromkeys(close) if other in by_fold]


def match(name: object, allowed: Iterable[str], what: str, listing: str = "") -> str:
    """The allowed name that `name` spells, or an InputError with the nearest and what is allowed.

    `what` is a noun, such as "map" or "key". If `pgsim list LISTING` has the names, only a few are shown.
    """
    choices = list(allowed)
    if (found := find(name, choices)) is not None:
        return found
    guess = nearest(name, choices)
    problem = f"unknown {what} {short_repr(name)}." + (f" Did you mean {guess!r}?" if guess else "")
    if listing:
        few = ", ".join(_alike(name, choices, 0.4)[:5])
        raise InputError(
            f"{problem}{few and f' Nearest: {few}.'} `pgsim list {listing}` shows what is allowed"
        )
    listed = ", ".join(choices[:_MOST_LISTED]) + (", ..." if len(choices) > _MOST_LISTED else "")
    raise InputError(f"{problem} Allowed: {listed or 'none'}")


def match_keys(
    table: Mapping[Any, Any], allowed: Iterable[str], what: str = "key", listing: str = ""
) -> dict[str, Any]:
    """A table with each key spelled as in `allowed`. Two spellings of one key are refused."""
    choices, matched = list(allowed), dict[str, Any]()
    with ErrorCollector() as errors:
        for typed, value in table.items():
            with errors.at():
                if (key := match(typed, choices, what, listing)) in matched:
                    raise InputError(f"{what} {key!r} is given twice")
                matched[key] = value
    return matched


def new_name(value: object, what: str) -> str:
    """A name that the user makes up, such as a city's, tidied but otherwise as typed."""
    typed = short_repr(value) if type(value) is int and abs(value) < 10**9 else value
    if isinstance(typed, str):
        name = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", typed)).split())
        if fold(name) and _JOINERS.sub("", name).isprintable() and len(name) <= MAX_NAME_LENGTH:
            return name
    raise InputError(f"{what} must be a name of 1 to {MAX_NAME_LENGTH} characters, not {short_repr(value)}")
