"""Count the false alarms of a study's checks on itself: the second opinion and the stall warning.

python -m benchmarks.self_checks --studies 100

Plays studies of rules that change nothing, each on a seed of its own. Then looks for stalled play with
`balanced` on every shipped edition, board and player count, and in the beginner game. Exits with 1 if a check
fires in more than 5% of the studies, or on any shipped table.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

import pgsim
from benchmarks.referee import shipped_games
from pgsim.loading.setup import resolve_setup
from pgsim.study.analysis import stalls
from pgsim.study.analysis.checks import analyse_and_check
from pgsim.study.plan import plan
from pgsim.study.running.runner import run_study
from pgsim.study.store.result_store import ResultStore

MOST_ALLOWED = 0.05
Settings = dict[str, Any]


def renamed_regions(name: str) -> Settings:
    """A shipped board whose regions sort the other way. A deal then has another zone, of the same ones."""
    board = resolve_setup({"map": name}).board
    cities = [
        [city, f"{place} {region}"]
        for place, region in enumerate(reversed(board.regions))
        for city in board.regions[region]
    ]
    return {"name": f"{name} renamed", "cities": cities, "links": [list(link) for link in board.links]}


def two_arms(game: Settings, **change: object) -> Settings:
    """The keys of a study of one change."""
    return {"game": game, "arms": [{"name": "before"}, {"name": "after", **change}]}


def designs() -> Iterator[tuple[str, Settings]]:
    """Changes that do nothing. The first three give other games; for experts, the first two."""
    original = {"edition": "original", "players": 5}
    yield "regions renamed", two_arms(original, map=renamed_regions("germany"))
    yield (
        "regions renamed, usa",
        two_arms(original | {"players": 3, "map": "usa"}, map=renamed_regions("usa")),
    )
    noisy = {"strategies.noise": 3}
    yield "another noise_seed", two_arms(noisy, **{"round_limit": 59, "strategies.noise_seed": 2})
    yield "a round limit never reached", {"compare": {"round_limit": [60, 50]}}
    yield "the Trust's houses, with no Trust", two_arms({"players": 6}, trust_houses=10)


def played(study: pgsim.Study, folder: str, jobs: int | None) -> ResultStore:
    """The study's games, with no report."""
    return run_study(study, plan(study), Path(folder), jobs=jobs, overwrite=True)


def false_alarms(studies: int, seed: int, jobs: int | None) -> int:
    """In how many studies either check fires. Each is as small as one that gets a second opinion unasked."""
    counts: dict[str, Counter[str]] = {}
    for number, (name, keys) in zip(range(studies), cycle(designs())):
        with TemporaryDirectory() as folder:
            stored = played(pgsim.Study(games=10_000, seed=seed + number, **keys), folder, jobs)
            summary = analyse_and_check(stored)
        assert summary.second_opinion.height, f"{name} has no second opinion"
        disagrees, stalled = not summary.second_opinion["agrees"].all(), summary.stalls.height > 0
        differs = bool(summary.second_opinion["estimate"].abs().sum())
        counts.setdefault(name, Counter()).update(
            studies=1,
            experts_games_differ=differs,
            disagree=disagrees,
            stall=stalled,
            either=disagrees or stalled,
        )
    for name, counted in counts.items():
        print(f"{name}:", ", ".join(f"{what} {int(how_many)}" for what, how_many in counted.items()))
    return sum(counted["either"] for counted in counts.values())


def stalled_tables(seed: int, jobs: int | None) -> int:
    """On how many shipped tables the stall warning fires. Prints the table that is nearest, for each sign."""
    games = [
        *shipped_games(),
        *(game | {"beginner": True} for game in shipped_games()),
    ]
    arms = [{"name": " ".join(map(str, game.values())), **game} for game in games]
    with TemporaryDirectory() as folder:
        stored = played(pgsim.Study(games=stalls.SAMPLE_GAMES, seed=seed, arms=arms), folder, jobs)
        shares, found = stalls.sign_shares(stored), stalls.stalls(stored)["cell"].n_unique()
    for name, sign in stalls.SIGNS.items():
        cell, share = (
            shares.filter(sign=name).top_k(1, by=pl.col("estimate")).select("cell", "estimate").row(0)
        )
        print(
            f"{name}: at most {share:.1%} ({stored.cells[cell].arm}); the limit is {sign.healthy_share:.0%}"
        )
    print(f"Play has stalled on {found} of {len(games)} shipped tables")
    return found


def main() -> int:
    """Count both kinds of false alarm."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--tables", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    fired = false_alarms(options.studies, options.seed, options.jobs)
    print(f"A check fired in {fired} of {options.studies} studies of rules that change nothing")
    stalled = stalled_tables(options.seed, options.jobs) if options.tables else 0
    return int(fired > MOST_ALLOWED * options.studies or stalled > 0)


if __name__ == "__main__":
    sys.exit(main())
