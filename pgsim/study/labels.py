"""The values of varied keys, as they appear in the columns of results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pgsim.errors import InputError
from pgsim.loading.house_rules import FIELD_PREFIX, field_value, is_house_rule, listed_rules
from pgsim.loading.house_rules import KEY as HOUSE_RULES
from pgsim.loading.names import find, fold, means_none
from pgsim.loading.values import as_list, is_list, parse_int
from pgsim.model.forms import STEPS
from pgsim.model.house_rule import HouseRuleSpec
from pgsim.model.setup import Setup

Label = bool | int | float | str

_NAMED = ("edition", "map", "strategies", "zone", "promos")  # by name, however written


def one_line(value: object) -> str:
    """A value as one line that reads like the study file."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ", ".join(f"{key} = {_bracketed(item)}" for key, item in value.items()) or "none"
    if is_list(value):
        return ", ".join(map(_bracketed, as_list(value))) or "none"
    if is_house_rule(type(value)):
        return f"{type(value).__name__}({one_line(vars(value))})" if vars(value) else type(value).__name__
    return str(getattr(value, "__name__", None) or getattr(value, "name", value)).strip()


def one_line_or_none(value: object) -> str:
    """The same for a value that may be absent."""
    return "none" if value is None else one_line(value)


def _bracketed(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{{one_line(value)}}}"
    return f"[{', '.join(map(_bracketed, as_list(value)))}]" if is_list(value) else one_line(value)


def label(key: str, written: object, setup: Setup) -> Label | None:
    """A key's value in a cell, spelled the same however it was written. None if it is not known."""
    if key == HOUSE_RULES:
        return _house_rules_label(written, setup)
    played = _played(key, setup)
    if key.startswith(FIELD_PREFIX):
        return played if isinstance(played, Label | None) else one_line(played)
    is_table = is_list(written) or isinstance(written, Mapping)
    if isinstance(played, bool | int | str) and (not is_table or key in _NAMED):
        return played
    if written is None:
        return None
    with suppress(InputError):
        return parse_int(written, key, -(2**31), 2**31)
    return one_line(written)


def _house_rules_label(written: object, setup: Setup) -> str:
    """The rules' names, each with any fields that were given with it."""
    given = dict(zip(setup.house_rules, listed_rules(written), strict=False))
    return ", ".join(_rule_label(rule, given.get(rule)) for rule in setup.house_rules) or "none"


def _rule_label(rule: HouseRuleSpec, written: object) -> str:
    own = {} if isinstance(written, type) else getattr(written, "__dict__", {})
    given = written if isinstance(written, Mapping) else own
    fields = {field: given[key] for key in given if (field := find(key, rule.fields))}
    return f"{rule.name}({one_line(fields)})" if fields else rule.name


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
    return key in ("promos", HOUSE_RULES) or isinstance(_played(key, setup), tuple)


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
    if key.startswith(FIELD_PREFIX):
        return field_value(setup.house_rules, key)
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
