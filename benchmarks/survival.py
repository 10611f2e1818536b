"""Check that a study survives being killed, and a full disk. Needs a POSIX system.

python benchmarks/survival.py                        # fifty kills, and a write that fails half-way
python benchmarks/survival.py --small-disk /mnt/tiny # the same, and a disk that really fills

Each broken run is resumed, and its rows must equal those of an unbroken run.
"""

import argparse
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pgsim
from pgsim.study.store.parts import TABLES, part_files

STUDY = """\
detail = 500
game.strategies = ["robot"]
compare.discount_token = [false, true]
across.players = [3, 4, 5, 6]
"""
LARGEST_DISK_TO_FILL = 10**9
FILE_SIZE_LIMIT = 150_000  # more than the manifest, and less than a part of the default size


def start(study: Path, out: Path, prepare: Callable[[], None] | None = None) -> subprocess.Popen[str]:
    """Start `pgsim run`, and return once it has taken its folder."""
    command = [sys.executable, "-m", "pgsim", "run", str(study), "--out", str(out)]
    run = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=prepare
    )
    wait_for(run, out)
    return run


def wait_for(run: subprocess.Popen[str], path: Path) -> None:
    """Wait until a run has made a file or folder, or has ended."""
    while run.poll() is None and not path.exists():
        time.sleep(0.001)


def resumes_whole(study: Path, out: Path, unbroken: pgsim.Results) -> bool:
    """Resume a broken run, and compare every row. No stray file may be left either."""
    with mock.patch.object(pgsim.Results, "report"):  # which would take longer than the games
        resumed = pgsim.run(study, out=out)
    same = all(resumed.table(name).collect().equals(unbroken.table(name).collect()) for name in TABLES)
    tidy = set(out.glob("*/*")) == set(part_files(out))
    shutil.rmtree(out)
    return same and tidy


def kill(study: Path, out: Path, after: float) -> str:
    """Kill a run some seconds after it has taken its folder."""
    run = start(study, out)
    with suppress(subprocess.TimeoutExpired):
        run.wait(after)
    run.kill()
    run.communicate()
    return f"{'killed' if run.returncode else 'ended'} by {after:.2f} s, with {len([*part_files(out)])} files"


def limit_files(study: Path, out: Path) -> str:
    """Run with a limit on file size, so that a write fails half-way."""
    run = start(study, out, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_SIZE_LIMIT,) * 2))
    return refusal(run)


def fill_disk(study: Path, out: Path) -> str:
    """Fill the disk once a run has stored something, and empty it again when the run has ended."""
    run = start(study, out)
    wait_for(run, out / "rounds")
    with tempfile.TemporaryFile(dir=out.parent, buffering=0) as ballast:
        with suppress(OSError):
            while True:
                ballast.write(os.urandom(2**20))
        return refusal(run)


def refusal(run: subprocess.Popen[str]) -> str:
    """The message with which a run gave up, as it must."""
    _, told = run.communicate()
    if run.returncode != 2 or "Traceback" in told:
        sys.exit(f"Expected a message and status 2, but got status {run.returncode}:\n{told}")
    return told.splitlines()[-1]


def main() -> None:
    """Break and resume runs. Exit with 1 if any differs from the unbroken one."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--games", type=int, default=4_000, help="in each of 8 cells")
    parser.add_argument(
        "--small-disk", type=Path, help="a folder on a disk of under 1 GB, which will be filled"
    )
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > LARGEST_DISK_TO_FILL:
        parser.error("--small-disk is too large to fill")
    with tempfile.TemporaryDirectory() as scratch:
        study, out = Path(scratch, "survival.toml"), Path(scratch, "out")
        study.write_text(f"games = {options.games}\n{STUDY}")
        pgsim.run(study, games=1)  # pays for the imports
        started = time.perf_counter()
        unbroken = pgsim.run(study)
        playing = time.perf_counter() - started
        moments = random.Random(1)
        verdicts = []

        def judge(folder: Path, what_happened: str) -> None:
            verdicts.append(resumes_whole(study, folder, unbroken))
            print("same rows:" if verdicts[-1] else "OTHER ROWS:", what_happened, flush=True)

        for _ in range(options.kills):
            judge(out, kill(study, out, after=moments.uniform(0, 1.2 * playing)))
        judge(out, limit_files(study, out))
        if options.small_disk:
            with tempfile.TemporaryDirectory(dir=options.small_disk) as small:
                judge(Path(small, "out"), fill_disk(study, Path(small, "out")))
    print(f"{sum(verdicts)} of {len(verdicts)} broken runs gave the rows of the unbroken run")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
