"""Strategies: presets, files of parameters, tables in place, and players written in Python."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.catalogue import DATA, PRESETS, check_like_depth, read_shipped
from pgsim.loading.house_rules import is_house_rule
from pgsim.loading.networks import network_table, read_network
from pgsim.loading.text import write_text
from pgsim.loading.user_classes import BASE, base_of, named_from, user_class
from pgsim.loading.values import ErrorCollector, as_table, as_text, check_format, error_context, parse_int
from pgsim.model.frozen import FrozenDict
from pgsim.model.kinds import KINDS
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.network import Network
from pgsim.model.strategy import Parameter, Strategy
from pgsim.model.user_class import UserClass

FORMAT = 1
DEFAULT = "balanced"
EXPERT = "expert"

_KEYS = ("format", "name", "description", "kind", "like", "parameters", "players", "network", "python")


class StandIn(NamedTuple):
    """A strategy file that is gone, and the copy that is read as if it lay there."""

    path: Path
    copy: Path


# From a file's name as typed, and the folder in which it is sought.
FindStandIn = Callable[[str, Path | None], StandIn | None]

_find_stand_in: ContextVar[FindStandIn] = ContextVar("find_stand_in", default=lambda *_: None)


@contextmanager
def stand_ins(find: FindStandIn) -> Iterator[None]:
    """Inside, `find` is asked about each strategy file, be it named by a study, another file or a class."""
    token = _find_stand_in.set(find)
    try:
        yield
    finally:
        _find_stand_in.reset(token)


@cache
def parameters() -> Mapping[str, Parameter]:
    """Every parameter, by name."""
    tables = read_shipped(DATA / "parameters.toml")
    return FrozenDict({name: Parameter(name, **table) for name, table in tables.items()})


def resolve_strategy(spec: object, players: int, folder: Path | None = None) -> Strategy:
    """A preset's name, a TOML file, "file.py:Class", a table, a Strategy or a Player class, as a Strategy."""
    return _resolve(spec, players, folder, depth=0)


def write_strategy(path: str | PathLike[str], strategy: Strategy, description: str) -> None:
    """Write a strategy file that plays as `strategy` does, at every player count."""
    table: dict[str, Any] = {"format": FORMAT, "kind": strategy.kind, "description": description}
    if strategy.python is not None:
        if strategy.python.path is None:
            raise InputError(f"{strategy.name} is a class passed from Python, which a file cannot name")
        table["python" if strategy.traits.has_network else "like"] = named_from(strategy.python, Path(path))
    if strategy.parameters:
        table["parameters"] = {name: int(value) for name, value in strategy.parameters.items()}
    if strategy.traits.has_network:
        table["network"] = network_table(strategy.network) if strategy.network else False
    write_text(path, tomli_w.dumps(table, multiline_strings=True))


def _resolve(spec: object, players: int, folder: Path | None, depth: int) -> Strategy:
    check_like_depth(depth)
    if isinstance(spec, Strategy):
        return spec
    if player := user_class(spec, folder, "Player"):
        return _python_strategy(player, players, folder, depth)
    if is_house_rule(type(spec)):
        raise InputError(f"{type(spec).__name__} is a house rule, and belongs in `house_rules`")
    if isinstance(spec, Mapping):
        return _from_table(spec, None, players, folder, depth)
    if isinstance(spec, str | Path) and (stand_in := _find_stand_in.get()(str(spec), folder)):
        return _from_file(stand_in.path, players, depth, stand_in.copy)
    path = PRESETS.locate(spec, folder)
    return _preset(path, players) if PRESETS.ships(path) else _from_file(path, players, depth)


def _python_strategy(player: UserClass, players: int, folder: Path | None, depth: int) -> Strategy:
    """A file that the class names as its base is sought beside the class's own."""
    with error_context(f"{player.class_name}.{BASE}"):
        base = _resolve(
            base_of(player), players, Path(player.path).parent if player.path else folder, depth + 1
        )
        if base.python:
            raise InputError(f"it cannot be a Python player. Make the class a subclass of {base.name}.")
    return replace(base, name=player.class_name, python=player)


def _from_file(path: Path, players: int, depth: int = 0, copy: Path | None = None) -> Strategy:
    table = PRESETS.read(copy or path)
    with error_context(path):
        if not table:
            raise InputError("the file is empty")
        strategy = _from_table(table, PRESETS.name_of(path), players, path.parent, depth)
        given = {names.find(key, _KEYS) for key in table}
        if strategy.network and "kind" in given and not given & {"network", "like"}:
            raise InputError(
                'it has no [network]. Is the file cut short? For the shipped network, add like = "expert".'
            )
    if strategy.network and "network" in given and not PRESETS.ships(path):
        return replace(strategy, network=replace(strategy.network, file=str(path.resolve())))
    return strategy


