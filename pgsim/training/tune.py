"""Tuning as users ask for it: resumable, checked on fresh deals, and written to a strategy file."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pgsim.errors import InputError
from pgsim.game.player_checks import warn_of_misspelt_methods
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.strategy import write_strategy
from pgsim.loading.text import write_text
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import notice, progress, workers
from pgsim.training.arena import Arena
from pgsim.training.duel import Duel, play_duel
from pgsim.training.evolution import POPULATION, Evolution
from pgsim.training.space import Space, live_parameters

GAMES = 15_000_000
SPREAD = 0.08  # of a parameter's range
RETUNING_SPREAD = 0.04  # the start is good already
CHECK_GAMES = 200_000


@dataclass(frozen=True)
class Tuning:
    """The strategy found, and duels on deals that the search never saw."""

    strategy: Strategy
    after: Duel
    before: Duel | None  # only with a fixed opponent that is unlike the start


def evolve(
    start: Strategy,
    arenas: Sequence[Arena],
    games: int,
    seed: int,
    *,
    spread: float = SPREAD,
    held: Sequence[str] = (),
    journal: Path | None = None,
) -> Strategy:
    """The strategy that the search ends on. Its progress is kept in `journal`, and taken up from there."""
    if start.traits.adapts_by != "tuning":
        raise InputError(f"{start.name} has no parameters to tune. Start from another --strategy.")
    names = live_parameters(start, [arena.setup for arena in arenas], held)
    if len(names) < 2:
        raise InputError("Fewer than two parameters are free to move and matter in this game.")
    search = Evolution(
        Space(replace(start, kind=start.traits.adapts_as or start.kind), names), arenas, games, spread, seed
    )
    fingerprint = _fingerprint(start, arenas, [games, seed, spread, names, search.generations])
    known = _read_journal(journal, fingerprint) if journal else []
    if known:
        notice(f"Resuming after generation {len(known)} of {search.generations}.")
    scores: list[list[float]] = []
    each = games // search.generations
    with workers(), progress(each * (search.generations - len(known)), "Tuning") as advance:
        for generation in search.run(known):
            scores.append(generation)
            if len(scores) > len(known):
                advance(each)
                if journal:
                    write_text(journal, json.dumps({"search": fingerprint, "scores": scores}))
    return replace(search.space.strategy(search.best), kind=start.kind)


def _fingerprint(start: Strategy, arenas: Sequence[Arena], settings: list[object]) -> str:
    tables = [(a.setup.describe(), a.opponent and a.opponent.describe(), a.weight) for a in arenas]
    # Some games of each table too, since the engine or a player's code may have changed.
    setups = [a.setup.with_strategies([a.opponent or start]) for a in arenas]
    games = [signature(Simulator(setup).play(0, 0, setup.sample_games // 4)) for setup in setups]
    return hashlib.sha256(json.dumps([games, start.describe(), tables, settings]).encode()).hexdigest()


def _read_journal(path: Path, fingerprint: str) -> list[list[float]]:
    if not path.exists():
        return []
    try:
        journal = json.loads(path.read_bytes())
        scores = [[float(score) for score in generation] for generation in journal["scores"]]
        if journal["search"] == fingerprint and all(len(generation) == POPULATION for generation in scores):
            return scores
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged. Delete it to start again.") from None
    raise InputError(f"{path} belongs to another search. Repeat that command, or delete the file.")


def tune_to_file(
    setup: Setup,
    out: Path,
    against: Strategy | None = None,
    games: int = GAMES,
    seed: int = 1,
    spread: float = SPREAD,
    held: Sequence[str] = (),
) -> Tuning:
    """Tune the set-up's strategy. A file that is already at `out` is kept beside it, as a backup."""
    start = setup.strategies[0]
    warn_of_misspelt_methods([start, against or start])
    if setup.rotations > 1:
        raise InputError("Give one --strategy, to start from. The opponent is --against.")
    if out.suffix.lower() != ".toml" or out.is_dir():
        raise InputError(f"--out {out}: a strategy file's name ends in .toml.")
    journal = out.with_name(f"{out.name}.progress")
    found = evolve(start, [Arena(setup, against)], games, seed, spread=spread, held=held, journal=journal)
    is_taken = out.stem in (start.name, (against or start).name)
    found = replace(found, name=f"tuned {out.stem}" if is_taken else out.stem)
    checks, fresh = min(max(games // 20, 100), CHECK_GAMES), _fresh(seed)
    after = _check(setup, found, against or start, checks, fresh)
    before = (
        _check(setup, start, against, checks, fresh) if against and not start.plays_like(against) else None
    )
    _keep_backup(out)
    how = f"against {against.name}" if against else "in self-play"
    write_strategy(
        out, found, f"Tuned from {start.name} {how}: {setup.edition}, {setup.map}, {setup.players} players"
    )
    journal.unlink(missing_ok=True)
    return Tuning(found, after, before)


def _fresh(seed: int) -> int:
    return seed ^ (1 << 62)


def _check(setup: Setup, tuned: Strategy, opponent: Strategy, games: int, seed: int) -> Duel:
    """Search's parameters are tuned, and checked, as those of its heuristic."""
    return play_duel(setup, replace(tuned, kind="heuristic"), opponent, games, seed)


def _keep_backup(path: Path) -> None:
    if path.exists() and path.stat().st_size:
        backups = (path.with_name(f"{path.name}.{number}.bak") for number in range(1, 10**6))
        backup = next(name for name in backups if not name.exists())
        backup.write_bytes(path.read_bytes())
        notice(f"The earlier {path.name} is kept as {backup.name}.")


def retune(setup: Setup, seed: int, games: int) -> Setup:
    """The set-up with each of its strategies adapted to its rules in self-play. Robots stay as they are.

    A short search can end worse than it began, so its result must be shown stronger on fresh deals.
    """
    adapted = {}
    for start in dict.fromkeys(setup.strategies):
        adapted[start] = start
        if start.traits.adapts_by == "tuning":
            found = evolve(start, [Arena(setup)], games, seed, spread=RETUNING_SPREAD)
            usual = replace(start, kind=start.traits.adapts_as or start.kind)
            duel = _check(setup, replace(found, name="retuned"), usual, max(games // 10, 100), _fresh(seed))
            stronger = duel.verdict == "stronger"
            notice(f"{duel} {'It plays.' if stronger else f'{start.name} stays as it was.'}")
            if stronger:
                adapted[start] = found
    return setup.with_strategies([adapted[strategy] for strategy in setup.strategies])
