"""What a house rule in Python costs: four `balanced` with one, beside none, in interleaved runs.

python -m benchmarks.house_rules --runs 7 --games 2000

The rules are those of the shipped examples. Exits with 1 if any plays fewer than 3,000 games a CPU-second.
"""

import argparse
import sys
import time
from statistics import median

from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.study.shipped import shipped_studies

SLOWEST = 3000  # games a CPU-second
RULES = {
    "none": [],
    "Subsidy": ["subsidy.py:Subsidy"],
    "LeaderTax": ["leader_tax.py:LeaderTax"],
    "CarbonTax": ["carbon_tax.py:CarbonTax"],
    "FuelShock": ["fuel_shock.py:FuelShock"],
    "WealthTax": ["wealth_tax.py:WealthTax"],
}


def games_a_second(simulator: Simulator, seed: int, games: int) -> float:
    started = time.thread_time()
    simulator.play(seed, 0, games)
    return games / (time.thread_time() - started)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--games", type=int, default=2000)
    options = parser.parse_args()
    folder = shipped_studies()["subsidy"].parent
    tables = {name: Simulator(resolve_setup({"house_rules": rules}, folder)) for name, rules in RULES.items()}
    speeds: dict[str, list[float]] = {name: [] for name in tables}
    for run in range(options.runs):
        for name, simulator in tables.items():
            speeds[name].append(games_a_second(simulator, run, options.games))
    for name, measured in speeds.items():
        ratios = [own / plain for own, plain in zip(measured, speeds["none"], strict=True)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{name:9} {median(measured):7,.0f} games a CPU-second, ratio {median(ratios):.2f} ({spread})")
    return int(min(map(median, speeds.values())) < SLOWEST)


if __name__ == "__main__":
    sys.exit(main())
