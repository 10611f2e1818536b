"""Each seat's chances in a position, as it stands and after some alternatives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import polars as pl

from pgsim.errors import IllegalMove, InputError
from pgsim.experiments.playouts import DECIMALS
from pgsim.experiments.what_if.alternatives import Step, go_on_to_a_player, in_words, read_steps, take_step
from pgsim.experiments.what_if.source import AnyPosition, as_input_error
from pgsim.game.match import Match
from pgsim.game.mix import ANY_SEAT, mix_for
from pgsim.loading.setup import with_named_strategies
from pgsim.loading.strategy import EXPERT
from pgsim.loading.values import as_list, error_context, parse_seed, short_repr
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.parallel import map_unordered, pieces, progress, stop_event, workers
from pgsim.parallel.budget import games_to_play, task_size
from pgsim.stats import possible
from pgsim.stats.by_deal import means, moments, pooled

AS_IT_STANDS = "as it stands"
MOST_ON_THREADS = 20_000  # playouts; for more, processes are worth starting
TASK_PLAYOUTS, MIX_TASK_PLAYOUTS = 2500, 250
BY = ["alternative", "seat"]

Alternatives = Mapping[str, Sequence[Step]]


@dataclass(frozen=True)
class Chances:
    """A position, and a `table` of each seat's win share and gain in each alternative."""

    position: AnyPosition
    with_mix: bool
    match: Match
    table: pl.DataFrame
    movers: Mapping[str, int]  # the seat that makes each alternative's first move
    games: int
    seed: int


def chances(
    position: AnyPosition,
    alternatives: object,
    with_mix: bool,
    games: int,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
) -> Chances:
    """Play the position on, as it stands and after each alternative, or else after the record's own move."""
    slowest = with_named_strategies(position.setup, [EXPERT]) if with_mix else position.setup
    games, seed = games_to_play(games, slowest), parse_seed(seed)
    (match, played), tried = position.reach(), _named(alternatives)
    if played is not None and not tried:
        tried = {f"as played: {in_words([played])}": read_steps(played)}
    tried = {AS_IT_STANDS: [], **tried}
    # An illegal alternative is refused before any worker starts.
    _play(position, with_mix, tried, seed, range(1))
    with as_input_error():
        go_on_to_a_player(match)
    with workers(jobs, scheduler):
        table = _table(position, with_mix, tried, seed, games)
    if with_mix:
        table = table.with_columns(pl.col(pl.Float64).round(DECIMALS))
    movers = {name: _first_seat(steps, match.actor) for name, steps in tried.items()}
    return Chances(position, with_mix, match, table, movers, games, seed)


def _first_seat(steps: Sequence[Step], actor: int) -> int:
    return actor if not steps or steps[0][0] is None else int(steps[0][0])


def _named(alternatives: object) -> dict[str, list[Step]]:
    listed = [] if alternatives is None else as_list(alternatives)
    pairs = alternatives.items() if isinstance(alternatives, Mapping) else [(None, item) for item in listed]
    named: dict[str, list[Step]] = {}
    for name, alternative in pairs:
        with error_context(f"the alternative {short_repr(alternative)}"):
            steps = read_steps(alternative)
        label = str(name or (alternative if isinstance(alternative, str) else in_words(steps))).strip()
        if not label or label in named or label == AS_IT_STANDS:
            raise InputError(
                f"Each alternative needs a name of its own; {short_repr(label)} is empty or taken."
            )
        named[label] = steps
    return named


def _play_out(match: Match, setup: Setup, with_mix: bool, key: int) -> np.ndarray:
    wins = mix_for(setup).weigh(match, [None], ANY_SEAT, key, 1) if with_mix else match.play_out(key)
    return wins.ravel()


def _play(
    position: AnyPosition, with_mix: bool, alternatives: Alternatives, seed: int, playouts: range
) -> pl.DataFrame:
    """Each playout's wins. The deck is dealt again before the alternative, which may itself draw a card."""
    matches, weights = zip(*position.readings(), strict=True)
    chooser, stop = Random(seed * MAX_GAMES + playouts.start), stop_event()
    wins = np.empty((len(alternatives), position.setup.players, len(playouts)))
    for playout, match in enumerate(chooser.choices(matches, weights, k=len(playouts))):
        if stop and stop.is_set():
            raise KeyboardInterrupt
        dealt, key = match.copy(), chooser.getrandbits(64)
        dealt.redeal(chooser.getrandbits(64))
        for index, (name, steps) in enumerate(alternatives.items()):
            fork = dealt.copy()
            try:
                for step in steps:
                    take_step(fork, step)
            except IllegalMove as fault:
                raise InputError(f"the alternative {short_repr(name)}: {fault}") from None
            wins[index, :, playout] = _play_out(fork, position.setup, with_mix, key)
    wins = np.nan_to_num(wins)
    columns = dict(zip([*BY, "deal"], np.indices(wins.shape).reshape(3, -1), strict=True))
    return pl.DataFrame(columns | {"win": wins.ravel(), "gain": (wins - wins[0]).ravel()})


def _table(
    position: AnyPosition, with_mix: bool, alternatives: Alternatives, seed: int, games: int
) -> pl.DataFrame:
    tasks = pieces(range(games), MIX_TASK_PLAYOUTS if with_mix else task_size(TASK_PLAYOUTS, position.setup))
    play = partial(_play, position, with_mix, alternatives, seed)
    wins: list[pl.DataFrame] = []
    gains: list[pl.DataFrame] = []
    with progress(games * len(alternatives), "Playing on") as advance:
        for rows in map_unordered(play, tasks, processes=games > MOST_ON_THREADS):
            wins = [pooled([*wins, moments(rows, "win", BY)], BY)]
            gains = [pooled([*gains, moments(rows.filter(pl.col("alternative") > 0), "gain", BY)], BY)]
            advance(rows.height // position.setup.players)
    gained = means(gains[0], BY, within=possible.GAIN, simultaneous=True)
    return (
        means(wins[0], BY, share=True, within=possible.SHARE, simultaneous=False)
        .select(*BY, "estimate", "low", "high")
        .join(gained.select(*BY, gain="estimate", gain_low="low", gain_high="high"), BY, how="left")
        .sort(BY)
        .with_columns(pl.col("alternative").replace_strict(dict(enumerate(alternatives))))
    )
