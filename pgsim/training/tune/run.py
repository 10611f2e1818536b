"""`pgsim.tune`: a search for parameters, checked on fresh deals and written to a strategy file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pgsim.disk import claimed
from pgsim.errors import InputError
from pgsim.game.player_checks import warn_of_misspelt_methods
from pgsim.loading import names
from pgsim.loading.setup import Game, as_setup
from pgsim.loading.strategy import parameters, resolve_strategy, write_strategy
from pgsim.loading.values import as_list, number, parse_int
from pgsim.model.limits import MAX_GAMES, MAX_SEED
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import notice, workers
from pgsim.training.duel import Duel, duel_on_fresh_deals
from pgsim.training.tune.search import as_adapted, search_parameters

GAMES = 15_000_000
SPREAD = 0.08  # of a parameter's range
SPREADS = (0.001, 0.5)  # the least and the most
CHECK_GAMES = 200_000
CHANGES_SHOWN = 6


@dataclass(frozen=True, repr=False)
class Tuning:
    """What `tune` found. `out` is the strategy file, which can be given wherever a strategy is taken.

    `after` is its duel, on fresh deals, with the opponent or else with the start. `before` is the start's
    duel with the opponent, or None if there is none or they play alike. `changes` has the old and the new
    value of each parameter that moved, those that moved most for their ranges first.
    """

    out: Path
    after: Duel
    before: Duel | None
    changes: Mapping[str, tuple[int, int]]

    def __repr__(self) -> str:
        lines = ["On fresh deals:", *(f"  {duel}" for duel in (self.before, self.after) if duel)]
        if changes := [f"  {name} from {old} to {new}" for name, (old, new) in self.changes.items()]:
            lines += ["Moved most, for their ranges:", *changes[:CHANGES_SHOWN]]
        return "\n".join([*lines, f"Written to {self.out}"])


def tune(
    game: Game = None,
    *,
    out: str | os.PathLike[str],
    against: object = None,
    hold: Sequence[str] = (),
    spread: float = SPREAD,
    games: int = GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Tuning:
    """Search for strong parameters, in self-play or `against` a strategy, and write the strategy file `out`.

    `game` has the keys of a study's [game], and its one strategy is the start. The parameters in `hold` stay
    as they are. `spread` is the size of the first steps, as a share of each range. If it is stopped, the same
    call carries on. A file that is already at `out` is kept beside it, as a backup.
    """
    setup, path = as_setup(game), Path(out).expanduser()
    games, seed = parse_int(games, "games", 1, MAX_GAMES), parse_int(seed, "seed", 0, MAX_SEED)
    held = [names.match(name, parameters(), "parameter") for name in as_list(hold)]
    spread = number(spread, "spread", *SPREADS)
    start, opponent = _start_and_opponent(setup, against)
    if path.suffix.lower() != ".toml":
        raise InputError(f"Cannot write {path}: a strategy file's name ends in .toml.")
    saved, rival = path.with_name(f"{path.name}.progress"), opponent or start
    with claimed(path), workers(jobs, scheduler):
        found = search_parameters(
            setup, start, opponent, games, seed, spread=spread, held=held, progress_file=saved
        )
        found = replace(
            found, name=f"tuned {path.stem}" if path.stem in (start.name, rival.name) else path.stem
        )
        checks = min(max(games // 20, 100), CHECK_GAMES)
        after, before = duel_on_fresh_deals(setup, as_adapted(found), rival, checks, seed), None
        if not start.plays_like(rival):
            before = duel_on_fresh_deals(setup, as_adapted(start), rival, checks, seed)
        _keep_backup(path)
        how = f"against {opponent.name}" if opponent else "in self-play"
        where = f"{setup.edition}, {setup.map}, {setup.players} players"
        write_strategy(path, found, f"Tuned from {start.name} {how}: {where}")
        saved.unlink(missing_ok=True)
    return Tuning(path, after, before, _changes(start, found))


def _start_and_opponent(setup: Setup, against: object) -> tuple[Strategy, Strategy | None]:
    start = setup.strategies[0]
    opponent = None if against is None else resolve_strategy(against, setup.players, Path.cwd())
    if setup.rotations > 1:
        raise InputError("Give one strategy, to start from. An opponent is named with `against`.")
    if start.python and start.python.path is None:
        raise InputError(f"A strategy file cannot name the class {start.name}. Give it as file.py:Class.")
    if opponent and opponent.name == start.name and opponent != start:
        start = replace(start, name=f"untuned {start.name}")
    warn_of_misspelt_methods([start, opponent or start])
    return start, opponent


def _changes(start: Strategy, tuned: Strategy) -> dict[str, tuple[int, int]]:
    old, new = start.parameters, tuned.parameters
    moved = [each for name, each in parameters().items() if old[name] != new[name]]
    moved.sort(key=lambda each: -abs(new[each.name] - old[each.name]) / (each.high - each.low))
    return {each.name: (old[each.name], new[each.name]) for each in moved}


def _keep_backup(path: Path) -> None:
    if path.exists() and path.stat().st_size:
        backups = (path.with_name(f"{path.name}.{number}.bak") for number in range(1, 10**6))
        backup = next(name for name in backups if not name.exists())
        backup.write_bytes(path.read_bytes())
        notice(f"The earlier {path.name} is kept as {backup.name}.")
