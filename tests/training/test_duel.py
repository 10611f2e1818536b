import json

import numpy as np
import pytest
from support.studies import pgsim_command

from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.stats.sequential import running_interval


def duel(capsys, *arguments):
    status, out, _ = pgsim_command(capsys, "duel", *arguments, "--json")
    assert status == 0
    return json.loads(out)


def test_the_share_is_that_of_the_lone_strategy_over_every_rotation(capsys):
    answer = duel(capsys, "novice", "robot", "--players", 3, "--games", 599, "--seed", 4)
    setup = resolve_setup({"players": 3, "strategies": ["novice", "robot", "robot"]})
    seats = Simulator(setup).play(4, 0, 600).seats
    assert (answer["games"], answer["par"]) == (600, 1 / 3)
    assert answer["win_share"] == pytest.approx(seats["win"][seats["strategy"] == 0].mean())
    assert answer["low"] < answer["win_share"] < answer["high"]


def test_the_answer_does_not_depend_on_the_workers(capsys):
    one, two = (duel(capsys, "novice", "robot", "--games", 6000, "--jobs", jobs) for jobs in (1, 2))
    assert one == two


@pytest.mark.parametrize(
    ("a", "b", "verdict"), [("balanced", "robot", "stronger"), ("robot", "balanced", "weaker")]
)
def test_it_stops_at_the_first_look_when_the_answer_is_plain(capsys, a, b, verdict):
    answer = duel(capsys, a, b)
    assert (answer["verdict"], answer["games"]) == (verdict, 4000)


def test_it_stops_when_the_two_are_the_same(capsys, tmp_path):
    twin = tmp_path / "twin.toml"
    twin.write_text("noise_seed = 5\n")  # changes nothing without noise, but is seated in rotation
    for a, b in (("robot", "robot"), (twin, "balanced")):
        answer = duel(capsys, a, b)
        assert (answer["verdict"], answer["win_share"]) == ("even", 0.25)


def test_it_stops_when_one_side_always_wins(capsys, tmp_path):
    (tmp_path / "idle.py").write_text(
        "import pgsim\nclass Idle(pgsim.Player):\n    def build(self, view): return []\n"
    )
    answer = duel(capsys, f"{tmp_path / 'idle.py'}:Idle", "balanced", "--jobs", 1)
    assert (answer["verdict"], answer["win_share"], answer["low"]) == ("weaker", 0, 0)
    assert 0 < answer["high"] < 0.25


def test_unfinished_games_are_counted_and_won_by_nobody(capsys):
    answer = duel(capsys, "balanced", "robot", "--rule", "round_limit=3", "--games", 40)
    assert (answer["unfinished"], answer["win_share"]) == (40, 0)


def test_the_running_interval_covers_the_truth_at_every_look_together():
    random, looks = np.random.default_rng(1), (20, 50, 100, 300, 1000)
    missed = 0
    for _ in range(400):
        shares = random.binomial(4, 0.3, looks[-1]) / 4
        intervals = [running_interval(shares[:look]) for look in looks]
        missed += any(not low <= 0.3 <= high for low, high in intervals)
    assert missed <= 20
    assert intervals[-1][1] - intervals[-1][0] < 0.07


@pytest.mark.parametrize("games", [[], ["--games", 2000]])
@pytest.mark.parametrize("twin", ['like = "balanced"', "noise_seed = 5"])
def test_a_player_is_even_with_itself_though_games_are_unfinished(capsys, tmp_path, twin, games):
    (tmp_path / "twin.toml").write_text(twin)
    answer = duel(capsys, tmp_path / "twin.toml", "balanced", "--rule", "round_limit=9", "--jobs", 1, *games)
    assert 0 < answer["unfinished"] < answer["games"]
    assert answer["par"] == pytest.approx((1 - answer["unfinished"] / answer["games"]) / 4)
    assert (answer["verdict"], answer["win_share"]) == ("even", pytest.approx(answer["par"]))


def test_a_stronger_player_is_found_though_it_wins_less_than_an_equal_share(capsys):
    answer = duel(capsys, "balanced", "robot", "--rule", "round_limit=8", "--games", 2000, "--jobs", 1)
    assert answer["high"] < 0.25
    assert answer["verdict"] == "stronger"


def test_with_no_finished_game_it_stops_without_a_verdict(capsys):
    assert duel(capsys, "balanced", "robot", "--rule", "round_limit=2", "--jobs", 1)["verdict"] == "unclear"
