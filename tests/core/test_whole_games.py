"""Small runs of the two benchmarks that judge whole games."""

import shlex
import subprocess
import sys

from support.records import ROOT, outside


def benchmark(name, *arguments):
    command = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    return ended.returncode, ended.stdout + ended.stderr


def test_an_independent_checker_passes_pgsims_games():
    checker = shlex.join([sys.executable, str(outside("referee", "check"))])
    assert benchmark("referee", checker, "--games=190", "--each=1") == (
        0,
        "190 of 190 games follow the rules\n",
    )


def test_games_finish_on_every_edition_board_and_player_count():
    status, output = benchmark("unfinished", "--games=100", "--jobs=1")
    assert (status, output.split(" tables")[0]) == (0, "710 of 710"), output
