"""What `tune` and `train` share: the start and the opponent, the duels that end them, and the file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from pgsim.disk import claimed
from pgsim.errors import InputError
from pgsim.game.player_checks import warn_of_misspelt_methods
from pgsim.loading.strategy import DEFAULT, resolve_strategy, write_strategy
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import notice
from pgsim.training.duel import Duel, duel_on_fresh_deals

# From the start, the opponent and a progress file, to the new strategy.
Adapt = Callable[[Strategy, Strategy | None, Path], Strategy]


@dataclass(frozen=True, repr=False)
class Adapted:
    """A strategy file that was written, with the duels that measure it."""

    out: Path
    after: Duel
    before: Duel | None

    def _remarks(self) -> list[str]:
        return []

    def __repr__(self) -> str:
        duels = [f"  {duel}" for duel in (self.before, self.after) if duel]
        return "\n".join(["On fresh deals:", *duels, *self._remarks(), f"Written to {self.out}"])


def adapt_and_write(
    setup: Setup, against: object, path: Path, adapt: Adapt, *, done: str, check_games: int, seed: int
) -> tuple[Strategy, Duel, Duel | None]:
    """The new strategy, its duel, and the start's. `done` is "tuned" or "trained"."""
    start, opponent = _start_and_opponent(setup, against, done)
    if path.suffix.lower() != ".toml":
        raise InputError(f"Cannot write {path}: a strategy file's name ends in .toml.")
    blank = start.traits.has_network and start.network is None  # no yardstick: it cannot play
    rival = opponent or (resolve_strategy(DEFAULT, setup.players) if blank else as_adapted(start))
    saved = path.with_name(f"{path.name}.progress")
    with claimed(path):
        name = f"{done} {path.stem}" if path.stem in (start.name, rival.name) else path.stem
        found = replace(adapt(start, opponent, saved), name=name)
        after, before = duel_on_fresh_deals(setup, as_adapted(found), rival, check_games, seed), None
        if opponent and not (blank or as_adapted(start).plays_like(rival)):
            before = duel_on_fresh_deals(setup, as_adapted(start), rival, check_games, seed)
        _keep_backup(path)
        how = f"against {opponent.name}" if opponent else "in self-play"
        where = f"{setup.edition}, {setup.map}, {setup.players} players"
        write_strategy(path, found, f"{done.capitalize()} from {start.name} {how}: {where}")
        saved.unlink(missing_ok=True)
    return found, after, before


def as_adapted(strategy: Strategy) -> Strategy:
    """The strategy as it is adapted and checked: a slow kind of player has a quicker one stand in."""
    return replace(strategy, kind=strategy.traits.adapts_as or strategy.kind)


def _start_and_opponent(setup: Setup, against: object, done: str) -> tuple[Strategy, Strategy | None]:
    start = setup.strategies[0]
    opponent = None if against is None else resolve_strategy(against, setup.players, Path.cwd())
    if setup.rotations > 1:
        raise InputError("Give one strategy, to start from. An opponent is named with `against`.")
    if start.python and start.python.path is None:
        raise InputError(f"A strategy file cannot name the class {start.name}. Give it as file.py:Class.")
    if opponent and opponent.name == start.name and opponent != start:
        start = replace(start, name=f"un{done} {start.name}")
    warn_of_misspelt_methods([start, opponent or start])
    return start, opponent


def _keep_backup(path: Path) -> None:
    if path.exists() and path.stat().st_size:
        backups = (path.with_name(f"{path.name}.{number}.bak") for number in range(1, 10**6))
        backup = next(name for name in backups if not name.exists())
        backup.write_bytes(path.read_bytes())
        notice(f"The earlier {path.name} is kept as {backup.name}.")
