"""Reads the key `house_rules`, and the house rules of a record or of a stored set-up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.house_rule_checks import check_methods
from pgsim.loading.user_classes import given_class, load_class, user_class
from pgsim.loading.values import (
    as_list,
    as_table,
    as_text,
    error_context,
    flag,
    number,
    parse_int,
    short_repr,
    split_numbers,
)
from pgsim.model.frozen import FrozenDict
from pgsim.model.house_rule import MOMENTS, FieldValue, HouseRuleSpec, Scalar
from pgsim.model.limits import MAX_HOUSE_RULES
from pgsim.model.user_class import UserClass

KEY = "house_rules"
FIELD_PREFIX = f"{KEY}."
_LARGEST = 10**9


def resolve_house_rules(parts: Sequence[Any], folder: Path | None) -> tuple[HouseRuleSpec, ...]:
    """From the key's whole value and those of its dotted keys. This runs the rules' files."""
    changes = [part for part in parts if sets_fields(part)]
    with error_context(KEY):
        rules = _checked([_resolve(each, folder) for part in parts for each in listed_rules(part)])
        for name, fields in (item for change in changes for item in change.items()):
            rules = _with_fields(rules, name, fields)
        for rule in rules:
            if unset := [field for field, value in rule.fields.items() if value is None]:
                raise InputError(f"{rule.name}.{unset[0]} has no value. Give it a default in the class")
    return rules


def listed_rules(value: object) -> list[Any]:
    """The rules in a value of the key, each as it was written."""
    return [] if value == {} or sets_fields(value) or names.is_off(value) else as_list(value)


def load_rules(value: object, folder: Path | None) -> list[HouseRuleSpec]:
    """Those rules, before any dotted key sets a field."""
    with error_context(KEY):
        return [_resolve(each, folder) for each in listed_rules(value)]


def rule_key(value: object) -> str | None:
    """How a table such as { rule = "tax.py:Tax", rate = 2 } spells `rule`. None for anything else."""
    key = names.find("rule", map(str, value)) if isinstance(value, Mapping) else None
    return key if isinstance(value, Mapping) and key and not isinstance(value[key], Mapping) else None


def field_value(rules: Sequence[HouseRuleSpec], key: str) -> FieldValue | None:
    """The value of `house_rules.NAME.FIELD`; None if there is no such rule or field."""
    name, _, field = key.removeprefix(FIELD_PREFIX).partition(".")
    fields = next((rule.fields for rule in rules if names.find(name, [rule.name])), {})
    return fields.get(names.find(field, fields) or "")


def sets_fields(part: object) -> bool:
    """Whether a value of the key changes rules that are listed elsewhere."""
    return isinstance(part, Mapping) and bool(part) and not rule_key(part)


def _with_fields(rules: Sequence[HouseRuleSpec], name: object, fields: object) -> tuple[HouseRuleSpec, ...]:
    """The rules, with other values for some fields of the one that is named."""
    if not rules:
        raise InputError(f'there is no rule {short_repr(name)}. List it first: {KEY} = ["file.py:{name}"]')
    found = names.match(name, [rule.name for rule in rules], "house rule")
    return tuple(_with_values(rule, fields) if rule.name == found else rule for rule in rules)


def with_code(
    recorded: Sequence[HouseRuleSpec], specs: object, folder: Path | None
) -> tuple[HouseRuleSpec, ...]:
    """A record's rules, each with its code from what the user names, and with the record's values."""
    named = {rule.name: rule for rule in load_rules(specs, folder)}
    if foreign := named.keys() - {rule.name for rule in recorded}:
        raise InputError(f"this game was not played with the house rule {min(foreign)}")
    for rule in recorded:
        if rule.name not in named:
            raise InputError(
                f"this game was played with the house rule {rule.name}, whose code no record holds. "
                f"To play on, name its file: --house-rule FILE.py:{rule.name} (in Python, house_rules=)"
            )
        if (named[rule.name].moments, named[rule.name].fields.keys()) != (rule.moments, rule.fields.keys()):
            raise InputError(f"{rule.name} has other methods or fields than when this game was played")
    return tuple(replace(rule, python=named[rule.name].python) for rule in recorded)


def read_house_rules(listed: object, with_files: bool = False) -> tuple[HouseRuleSpec, ...]:
    """As a record or, `with_files`, a stored set-up describes them. No file is opened."""
    with error_context(KEY):
        return _checked([_described(as_table(each, "each"), with_files) for each in as_list(listed or [])])


def _described(table: Mapping[str, Any], with_file: bool) -> HouseRuleSpec:
    name = as_text(table.get("name"), "name")
    if not name.isidentifier():
        raise InputError(f"{short_repr(name)} is not the name of a class")
    moments = {names.match(moment, MOMENTS, "moment") for moment in as_list(table.get("moments", []))}
    fields = {
        str(key): _frozen(value, key) for key, value in as_table(table.get("fields", {}), "fields").items()
    }
    code = table["python"] if with_file else None
    python = code and UserClass(code["class_name"], code["digest"], code["path"])
    return HouseRuleSpec(name, tuple(filter(moments.__contains__, MOMENTS)), FrozenDict(fields), python)


def _checked(rules: Sequence[HouseRuleSpec]) -> tuple[HouseRuleSpec, ...]:
    if len(rules) > MAX_HOUSE_RULES:
        raise InputError(f"there are {len(rules)}, more than the limit of {MAX_HOUSE_RULES}")
    folded = [names.fold(rule.name) for rule in rules]
    if twice := [rule.name for rule in rules if folded.count(names.fold(rule.name)) > 1]:
        raise InputError(f"{twice[0]} is listed twice. To play it twice, make a subclass with another name")
    return tuple(rules)


def _resolve(spec: object, folder: Path | None) -> HouseRuleSpec:
    """From "file.py:Class", a class, an instance, or a table of one of these as `rule` and some fields."""
    if isinstance(spec, HouseRuleSpec):
        return spec
    if isinstance(spec, Mapping) and (key := rule_key(spec)):
        return _with_values(_resolve(spec[key], folder), {k: v for k, v in spec.items() if k != key})
    if is_house_rule(type(spec)):
        rule = _from_class(given_class(type(spec)))
        return _with_values(rule, {key: value for key, value in vars(spec).items() if key in rule.fields})
    if code := user_class(spec, folder, "Rule"):
        return _from_class(code)
    raise InputError(
        f'{short_repr(spec)} is no house rule. Name a file and its class, as in "tax.py:Tax", '
        'or with fields { rule = "tax.py:Tax", rate = 2 }'
    )


def is_house_rule(found: type) -> bool:
    """pgsim.HouseRule, which this layer cannot import, notes a subclass's moments and fields on it."""
    return hasattr(found, "_moments") and hasattr(found, "_defaults")


