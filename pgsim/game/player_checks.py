"""Warnings about players and house rules that run without error, yet do not do what their author meant."""

import hashlib
import os
import pickle
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pgsim.game.player import Player
from pgsim.game.python_seat import player_class
from pgsim.game.simulator import Simulator
from pgsim.loading import names
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.notices import warn

DECISIONS = [name for name, member in vars(Player).items() if callable(member) and name[0] != "_"]

PROBE_GAMES = 12
PROBE_SECONDS = 1  # after which no further game is begun
PROBE_TIMEOUT = 20


def warn_of_misspelt_methods(strategies: Iterable[Strategy]) -> None:
    """Load each Python player, and name any method that looks like a decision but overrides none."""
    for player, overrides in filter(None, map(player_class, dict.fromkeys(strategies))):
        inherited = [name for name in DECISIONS if getattr(player, name) is getattr(Player, name)]
        own = [
            name
            for name in dir(player)
            if not hasattr(Player, name) and callable(getattr(player, name, None))
        ]
        for method in own:
            shortened = [name for name in inherited if names.fold(name).startswith(names.fold(method))]
            near = names.nearest(method, inherited, 0.8 if overrides else 0.4) or next(iter(shortened), None)
            if near and not (overrides and method[0] == "_"):
                warn(f"{player.__name__}.{method} overrides no decision. Did you mean {near!r}?")
        if own and not overrides:
            warn(
                f"{player.__name__} plays as the strategy that it inherits, since it overrides none of "
                f"{', '.join(DECISIONS)}."
            )


def warn_if_unrepeatable(setups: Iterable[Setup], seed: int) -> None:
    """Play a few games of each of the user's classes in two new processes, which order sets differently."""
    first_tables = {code: setup for setup in [*setups][::-1] for code in setup.user_classes}
    for setup in dict.fromkeys(first_tables.values()):
        with ThreadPoolExecutor() as threads:
            one, other = threads.map(partial(_probe, setup, seed), (1, 2))
        if any(a != b for a, b in zip(one, other, strict=False)):
            warn(
                f"The {name_python_code(setup)} is not repeatable: the same seed gives other games each "
                "time, so they cannot be shown again or extended. Draw from self.random alone, sort a set "
                "before choosing from it, and keep nothing from one game to the next."
            )


def name_python_code(setup: Setup) -> str:
    """As in "player Miser or the house rule Subsidy"."""
    classes = {
        "player": sorted({each.python.class_name for each in setup.strategies if each.python}),
        "house rule": [rule.name for rule in setup.house_rules],
    }
    return " or the ".join(f"{kind} {' or '.join(found)}" for kind, found in classes.items() if found)


def _probe(setup: Setup, seed: int, number: int) -> list[bytes]:
    """The games' hashes. A player that cannot be played in another process gives none."""
    from joblib import wrap_non_picklable_objects

    try:
        ended = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps(wrap_non_picklable_objects((setup, seed, number), keep_wrapper=False)),
            env=os.environ
            | {"PYTHONHASHSEED": str(number), "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            capture_output=True,
            timeout=PROBE_TIMEOUT,
        )
    except (pickle.PicklingError, TypeError, OSError, subprocess.TimeoutExpired):
        return []
    return re.findall(rb"pgsim-game-(\w+)", ended.stdout)


def _print_hashes(setup: Setup, seed: int, number: int) -> None:
    simulator, end = Simulator(setup), time.monotonic() + PROBE_SECONDS
    if number == 2:
        simulator.play(seed, PROBE_GAMES, 1)  # so that what a player keeps between games shows
    for game in range(PROBE_GAMES):
        rows = simulator.play(seed, game, 1, detail=PROBE_GAMES)
        values = repr([column.tolist() for table in (rows.seats, rows.rounds) for column in table.values()])
        print(f"pgsim-game-{hashlib.sha256(values.encode()).hexdigest()}")
        if time.monotonic() > end:
            return


if __name__ == "__main__":
    _print_hashes(*pickle.load(sys.stdin.buffer))
