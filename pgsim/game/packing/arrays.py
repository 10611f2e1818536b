"""The core's arrays have fixed lengths."""

from collections.abc import Iterable
from typing import Any


def padded(values: Iterable[Any], size: int, filler: Any = 0) -> list[Any]:
    """Exactly so many entries."""
    return [*values, *[filler] * size][:size]
