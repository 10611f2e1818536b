"""The experiments take learned players, and size their work for them."""

from threading import Event

import pytest
from polars.testing import assert_frame_equal

import pgsim
from pgsim.findings import ROUND_GAMES
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.parallel.budget import games_to_play, task_size
from pgsim.real_games import WHAT_IF_GAMES

SHORT = {"strategies": "expert", "players": 3, "end_cities": 8}


def table(*strategies):
    return resolve_setup({"strategies": list(strategies)})


def test_only_a_default_shrinks_and_only_for_learned_players():
    assert (
        games_to_play(ROUND_GAMES, table("balanced")) == games_to_play(ROUND_GAMES, table("search")) == 4000
    )
    assert games_to_play(ROUND_GAMES, table("expert", "robot", "robot", "robot")) == 300
    assert games_to_play(4000, table("expert")) == 4000
    assert games_to_play(WHAT_IF_GAMES, table("master")) < 100


def test_tasks_are_smaller_for_slower_players():
    sizes = [task_size(2500, table(name)) for name in ("balanced", "expert", "master")]
    assert sizes[0] == 2500
    assert sizes[0] > 10 * sizes[1] > 100 * sizes[2] > 0


def test_experts_look_for_a_stop_every_few_games():
    class SetAtSecondLook(Event):
        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks > 1

    with pytest.raises(KeyboardInterrupt):
        Simulator(resolve_setup(SHORT)).play(1, 0, 200, stop=SetAtSecondLook())


@pytest.mark.parametrize("experiment", [pgsim.value_cash, pgsim.value_order, pgsim.value_cities])
def test_experts_play_the_forks(experiment):
    experts, others = (experiment(SHORT | {"strategies": s}, games=1, jobs=1) for s in ("expert", "balanced"))
    assert experts.facts["strategies"] == ["expert"] * 3
    assert experts.table["estimate"].count()
    assert not experts.table.equals(others.table)


def test_what_if_gives_the_same_chances_with_any_number_of_workers():
    record = pgsim.play(SHORT).record
    one, two = (pgsim.what_if(record, round=4, strategies="expert", games=60, jobs=jobs) for jobs in (1, 2))
    assert_frame_equal(one.table, two.table)
    assert one.table.filter(alternative="as it stands")["estimate"].sum() == pytest.approx(1)