_preset = cache(_from_file)


def _from_table(
    typed: Mapping[Any, Any], name: str | None, players: int, folder: Path | None, depth: int
) -> Strategy:
    table = names.match_keys({key: v for key, v in typed.items() if names.find(key, _KEYS)}, _KEYS)
    check_format(table.get("format", FORMAT), "strategy", FORMAT)
    as_text(table.get("description", ""), "description")
    loose = {key: value for key, value in typed.items() if not names.find(key, _KEYS)}
    changes = _changes(table, loose, players)
    kind = names.match(table["kind"], KINDS, "kind") if "kind" in table else None
    if "like" in table or (KINDS[kind or "heuristic"].has_parameters and name != DEFAULT):
        parent = _resolve(table.get("like", DEFAULT), players, folder, depth + 1)
    else:
        parent = Strategy(kind or DEFAULT, kind or "heuristic", FrozenDict())
    if "python" in table:
        parent = _with_class(table, parent, players, folder, depth)
    kind = kind or parent.kind
    if "name" in table:
        name = names.new_name(table["name"], "name")
    elif name is None:
        name = _name_by_changes(parent, kind, changes)
    if not KINDS[kind].has_parameters:
        if changes:
            raise InputError(f"the {kind} has no parameters, so {next(iter(changes))} cannot be set")
        return Strategy(name, kind, FrozenDict(), parent.python)
    values = _all_parameters(name, parent, changes, players)
    return Strategy(name, kind, values, parent.python, _network(table, kind, parent, players))


def _with_class(
    table: Mapping[str, Any], parent: Strategy, players: int, folder: Path | None, depth: int
) -> Strategy:
    """The table's Python player, on its class's own base unless the table is `like` another."""
    if not (player := user_class(table["python"], folder, "Player")):
        raise InputError('python names a class, as in python = "miser.py:Miser"')
    if "like" not in table:
        return _python_strategy(player, players, folder, depth)
    return replace(parent, name=player.class_name, python=player)


def _name_by_changes(parent: Strategy, kind: str, changes: Mapping[str, Any]) -> str:
    """As in "balanced(noise=5)"."""
    new_kind = {"kind": kind} if kind != parent.kind else {}
    listed = ", ".join(f"{key}={value}" for key, value in {**new_kind, **changes}.items())
    return f"{parent.name}({listed})" if listed else parent.name


def _all_parameters(
    name: str, parent: Strategy, changes: Mapping[str, Any], players: int
) -> Mapping[str, int]:
    """In their usual order. A parent that has none leaves them to the default strategy."""
    inherited = parent.parameters
    if not inherited and name != DEFAULT:
        inherited = resolve_strategy(DEFAULT, players).parameters
    values = {**inherited, **changes}
    if missing := [parameter for parameter in parameters() if parameter not in values]:
        raise InputError(f"no value is given for {', '.join(missing)}")
    return FrozenDict({key: values[key] for key in parameters()})


def _network(table: Mapping[str, Any], kind: str, parent: Strategy, players: int) -> Network | None:
    """The table's own, or else its parent's, or else the expert's. `network = false` is the blank one."""
    if not KINDS[kind].has_network:
        if "network" in table:
            raise InputError(f'a {kind} has no network; add kind = "learned"')
        return None
    if "network" in table:
        return None if table["network"] is False else read_network(table["network"])
    return (parent if parent.traits.has_network else resolve_strategy(EXPERT, players)).network


def _changes(table: Mapping[str, Any], loose: Mapping[Any, Any], players: int) -> dict[str, Any]:
    """The parameters that a table sets for this player count. Those for other counts are checked too."""
    with ErrorCollector() as errors:
        changes = errors.read(_values, loose, _KEYS)
        listed = _values(as_table(table.get("parameters", {}), "parameters"))
    if both := changes.keys() & listed.keys():
        raise InputError(f"parameter {min(both)!r} is given twice")
    changes |= listed
    counts = [str(count) for count in PLAYER_COUNTS]
    by_count = names.match_keys(as_table(table.get("players", {}), "players"), counts, "player count")
    for count, overrides in by_count.items():
        with error_context(f"players.{count}"):
            values = _values(as_table(overrides, "the value"))
        if int(count) == players:
            changes |= values
    return changes


def _values(table: Mapping[Any, Any], other_keys: tuple[str, ...] = ()) -> dict[str, int]:
    known, values = parameters() if table else {}, dict[str, int]()
    with ErrorCollector() as errors:
        for key, value in table.items():
            with errors.at():
                what = "key or parameter" if other_keys else "parameter"
                if (name := names.match(key, (*known, *other_keys), what, "parameters")) in values:
                    raise InputError(f"parameter {name!r} is given twice")
                values[name] = parse_int(value, name, known[name].low, known[name].high)
    return values
