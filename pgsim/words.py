"""Counts, lists and the user's own names, as they stand in a sentence."""

import re
from collections.abc import Iterable, Sequence


def count(how_many: int, noun: str, plural: str = "") -> str:
    """A count and its noun."""
    return f"{how_many:,} {noun if how_many == 1 else plural or f'{noun}s'}"


def joined(items: Iterable[object], comma: str = ", ") -> str:
    """Items in running text, with "and" before the last."""
    texts = list(map(str, items))
    return " and ".join(filter(None, [comma.join(texts[:-1]), *texts[-1:]]))


def listed(items: Sequence[str], most: int = 12) -> str:
    """The same for names, of which there may be too many. Semicolons part those that hold commas."""
    shown = list(items) if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1} more"]
    return joined(shown, "; " if any(", " in item for item in shown) else ", ")


def printable(text: object) -> str:
    """The user's text without control characters, which a terminal would obey and an SVG file refuse."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(text))