def _from_class(code: UserClass) -> HouseRuleSpec:
    found: Any = load_class(code)
    if not is_house_rule(found):
        hint = ". A player belongs in `strategies`, or --strategy" * hasattr(found, "bid_limit")
        raise InputError(f"{code.class_name} is not a subclass of pgsim.HouseRule{hint}")
    if not code.class_name.isidentifier():  # stored results and records could not be read again
        raise InputError(f"{short_repr(code.class_name)} is not the name of a class")
    check_methods(found, found._moments)
    return HouseRuleSpec(code.class_name, found._moments, FrozenDict(found._defaults), code)


def _with_values(rule: HouseRuleSpec, typed: object) -> HouseRuleSpec:
    with error_context(rule.name):
        if typed and not rule.fields:
            raise InputError("it has no fields. A field is a line of the class, such as amount: int = 5")
        given = names.match_keys(as_table(typed, "its fields"), rule.fields, "field")
        values = {key: _like(rule.fields[key], value, key) for key, value in given.items()}
    return replace(rule, fields=FrozenDict({**rule.fields, **values}))


def _like(default: FieldValue | None, typed: object, what: str) -> FieldValue:
    """A typed value, read as the kind of value that the field has."""
    if isinstance(default, tuple):
        entries = as_list(split_numbers(typed))
        return (
            tuple(_scalar_like(default[0], entry, what) for entry in entries)
            if default
            else _frozen(entries, what)
        )
    return _frozen(typed, what) if default is None else _scalar_like(default, typed, what)


def _scalar_like(default: Scalar, typed: object, what: str) -> Scalar:
    if isinstance(default, bool):
        return flag(typed, what)
    if isinstance(default, int):
        return parse_int(typed, what, -_LARGEST, _LARGEST)
    return number(typed, what, -_LARGEST, _LARGEST) if isinstance(default, float) else as_text(typed, what)


def _frozen(value: object, what: object) -> FieldValue:
    if isinstance(value, Scalar):
        return value
    if isinstance(value, list | tuple) and all(isinstance(entry, Scalar) for entry in value):
        return tuple(value)
    raise InputError(
        f"{what} must be a number, true or false, a text or a list of these, not {short_repr(value)}"
    )
