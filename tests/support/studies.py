"""Small studies, played without the cost of a report."""

from unittest import mock

import pytest
from polars.testing import assert_frame_equal

from pgsim.cli.main import main
from pgsim.study.plan import plan
from pgsim.study.running.runner import run_study
from pgsim.study.spec import Study
from pgsim.study.store.parts import TABLES

SMALL_FILE = """\
title = "Small"
games = 120
detail = 50

[game]
strategies = ["robot"]

[compare]
discount_token = [false, true]
"""

HOUSE_RULE_EXAMPLES = ("subsidy", "leader-tax", "carbon-tax", "fuel-shock", "wealth-tax")

PYTHON_PLAYER = """\
import pgsim

class Miser(pgsim.Player):
    def bid_limit(self, view, plant):
        return plant.number
"""

SUBSIDY = """\
import pgsim

class Subsidy(pgsim.HouseRule):
    amount: int = 5
    share: float = 0
    rounds: list[int] = [1, 2, 3]

    def after_round(self, table):
        if table.round in self.rounds:
            table.pay(table.order[-1], self.amount + int(100 * self.share))

class Idle(pgsim.HouseRule):
    def before_fuel(self, table):
        pass
"""


def small(**changes):
    """Two cells of robots, with `changes` to the study's keys."""
    keys = {"games": 120, "detail": 50, "game": {"strategies": "robot"}}
    return Study(**keys | {"compare": {"discount_token": [False, True]}} | changes)


def play(study, folder, *, jobs=1, **options):
    """Run a study into a folder, and return what is stored."""
    return run_study(study, plan(study), folder, jobs=jobs, **options)


def without_charts():
    """Inside, pages are written with empty pictures. Drawing is most of a small run's cost."""
    return mock.patch("pgsim.report.html._picture", lambda draw: "")


def assert_same_rows(stored, expected):
    assert stored.complete
    for table in TABLES:
        assert_frame_equal(stored.scan(table).collect(), expected.scan(table).collect())


def files(folder):
    """Every file's content, but for the lock."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".pgsim-lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def pgsim_command(capsys, *arguments):
    """Run the command line in this process: its exit status, standard output and standard error."""
    with pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    return ended.value.code, *capsys.readouterr()
