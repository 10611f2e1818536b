"""The values of varied keys, as they appear in the columns of results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pgsim.errors import InputError
from pgsim.loading.names import fold, means_none
from pgsim.loading.values import as_list, is_list, parse_int
from pgsim.model.forms import STEPS
from pgsim.model.setup import Setup

Label = bool | int | str

_NAMED = ("edition", "map", "strategies", "zone", "promos")  # by name, however written


def one_line(value: object) -> str:
    """A value as one line that reads like the study file."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ", ".join(f"{key} = {_bracketed(item)}" for key, item in value.items()) or "none"
    if is_list(value):
        return ", ".join(map(_bracketed, as_list(value))) or "none"
    return str(getattr(value, "__name__", None) or getattr(value, "name", value)).strip()


def _bracketed(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{{one_line(value)}}}"
    return f"[{', '.join(map(_bracketed, as_list(value)))}]" if is_list(value) else one_line(value)


def label(key: str, written: object, setup: Setup) -> Label | None:
    """A key's value in a cell, spelled the same however it was written. None if it is not known."""
    played = _played(key, setup)
    is_table = is_list(written) or isinstance(written, Mapping)
    if isinstance(played, bool | int | str) and (not is_table or key in _NAMED):
        return played
    if written is None:
        return None
    with suppress(InputError):
        return parse_int(written, key, -(2**31), 2**31)
    return one_line(written)


def zone_label(regions: Sequence[str]) -> str:
    """A zone as results name it."""
    return ", ".join(regions)


def may_be_one_list(key: str, values: Sequence[object], setup: Setup) -> bool:
    """Whether the values of a varied key read just as well as one value of it, which is a list."""
    if len(values) < 2 or any(
        is_list(v) or isinstance(v, Mapping) or means_none(v) or "," in str(v) for v in values
    ):
        return False
    if "refill" in key.split(".") and len(values) != len(STEPS):
        return False
    return key == "promos" or isinstance(_played(key, setup), tuple)


def _played(key: str, setup: Setup) -> object:
    if key in ("edition", "map", "players"):
        return getattr(setup, key)
    if key == "zone":
        return zone_label(setup.zones[0]) if len(setup.zones) == 1 else "any"
    if key == "strategies":
        names = [strategy.name for strategy in setup.strategies]
        return names[0] if len(set(names)) == 1 else one_line(names)
    if key == "promos":
        return one_line(setup.rules.promos)
    head, *path = key.split(".")
    value = getattr(setup.rules, head, None)
    for step in path:
        value = (
            {fold(name): item for name, item in value.items()}.get(fold(step))
            if isinstance(value, Mapping)
            else None
        )
    return value


def of_one_type(labels: Sequence[Label | None]) -> list[Label | None]:
    """Labels that fit one column: all text, unless they are all numbers or all switches."""
    if len({type(item) for item in labels if item is not None}) <= 1:
        return list(labels)
    return [None if item is None else one_line(item) for item in labels]


def distinct(key: str, labels: Sequence[Label | None], written: Sequence[object]) -> list[Label | None]:
    """A label for each value of a varied key. Where two would be the same, they are shown as written."""
    for candidates in of_one_type(labels), of_one_type([one_line(value) for value in written]):
        if len(set(candidates)) == len(candidates):
            return candidates
    raise InputError(f"{key} lists the same value twice: {one_line(written)}.")
