"""The command that plays a set-up's games again."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from pgsim.errors import InputError
from pgsim.loading.export import as_toml
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import resolve_setup
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy

_OTHERWISE = "pgsim play, with this game's options and"


def play_command(setup: Setup) -> str:
    """`pgsim play` with the options for this set-up, where options alone can give it."""
    header = record_header(setup)
    named = {key: header[key] for key in ("edition", "map", "players")}
    rules = header["rules"] | ({"zone": list(setup.zones[0])} if len(setup.zones) == 1 else {})
    specs = [_spec(strategy) for strategy in setup.strategies]
    try:
        again = resolve_setup(named | rules | {"strategies": specs, "house_rules": setup.house_rules})
    except InputError:
        return _OTHERWISE
    same_players = all(map(Strategy.plays_like, again.strategies, setup.strategies))
    if not same_players or replace(again, edition=setup.edition, strategies=setup.strategies) != setup:
        return _OTHERWISE
    words = [word for key, value in named.items() for word in (f"--{key}", str(value))]
    words += [word for key, value in rules.items() for word in ("--rule", f"{key}={as_toml(value)}")]
    words += [word for setting in _house_rules(setup) for word in ("--rule", setting)]
    words += [word for spec in specs[: setup.rotations] for word in ("--strategy", _typed(spec))]
    return shlex.join(["pgsim", "play", *words])


def _house_rules(setup: Setup) -> Iterator[str]:
    if setup.house_rules:
        files = [(rule.python and rule.python.path) or "YOUR_FILE.py" for rule in setup.house_rules]
        listed = [f"{file}:{rule.name}" for file, rule in zip(files, setup.house_rules, strict=True)]
        yield f"house_rules={as_toml(listed)}"
    for rule in setup.house_rules:
        yield from (f"house_rules.{rule.name}.{key}={as_toml(value)}" for key, value in rule.fields.items())


def _spec(strategy: Strategy) -> str | type:
    python = strategy.python
    if python is None:
        return (strategy.network and strategy.network.file) or strategy.name
    return python.given or f"{python.path}:{python.class_name}"


def _typed(spec: str | type) -> str:
    """A class that was passed from Python has to be saved in a file first."""
    return spec if isinstance(spec, str) else f"YOUR_FILE.py:{spec.__name__}"
