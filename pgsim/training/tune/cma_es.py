"""CMA-ES over the heuristic's parameters, against a fixed opponent or in damped self-play."""

from collections.abc import Iterator, Sequence

import numpy as np

from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.training.tune.parameter_space import ParameterSpace
from pgsim.training.tune.scoring import Vector, score_generation

POPULATION = 120  # in mirrored pairs, which fill tables of 2 to 6
STAGES = (1.0, 0.75, 0.5, 0.35)  # the spread that each stage starts with, as a share of the first
GAMES_A_GENERATION = 20_000
GENERATIONS = (2, 90)  # the fewest and the most in a stage
OUT_OF_RANGE = 0.5  # the charge for a squared range's width outside it
MIRROR = 1 / 3  # above a half, too little is left of a step's cost to keep the spread from growing
PULL = 1.6  # towards the start: about two standard errors of a slope, over the whole search
PULL_FADES = 0.15  # it has halved this far from the start, as a share of a range


class CmaEs:
    """A search that is fixed by its arguments, and so can be resumed from its generations' scores.

    It runs in stages. Each starts afresh with a smaller spread, from the mean of the last one's second
    half: that averaging is the damping which keeps self-play from going round in circles.
    """

    def __init__(
        self,
        space: ParameterSpace,
        setup: Setup,
        opponent: Strategy | None,
        games: int,
        spread: float,
        seed: int,
    ) -> None:
        self.space, self._setup, self._opponent = space, setup, opponent
        self._spread, self._seed = spread, seed
        self._per_stage = int(np.clip(games // (len(STAGES) * GAMES_A_GENERATION), *GENERATIONS))
        self.generations = len(STAGES) * self._per_stage
        self._games = games / self.generations
        self._pull = PULL / (spread * games**0.5)
        self.best = space.origin

    def run(self, known: Sequence[Sequence[float]] = ()) -> Iterator[list[float]]:
        """Yields each generation's scores, once `best` reflects them."""
        from cmaes import SepCMA

        for stage, share in enumerate(STAGES):
            seed = int(np.random.SeedSequence([self._seed, stage]).generate_state(1)[0])
            optimiser = SepCMA(
                self.best.clip(0, 1), self._spread * share, seed=seed, population_size=POPULATION
            )
            means = []
            for generation in range(stage * self._per_stage, (stage + 1) * self._per_stage):
                half = np.array([optimiser.ask() for _ in range(POPULATION // 2)])
                points = np.concatenate([half, 2 * optimiser.mean - half])
                scores = known[generation] if generation < len(known) else self._score(points, generation)
                optimiser.tell(list(zip(points, self._losses(points, scores), strict=True)))
                means.append(optimiser.mean.copy())
                self.best = np.mean(means[len(means) // 2 :], axis=0)
                yield list(scores)

    def _score(self, points: Vector, generation: int) -> list[float]:
        candidates = [self.space.strategy(point) for point in points]
        scores = score_generation(
            self._setup, self._opponent, candidates, self._games, self._seed, generation
        )
        return list(scores.tolist())

    def _losses(self, points: Vector, scores: Sequence[float]) -> Vector:
        """Each point's loss less part of its mirror image's: what the two share says nothing of the slope.

        A move must pay for itself, or the many parameters that hardly matter would drift with the noise.
        """
        outside = ((points - points.clip(0, 1)) ** 2).sum(1)
        moved = PULL_FADES * np.log1p(abs(points - self.space.origin) / PULL_FADES).sum(1)
        losses: Vector = OUT_OF_RANGE * outside + self._pull * moved - scores
        return losses - MIRROR * np.roll(losses, POPULATION // 2)
