"""A run that is told to end saves its games, says so, and leaves no process behind."""

import os
import signal
import subprocess
import sys

import pytest
from support.studies import PYTHON_PLAYER

from pgsim.parallel.signals import ending_as_ctrl_c
from pgsim.study.store.result_store import ResultStore

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# The signal is sent once some games have come back, and are not yet saved.
RUN = """\
import os, sys
from pgsim.cli.main import main
from pgsim.game import player_checks
from pgsim.study.running import batches

player_checks.PROBE_TIMEOUT = 0
batches.MIN_UNSAVED_SECONDS = batches.MAX_UNSAVED_SECONDS
take = batches.BatchRunner._take

def take_then_signal(filler, played):
    take(filler, played)
    if played.games.start == 0:
        getattr(os, sys.argv[2])(os.getpid(), int(sys.argv[1]))

batches.BatchRunner._take = take_then_signal
main(["run", "study.toml", "--out", "out", "--jobs", "2"])
"""


@pytest.mark.parametrize(
    ("name", "send"), [("SIGINT", "killpg"), ("SIGTERM", "kill"), ("SIGTERM", "killpg"), ("SIGHUP", "killpg")]
)
def test_a_run_with_python_players_stops_in_good_order(name, send, tmp_path):
    (tmp_path / "miser.py").write_text(PYTHON_PLAYER)
    (tmp_path / "study.toml").write_text('games = 100_000\ngame.strategies = "miser.py:Miser"')
    # This returns only when every process that shares the pipes, so every worker, has ended.
    ran = subprocess.run(
        [sys.executable, "-c", RUN, str(getattr(signal, name).value), send],
        start_new_session=True,
        capture_output=True,
        text=True,
        cwd=tmp_path,
        timeout=200,
    )
    assert ran.returncode == 130
    assert ran.stderr.splitlines()[-1].startswith("Stopped. What was played is in out")
    assert ResultStore(tmp_path / "out").games > 0


def test_a_second_signal_does_not_cut_the_saving_short():
    with ending_as_ctrl_c():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGTERM)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_nohup_is_respected():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with ending_as_ctrl_c():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, before)
