"""What the runner costs on top of the engine, and how a study grows. Needs a POSIX system.

python benchmarks/scale.py overhead                 # CPU of `pgsim run` against the bare engine's
python benchmarks/scale.py cores                    # playing on two cores against one
python benchmarks/scale.py sizes 1e6 1e7 1e8        # time, peak memory and disk, analysis included
python benchmarks/scale.py sizes 1e7 --own-metrics  # the same with a user's metric over each table

No run has a second opinion: the expert's games would hide the runner's own cost.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import pgsim

BARE_BATCH = 10_000
OWN_METRICS = """
[metrics]
blowout = "margin >= 3"
cash_gap = { table = "seats", value = "max(money) - min(money)" }
hoard = { table = "rounds", value = "avg(stock)" }
dearest = { table = "auctions", value = "max(price)" }
"""


@dataclass(frozen=True)
class Cost:
    """What one `pgsim run` took."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    bytes: int
    files: int


def run_command(study: str, games: int, scratch: Path | None, jobs: int | None = None) -> Cost:
    """Run a study, start to report, in a new process and an empty folder."""
    with tempfile.TemporaryDirectory(dir=scratch) as out:
        command = [sys.executable, "-m", "pgsim", "run", study, "--games", str(games), "--out", out]
        command += ["--second-opinion", "false"]
        command += ["--jobs", str(jobs)] if jobs else []
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"pgsim run ended with status {process.returncode}")
        sizes = [path.stat().st_size for path in Path(out).rglob("*") if path.is_file()]
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak, sum(sizes), len(sizes))


def bare_cpu_seconds(study: str, games: int) -> float:
    """The CPU that the engine alone needs for a study's games, with no detail and nothing kept."""
    from pgsim.game.simulator import Simulator
    from pgsim.study.plan import plan

    asked = pgsim.Study(study)
    simulators = [Simulator(cell.setup) for cell in plan(asked)]
    started = time.process_time()
    for simulator in simulators:
        for first in range(0, games, BARE_BATCH):
            simulator.play(asked.seed, first, min(BARE_BATCH, games - first))
    return time.process_time() - started


def overhead(options: argparse.Namespace) -> None:
    """Compare the CPU of the whole command with the engine's, in interleaved runs."""
    pairs = [
        (bare_cpu_seconds(options.study, options.games), run_command(options.study, options.games, None))
        for _ in range(options.repeats)
    ]
    print(f"bare engine  {median(bare for bare, _ in pairs):8.1f} CPU s")
    print(f"pgsim run    {median(cost.cpu_seconds for _, cost in pairs):8.1f} CPU s")
    print(f"             {median(cost.seconds for _, cost in pairs):8.1f} s on the clock")
    print(f"ratio        {median(cost.cpu_seconds / bare for bare, cost in pairs):8.2f}")
    print(f"beyond 1.15× {median(cost.cpu_seconds - 1.15 * bare for bare, cost in pairs):8.1f} CPU s")


def cores(options: argparse.Namespace) -> None:
    """Compare playing and storing, without the analysis, on one core and on two."""

    def seconds(jobs: int, games: int) -> float:
        started = time.perf_counter()
        pgsim.run(pgsim.Study(options.study, games=games, second_opinion=False), jobs=jobs)
        return time.perf_counter() - started

    seconds(1, 10)  # pays for the imports
    pairs = [(seconds(1, options.games), seconds(2, options.games)) for _ in range(options.repeats)]
    print(f"one core  {median(one for one, _ in pairs):8.1f} s")
    print(f"two cores {median(two for _, two in pairs):8.1f} s")
    print(f"speed-up  {median(one / two for one, two in pairs):8.2f}")


def sizes(options: argparse.Namespace) -> None:
    """Run a four-player study of two arms at each size, in interleaved runs."""
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "size.toml")
        text = f"game.strategies = {options.strategy!r}\ncompare.discount_token = [false, true]\n"
        study.write_text(text + OWN_METRICS * options.own_metrics)
        rounds = [
            [run_command(str(study), games // 2, options.scratch, options.jobs) for games in options.sizes]
            for _ in range(options.repeats)
        ]
    print(f"{'games':>13} {'seconds':>9} {'× first':>8} {'peak MB':>8} {'bytes a game':>13} {'files':>6}")
    for place, games in enumerate(options.sizes):
        costs = [each[place] for each in rounds]
        growth = median(each[place].seconds / each[0].seconds for each in rounds)
        print(
            f"{games:13,} {median(cost.seconds for cost in costs):9.1f} {growth:8.2f}"
            f" {max(cost.peak_megabytes for cost in costs):8.0f}"
            f" {costs[0].bytes / games:13.1f} {costs[0].files:6}"
        )


def count(text: str) -> int:
    """A number of games, such as 1e6."""
    return int(float(text))


def main() -> None:
    """Take the measurement that is asked for."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    for measure in overhead, cores, sizes:
        command = commands.add_parser(measure.__name__, help=measure.__doc__)
        command.set_defaults(measure=measure)
        command.add_argument("--repeats", type=int, default=7, help="runs to take the median of")
        if measure is sizes:
            command.add_argument("sizes", type=count, nargs="+", help="games in all")
            command.add_argument("--strategy", default="balanced")
            command.add_argument("--own-metrics", action="store_true", help="add one over each table")
            command.add_argument("--jobs", type=int, help="cores to play on")
            command.add_argument("--scratch", type=Path, help="a folder on a disk with room")
        else:
            command.add_argument("--study", default="discount-token")
            command.add_argument("--games", type=count, default=125_000, help="in each cell")
    options = parser.parse_args()
    options.measure(options)


if __name__ == "__main__":
    main()
