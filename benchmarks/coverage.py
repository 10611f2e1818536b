"""Do the 95% intervals cover the truth 95% of the time, and are false effects as rare as they should be?

Each design is played once at great size, for the truth, and then as many small studies with other seeds.
They go through the analysis that `pgsim run` uses; only the disk is left out.

    python benchmarks/coverage.py [--studies 2000] [--truth 480000] [--jobs N]

The exit status is 1 if a figure is outside its band.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import polars as pl

from pgsim.analysis.precision import FIRST_GAMES, games_needed
from pgsim.analysis.summary import Summary, analyse
from pgsim.analysis.verdicts import EFFECT
from pgsim.core.simulator import Simulator
from pgsim.parallel import map_unordered
from pgsim.study.columns import compact
from pgsim.study.plan import compared_keys, plan
from pgsim.study.spec import Study
from pgsim.study.store import Chunk

CHUNK_GAMES = 60_000
STUDIES_A_TASK = 50
COVERAGE, WITH_PRECISION, FALSE_EFFECTS = (0.93, 0.97), (0.93, 1.0), (0.0, 0.06)


@dataclass(frozen=True)
class Design:
    """A small study, and the metrics whose intervals are checked in its last cell."""

    study: Mapping[str, Any]
    metrics: Sequence[str] = ()


ROBOTS = {"strategies": "robot"}
TOKEN = {"discount_token": [False, True]}
ONE_BALANCED = ["balanced", "robot", "robot", "robot"]
DESIGNS = {
    "paired": Design({"games": 240, "game": ROBOTS, "compare": TOKEN}, ["rounds", "win_order_1"]),
    "unpaired": Design(
        {"games": 240, "game": ROBOTS, "compare": {"players": [4, 5]}}, ["rounds", "win_order_1_vs_par"]
    ),
    "in rotation": Design(
        {"games": 240, "game": {"strategies": ONE_BALANCED}, "compare": TOKEN},
        ["rounds", "win_strategy_balanced"],
    ),
    "rotated against not": Design(
        {"games": 240, "compare": {"strategies": [["robot"], ONE_BALANCED]}}, ["rounds", "win_order_1"]
    ),
    "precision": Design(
        {"precision": {"rounds": 0.1, "win_order_1": 0.036}, "game": ROBOTS, "compare": TOKEN},
        ["rounds", "win_order_1"],
    ),
    "noise seed": Design(
        {
            "games": 240,
            "game": {"strategies": {"name": "noisy", "like": "balanced", "noise": 3}},
            "compare": {"strategies.noisy.noise_seed": [1, 2]},
        }
    ),
}


class Unstored:
    """A study of one group that the analysis reads as it does a stored one. Its games are played as read."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        study = Study(**settings)
        self.cells = plan(study)
        self.groups = [self.cells]
        self.keys = pl.DataFrame([{"cell": cell.index, **cell.keys} for cell in self.cells])
        self.study = SimpleNamespace(
            smallest_effects={}, populations=(), across=(), compare=compared_keys(study)
        )
        self._asked = study
        self._simulators = [Simulator(cell.setup) for cell in self.cells]
        self._seed = self._games = 0

    def summary(self, seed: int, games: int | None = None) -> Summary:
        """The analysis of so many games a cell, or else of as many as the study asks for."""
        self._seed, self._games = seed, games or self._asked.games or FIRST_GAMES
        summary = analyse(self)
        if games is None and self._asked.precision:
            while (needed := games_needed(summary, self._asked.precision, self._games)) > self._games:
                summary = self.summary(seed, needed)
        return summary

    def chunks(self, group: int, games: Sequence[str], seats: Sequence[str]) -> Iterator[Chunk]:
        """The games of every cell, a range of deals at a time."""
        for deal in range(0, self._games, CHUNK_GAMES):
            chunk = {}
            for cell, simulator in zip(self.cells, self._simulators, strict=True):
                first, size = deal * cell.setup.rotations, CHUNK_GAMES * cell.setup.rotations
                if first < self._games:
                    rows = simulator.play(self._seed, first, min(size, self._games - first))
                    chunk[cell.index] = compact(cell.index, [rows.games]), compact(cell.index, [rows.seats])
            yield chunk


def _figures(design: str, summary: Summary) -> Iterator[tuple[str, dict[str, Any]]]:
    for table in ("estimates", "effects"):
        for metric in DESIGNS[design].metrics:
            yield f"{metric}, {table[:-1]}", getattr(summary, table).filter(metric=metric).row(-1, named=True)


def truth(design: str, games: int) -> dict[str, float]:
    """The design's figures in one large study, on a seed that no small one uses."""
    if not DESIGNS[design].metrics:
        return {}
    return {
        name: row["estimate"]
        for name, row in _figures(design, Unstored(DESIGNS[design].study).summary(0, games))
    }


def hits(task: tuple[str, Mapping[str, float], range]) -> Counter[str]:
    """How many of the small studies with those seeds cover each truth, or else give a false effect."""
    design, true, seeds = task
    found: Counter[str] = Counter()
    study = Unstored(DESIGNS[design].study)
    for seed in seeds:
        summary = study.summary(seed)
        for name, row in _figures(design, summary):
            found[name] += row["low"] <= true[name] <= row["high"]
        if not true:
            found["any false effect"] += EFFECT in summary.effects["verdict"]
    return found


def main() -> int:
    """Print a line for each figure."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--studies", type=int, default=2000, help="small studies of each design")
    parser.add_argument("--truth", type=int, default=480_000, help="games a cell in the large study")
    parser.add_argument("--jobs", type=int, help="workers (default: all cores)")
    parser.add_argument("--design", choices=DESIGNS, action="append", help="these designs only")
    options = parser.parse_args()
    seeds = range(1, options.studies + 1)
    missed = False
    for design in options.design or DESIGNS:
        true = truth(design, options.truth)
        tasks = [
            (design, true, seeds[at : at + STUDIES_A_TASK]) for at in range(0, len(seeds), STUDIES_A_TASK)
        ]
        found: Counter[str] = Counter()
        for part in map_unordered(hits, tasks, jobs=options.jobs, processes=True):
            found.update(part)
        low, high = FALSE_EFFECTS if not true else WITH_PRECISION if design == "precision" else COVERAGE
        for name, count in found.items():
            inside = low <= count / len(seeds) <= high
            missed |= not inside
            print(
                f"{design:<20} {name:<32} {count / len(seeds):6.1%}{'' if inside else '  outside its band'}",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
