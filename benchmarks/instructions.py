"""Count the instructions of a game with valgrind, here and in another installation.

python benchmarks/instructions.py path/to/other/python

Each figure is the difference between a long run and a short one, so that starting Python does not count.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile

SHORT, LONG = 1000, 11_000


def instructions(python: str, strategy: str, games: int) -> int:
    """Those of one `pgsim bench`."""
    own = os.environ if python == sys.executable else {"PATH": os.environ["PATH"]}
    steady = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=out"]
    bench = [python, "-m", "pgsim", "bench", "--strategy", strategy, "--games", str(games)]
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run([*valgrind, *bench], cwd=folder, env={**own, **steady}, capture_output=True)
    run.check_returncode()
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", run.stderr.decode())[0].replace(",", ""))


def per_game(python: str, strategy: str) -> float:
    """Those of one game."""
    return (instructions(python, strategy, LONG) - instructions(python, strategy, SHORT)) / (LONG - SHORT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("other", help="the Python of the installation to compare with")
    other = parser.parse_args().other
    for strategy in ("robot", "balanced"):
        here, there = per_game(sys.executable, strategy), per_game(other, strategy)
        print(f"{strategy:10} {here:9,.0f} against {there:9,.0f}: {here / there - 1:+.1%}")
