from threading import Event

import pytest

from pgsim import Player
from pgsim.game import lineups
from pgsim.game.lineups import play_lineups
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup


class Miser(Player):
    def bid_limit(self, view, plant):
        return 0


@pytest.mark.parametrize("first", ["builder", "robot", Miser])
def test_a_lineup_plays_each_deal_as_a_study_does_in_its_first_rotation(first, monkeypatch):
    monkeypatch.setattr(lineups, "games_a_slice", lambda _: 2)
    setup = resolve_setup({"players": 3, "strategies": [first, "balanced", "novice"]})
    rows = play_lineups(setup, [(setup.strategies, 4), (setup.strategies, 9)], seed=7, deals=5)
    usual = Simulator(setup).play(7, 4 * 3, 10 * 3).raw[1].reshape(10, 3, 3)[:, 0]
    assert rows.tobytes() == usual.tobytes()


def test_lineups_stop_when_told():
    setup, stop = resolve_setup({}), Event()
    stop.set()
    with pytest.raises(KeyboardInterrupt):
        play_lineups(setup, [(setup.strategies, 0)], seed=1, deals=5, stop=stop)
