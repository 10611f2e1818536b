"""A Python player that runs, but not as its author meant, is warned of."""

import json

import pytest
from support.studies import PYTHON_PLAYER, pgsim_command

import pgsim
from pgsim.game.player_checks import warn_of_misspelt_methods
from pgsim.loading.strategy import resolve_strategy
from pgsim.notices import collect_warnings
from pgsim.report.study import page

pytestmark = pytest.mark.filterwarnings("ignore::pgsim.notices.PgsimWarning")

MISSPELT = PYTHON_PLAYER.replace("bid_limit", "bidlimit")


@pytest.mark.parametrize(
    ("methods", "hint"),
    [
        (["bidlimit"], "bidlimit overrides no decision. Did you mean 'bid_limit'?"),
        (["build", "buyFuel"], "Did you mean 'buy_fuel'?"),
        (["build", "bid"], "Did you mean 'bid_limit'?"),
        (["fire", "biuld"], "Did you mean 'build'?"),
        (["think"], "overrides none of offer, bid_limit"),
        (["bid_limit", "bid_limits", "build_cost", "_offer", "worth"], None),
    ],
)
def test_a_method_that_only_looks_like_a_decision_is_named(methods, hint):
    player = type("Mine", (pgsim.Player,), {name: lambda *_: 0 for name in methods})
    with collect_warnings() as sentences:
        warn_of_misspelt_methods([resolve_strategy(player, 4)])
    assert hint in " ".join(sentences) if hint else sentences == []


def test_a_duel_warns_of_a_misspelt_method(tmp_path, capsys):
    (tmp_path / "p.py").write_text(MISSPELT)
    _, printed, _ = pgsim_command(
        capsys, "duel", f"{tmp_path}/p.py:Miser", "robot", "--games", 4, "--jobs", 1, "--json"
    )
    assert "Did you mean 'bid_limit'?" in json.loads(printed)["warnings"][0]


def test_a_runs_warnings_are_stored_with_its_results(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(page, "page", lambda *_: "")
    (tmp_path / "p.py").write_text(MISSPELT)
    (tmp_path / "s.toml").write_text('games = 2\ngame.strategies = "p.py:Miser"')
    out = tmp_path / "out"
    ran = json.loads(
        pgsim_command(capsys, "run", tmp_path / "s.toml", "--out", out, "--jobs", 1, "--json")[1]
    )
    reported = json.loads(pgsim_command(capsys, "report", out, "--json")[1])
    assert "Did you mean 'bid_limit'?" in ran["warnings"][0]
    assert ran["warnings"] == reported["warnings"] == pgsim.load(out).warnings


@pytest.mark.usefixtures("probes")
@pytest.mark.parametrize(
    ("extra", "repeatable"),
    [
        ("self.random.choice(sorted(set('abcdefg'))) > 'c'", True),
        ("self.random.choice(list(set('abcdefg'))) > 'c'", False),
        ("random.random() > 0.5", False),
        ("next(calls) < 20", False),
    ],
)
def test_a_player_that_is_not_repeatable_is_warned_of(tmp_path, capsys, extra, repeatable):
    prelude = "import itertools, random\ncalls = itertools.count()\n"
    (tmp_path / "p.py").write_text(prelude + PYTHON_PLAYER.replace("number", f"number + 9 * ({extra})"))
    status, _, told = pgsim_command(capsys, "play", "--strategy", f"{tmp_path}/p.py:Miser")
    assert status == 0
    assert ("Miser is not repeatable" not in told) == repeatable
