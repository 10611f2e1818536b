"""A Python player that inherits from a learned one."""

import shlex

import pytest
from support.studies import pgsim_command

import pgsim
from pgsim.errors import InputError, PlayerError
from pgsim.game.player_checks import DECISIONS
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import resolve_strategy, write_strategy

PLAYERS = """\
import pgsim

class Pupil(pgsim.Player):
    base_strategy = "expert"

class Child(Pupil):
    def build(self, view):
        return ["Atlantis"] if view.round == 3 else super().build(view)

class Trained(pgsim.Player):
    base_strategy: str = "mine.toml"

class Computed(pgsim.Player):
    base_strategy = "EXPERT".lower()

class Misspelt(pgsim.Player):
    base_strategy = "expret"

class Circular(pgsim.Player):
    base_strategy = "players.py:Circular"
"""


def echo(base):
    """A class that overrides every decision, only to call `super()`."""

    def method(name):
        return lambda self, *arguments: getattr(pgsim.Player, name)(self, *arguments)

    return type("Echo", (pgsim.Player,), {"base_strategy": base} | {name: method(name) for name in DECISIONS})


@pytest.fixture
def players(tmp_path):
    (tmp_path / "players.py").write_text(PLAYERS)
    return tmp_path / "players.py"


@pytest.mark.parametrize(
    "game",
    [{}, {"players": 2}, {"map": "korea", "promos": "all"}, {"edition": "deluxe", "players": 5}],
    ids=str,
)
@pytest.mark.parametrize("base", ["expert", {"like": "expert", "noise": 3}], ids=["plain", "noisy"])
def test_super_plays_the_experts_very_games(game, base):
    own, echoed = (Simulator(resolve_setup(game | {"strategies": each})) for each in (base, echo(base)))
    assert signature(echoed.play(1, 0, 6, detail=6)) == signature(own.play(1, 0, 6, detail=6))


def test_a_base_is_named_in_the_class_or_in_a_table(players):
    expert, mine = resolve_strategy("expert", 4), resolve_strategy({"like": "expert", "noise": 2}, 4)
    write_strategy(players.with_name("mine.toml"), mine, "Mine")
    for spec, base in [
        (f"{players}:Child", expert),
        (f"{players}:Trained", mine),
        ({"python": f"{players}:Trained"}, mine),
        ({"like": "robot", "python": f"{players}:Child"}, resolve_strategy("robot", 4)),
    ]:
        found = resolve_strategy(spec, 4)
        assert (found.kind, found.parameters, found.network) == (base.kind, base.parameters, base.network)
        assert found.name == found.python.class_name


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("Computed", "Write it out in the class"),
        ("Misspelt", "Misspelt.base_strategy.*expert"),
        ("Circular", "circle"),
    ],
)
def test_a_base_that_cannot_be_read_is_refused(players, name, error):
    with pytest.raises(InputError, match=error):
        pgsim.play({"strategies": f"{players}:{name}"})


def test_the_command_in_an_error_plays_that_game_again(players, capsys):
    trained = players.with_name("mine.toml")
    write_strategy(trained, resolve_strategy({"like": "expert", "noise": 2}, 4), "Mine")
    setup = resolve_setup({"strategies": [f"{players}:Child", "expert", trained, "balanced"]})
    with pytest.raises(PlayerError) as raised:
        Simulator(setup).play(5, 6, 1)
    command = str(raised.value).partition("To play it again: ")[2]
    assert str(raised.value) in pgsim_command(capsys, *shlex.split(command)[1:])[2].replace("\n", " ")
