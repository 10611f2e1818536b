"""A balanced variant as an edition file, which any study or command can then play."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pgsim.disk import check_writable
from pgsim.errors import InputError
from pgsim.experiments.balance.spec import Goal
from pgsim.loading.export import as_toml
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import resolve_setup
from pgsim.loading.text import parse_toml, write_text
from pgsim.loading.user_classes import named_from
from pgsim.model.house_rule import HouseRuleSpec
from pgsim.model.rules import DEFINITIONS

HEADING = "# Written by pgsim balance"


def write_variant(path: Path, goal: Goal, rules: Mapping[str, object], description: str) -> list[str]:
    """Write the file, and return the rules in it that the map would overrule."""
    text = _text(goal, rules, description)
    house_rules = [_listed(rule, path) for rule in goal.setup(rules).house_rules]
    write_text(path, f"{text}house_rules = [{', '.join(house_rules)}]\n" if house_rules else text)
    return _overruled(goal, rules, text)


def _listed(rule: HouseRuleSpec, variant: Path) -> str:
    assert rule.python is not None  # only the rule of a record has no code
    return as_toml({"rule": named_from(rule.python, variant), **rule.fields})


def _text(goal: Goal, rules: Mapping[str, object], description: str) -> str:
    """The file's text: the shipped edition, and every rule that differs from it."""
    setup = goal.setup(rules)
    header = record_header(setup)
    keys: dict[str, Any] = {"like": header["edition"], "description": description}
    if "board" not in header:
        keys["map"] = header["map"]
    lines = [f"{key} = {as_toml(value)}" for key, value in (keys | header["rules"]).items()]
    return "\n".join([f"{HEADING}, for {setup.players} players on {setup.map}.", *lines, ""])


def check_can_be_written(path: Path, goal: Goal) -> None:
    """Refuse, before any play, a name that will not do or a file of the user's own."""
    for rule in goal.before.house_rules:
        if rule.python and rule.python.path is None:
            raise InputError(f"A variant's file cannot name the class {rule.name}. Give it as file.py:Class.")
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path}: the variant's file must end in .toml.")
    if path.exists() and not (path.is_file() and path.read_bytes().startswith(HEADING.encode())):
        raise InputError(f"{path} exists, and is not a variant that balance wrote. Name another file.")
    check_writable(path)


def _overruled(goal: Goal, rules: Mapping[str, object], text: str) -> list[str]:
    """The rules that a variant file cannot set, since a map's own go on top of an edition's."""
    in_file = (*DEFINITIONS, "house_rules")
    others = {key: value for key, value in goal.settings.items() if key.partition(".")[0] not in in_file}
    setup = goal.setup(rules)
    settings = {"map": setup.map} | others | {"edition": parse_toml(text), "strategies": "robot"}
    played = resolve_setup(settings, goal.folder)
    return [key for key, value in vars(setup.rules).items() if value != getattr(played.rules, key)]
