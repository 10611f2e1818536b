"""The command that plays a set-up's games again."""

import json
import shlex

from pgsim.errors import InputError
from pgsim.model.setup import Setup, resolve_setup
from pgsim.model.strategy import Strategy

_OTHERWISE = "pgsim play, with this game's options and"


def play_command(setup: Setup) -> str:
    """`pgsim play` with the options for this set-up, where options alone can give it."""
    header = setup.record_header()
    named = {key: header[key] for key in ("edition", "map", "players")}
    rules = header.get("rules", {}) | ({"zone": list(setup.zones[0])} if len(setup.zones) == 1 else {})
    strategies = [_spec(strategy) for strategy in setup.strategies]
    try:
        again = resolve_setup(named | rules | {"strategies": strategies})
    except InputError:
        return _OTHERWISE
    if (again.rules, again.board, again.strategies) != (setup.rules, setup.board, setup.strategies):
        return _OTHERWISE
    words = [word for key, value in named.items() for word in (f"--{key}", str(value))]
    words += [word for key, value in rules.items() for word in ("--rule", f"{key}={_toml(value)}")]
    words += [word for spec in strategies[: setup.rotations] for word in ("--strategy", spec)]
    return shlex.join(["pgsim", "play", *words])


def _spec(strategy: Strategy) -> str:
    python = strategy.python
    return f"{python.path}:{python.class_name}" if python and python.path else strategy.name


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(str(key))} = {_toml(item)}" for key, item in value.items()) + "}"
    return '"none"' if value is None else json.dumps(value, ensure_ascii=False)
