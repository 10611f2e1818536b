"""`pgsim.tune`: a search for parameters, checked on fresh deals and written to a strategy file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pgsim.loading import names
from pgsim.loading.setup import Game, as_setup, with_named_strategies
from pgsim.loading.strategy import DEFAULT, parameters
from pgsim.loading.values import as_list, number, parse_seed
from pgsim.model.strategy import Strategy
from pgsim.parallel import workers
from pgsim.parallel.budget import default_games, games_to_play
from pgsim.training.duel import check_games
from pgsim.training.strategy_file import Adapted, adapt_and_write
from pgsim.training.tune.search import search_parameters

GAMES = default_games(15_000_000, with_experts=300_000)
SPREAD = 0.08  # of a parameter's range
SPREADS = (0.001, 0.5)  # the least and the most
CHECK_GAMES = 200_000
CHANGES_SHOWN = 6


@dataclass(frozen=True, repr=False)
class Tuning(Adapted):
    """What `tune` found. `out` is the strategy file, which can be given wherever a strategy is taken.

    `after` is its duel, on fresh deals, with the opponent or else with the start. `before` is the start's
    duel with the opponent, or None if there is none or they play alike. `changes` has the old and the new
    value of each parameter that moved, those that moved most for their ranges first.
    """

    changes: Mapping[str, tuple[int, int]]

    def _remarks(self) -> list[str]:
        changes = [f"  {name} from {old} to {new}" for name, (old, new) in self.changes.items()]
        heading = "The parameters that moved most, relative to their ranges:"
        return [heading, *changes[:CHANGES_SHOWN]] if changes else []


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
    rivals = with_named_strategies(setup, [DEFAULT if against is None else against])
    games, seed = games_to_play(games, rivals), parse_seed(seed)
    held = [names.match(name, parameters(), "parameter") for name in as_list(hold)]
    spread = number(spread, "spread", *SPREADS)

    def adapt(start: Strategy, opponent: Strategy | None, saved: Path) -> Strategy:
        return search_parameters(
            setup, start, opponent, games, seed, spread=spread, held=held, progress_file=saved
        )

    with workers(jobs, scheduler):
        checks = check_games(games, one_in=20, most=CHECK_GAMES)
        found, after, before = adapt_and_write(
            setup, against, path, adapt, done="tuned", check_games=checks, seed=seed
        )
    return Tuning(path, after, before, _changes(setup.strategies[0], found))


def _changes(start: Strategy, tuned: Strategy) -> dict[str, tuple[int, int]]:
    old, new = start.parameters, tuned.parameters
    moved = [each for name, each in parameters().items() if old[name] != new[name]]
    moved.sort(key=lambda each: -abs(new[each.name] - old[each.name]) / (each.high - each.low))
    return {each.name: (old[each.name], new[each.name]) for each in moved}
