"""Runs one training: the workers play a generation of games while the last one's are learned from."""

import hashlib
import json
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from pgsim.game.samples import Samples
from pgsim.model.network import Network
from pgsim.parallel import map_unordered, notice, progress, workers
from pgsim.training.train.checkpoint import Checkpoint, read_checkpoint, write_checkpoint
from pgsim.training.train.gradient import as_floats, as_network, random_weights
from pgsim.training.train.learner import Learner, Learning
from pgsim.training.train.self_play import TASK_GAMES, SelfPlay, Task

TASKS = 20  # in a generation
GENERATION_GAMES = TASKS * TASK_GAMES
SECONDS_BETWEEN_CHECKPOINTS = 10
GENERATIONS_TO_FULL_RATE = 5  # while the replay buffer and the optimiser fill


@dataclass(frozen=True)
class Schedule:
    """How long a training is, and how it calms down. The first `watched` games are the heuristics' alone."""

    games: int
    watched: int
    first_rate: float
    last_rate: float
    first_noise: int = 3  # in Elektro. Noise shows the network more, but hides a market that would freeze
    last_noise: int = 1
    learning: Learning = field(default_factory=Learning)

    @property
    def generations(self) -> int:
        """One at least."""
        return max(round(self.games / GENERATION_GAMES), 1)

    def rate(self, generation: int) -> float:
        """The learning rate falls geometrically."""
        return float(self.first_rate * (self.last_rate / self.first_rate) ** (generation / self.generations))

    def noise(self, generation: int) -> int | None:
        """None while the network only watches."""
        if generation * GENERATION_GAMES < self.watched:
            return None
        return round(self.first_noise + (self.last_noise - self.first_noise) * generation / self.generations)


def train_network(
    games: SelfPlay, start: Network | None, schedule: Schedule, progress_file: Path | None = None
) -> Network:
    """The network that the training ends on. It does not depend on the number of workers."""
    random = np.random.default_rng(games.seed)
    fingerprint = _fingerprint(games, start, schedule)
    begun = read_checkpoint(progress_file, fingerprint) if progress_file else None
    if begun:
        notice(f"Resuming after {begun.generation * GENERATION_GAMES:,} games.")
    first, network = (begun.generation, begun.network) if begun else (0, start)
    learner = Learner(as_floats(network) if network else random_weights(random), schedule.learning, random)
    latest, saved_at = Checkpoint(first, as_network(learner.average)), time.monotonic()
    try:
        for latest in _generations(games, learner, schedule, first):
            if progress_file and time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                write_checkpoint(progress_file, fingerprint, latest)
                saved_at = time.monotonic()
    finally:
        if progress_file and latest.generation > first:
            write_checkpoint(progress_file, fingerprint, latest)
    return latest.network


def _fingerprint(games: SelfPlay, start: Network | None, schedule: Schedule) -> str:
    """A hash of all that a training was asked for, so that no other one takes up its progress file."""
    tables = [table.describe() for table in dict.fromkeys(games.tables)]
    asked = [tables, games.opponent and games.opponent.describe(), games.seed, start and start.digest]
    return hashlib.sha256(json.dumps([*asked, repr(schedule)]).encode()).hexdigest()


def _generations(games: SelfPlay, learner: Learner, schedule: Schedule, first: int) -> Iterator[Checkpoint]:
    samples: Sequence[Samples] = ()
    network, left = as_network(learner.average), schedule.generations - first
    with (
        workers() as count,
        _beside_the_games(count) as start,
        progress(left * GENERATION_GAMES, "Training") as advance,
    ):
        for generation in range(first, schedule.generations):
            rate = schedule.rate(generation) * min((generation - first + 1) / GENERATIONS_TO_FULL_RATE, 1)
            wait = start(learner, samples, rate)
            samples = _play(games, generation, network, schedule.noise(generation))
            wait()
            if generation + 1 == schedule.generations:
                learner.learn(samples, rate)
            network = as_network(learner.average)
            advance(GENERATION_GAMES)
            yield Checkpoint(generation + 1, network)


def _play(games: SelfPlay, generation: int, network: Network, noise: int | None) -> list[Samples]:
    tasks = [games.task(generation * TASKS + task, network, noise) for task in range(TASKS)]
    played = dict(map_unordered(Task.play, tasks, processes=tasks[0].table.runs_python))
    return [played[number] for number in sorted(played)]


@contextmanager
def _beside_the_games(
    workers: int,
) -> Iterator[Callable[[Learner, Sequence[Samples], float], Callable[[], None]]]:
    """Give a function that starts the learning and returns one that waits for it. One job is one thread."""
    with (
        ThreadPoolExecutor(1) as thread,
        threadpool_limits(1, "blas"),  # more threads round otherwise, and would give another network
    ):

        def start(learner: Learner, samples: Sequence[Samples], rate: float) -> Callable[[], None]:
            wait = thread.submit(learner.learn, samples, rate).result
            if workers == 1:
                wait()
            return wait

        yield start
