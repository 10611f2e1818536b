import pickle
from pathlib import Path

import pytest
from support.material import robots

from pgsim.errors import InputError
from pgsim.loading.catalogue import PRESETS
from pgsim.loading.stored import setup_from_description
from pgsim.loading.strategy import parameters, resolve_strategy, write_strategy
from pgsim.loading.user_classes import load_class
from pgsim.model.diff import diff

SAMPLES = Path(__file__).parent / "samples"
PLAYER = "from pathlib import Path\nPath(__file__).with_name('ran').touch()\nclass Miser:\n    limit = 5\n"


@pytest.mark.parametrize("name", PRESETS.names())
def test_every_preset_has_every_parameter_and_can_be_written_again(tmp_path, name):
    for players in range(2, 7):
        preset = resolve_strategy(name, players)
        assert list(preset.parameters) == ([] if preset.kind == "robot" else list(parameters()))
    write_strategy(tmp_path / "copy.toml", preset, 'A "copy"')
    assert resolve_strategy("copy.toml", 2, tmp_path).plays_like(preset)


def test_the_first_format_still_opens():
    for players, noise in ((4, 2), (3, 3)):
        strategy = resolve_strategy("strategy-format-1.toml", players, SAMPLES)
        assert strategy.parameters == resolve_strategy("balanced", players).parameters | {"noise": noise}


def test_a_table_in_place_is_named_for_what_it_changes():
    loud = resolve_strategy({"Noise": "2"}, 4)
    assert (loud.name, loud.parameters["noise"]) == ("balanced(noise=2)", 2)
    assert resolve_strategy({"like": loud, "name": "mine"}, 4).plays_like(loud)
    assert robots(strategies="Balanced", strategies__noise=2).strategies == (loud,) * 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\nnew_key = 1", "strategy format 2, and this pgsim reads up to 1"),
        ("", "the file is empty"),
        ("nosie = 1", "Did you mean 'noise'"),
        ("[parameters]\nbid_shadng = 1", "Did you mean 'bid_shading'"),
        ("noise = 1\n[parameters]\nnoise = 2", "given twice"),
        ("[players.6]\nnoise = 1e9", "players.6: noise must be a whole number"),
        ("[players.7]", "unknown player count"),
        ('like = "robot"\nnoise = 1', "the robot has no parameters"),
        ('kind = "serch"', "Did you mean 'search'"),
        ('like = "mine.toml"', "circle"),
    ],
)
def test_a_fault_in_a_strategy_names_its_file(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}") as refusal:
        resolve_strategy("mine.toml", 4, tmp_path)
    assert str(refusal.value).count("mine.toml") == 1


def test_only_unlike_play_rotates():
    assert robots(strategies=["robot", {"like": "robot", "name": "twin"}], players=2).rotations == 1
    assert robots(strategies=["robot", "robot", "balanced"], players=3).rotations == 3


def test_one_name_stands_for_one_way_to_play():
    quiet, loud = ({"name": "mine", "noise": noise} for noise in (1, 2))
    with pytest.raises(InputError, match="two unlike strategies are named 'mine'"):
        robots(strategies=[quiet, loud], players=2)
    assert diff(robots(strategies=quiet), robots(strategies=loud)) == {"strategies.mine.noise": (1, 2)}


def test_a_players_file_is_run_only_when_it_is_loaded(tmp_path):
    (tmp_path / "player.py").write_text(PLAYER)
    setup = robots(tmp_path, strategies="player.py:Miser")
    stored = setup_from_description(setup.describe())
    assert stored == setup
    assert not (tmp_path / "ran").exists()
    assert load_class(stored.strategies[0].python).limit == 5
    assert (tmp_path / "ran").exists()


def test_an_edited_player_is_never_mistaken_for_the_old_one(tmp_path):
    (tmp_path / "player.py").write_text(PLAYER)
    setup = robots(tmp_path, strategies="player.py:Miser")
    (tmp_path / "player.py").write_text(PLAYER.replace("5", "6"))
    assert robots(tmp_path, strategies="player.py:Miser") != setup
    assert load_class(pickle.loads(pickle.dumps(setup)).strategies[0].python).limit == 5
    with pytest.raises(InputError, match="has changed"):
        load_class(setup_from_description(setup.describe()).strategies[0].python)


def test_classes_from_python_are_told_apart_though_they_share_a_name():
    one, other = (type("Miser", (), {}) for _ in range(2))
    assert resolve_strategy(one, 4) == resolve_strategy(one, 4) != resolve_strategy(other, 4)


def test_a_written_strategy_finds_its_python_player_after_both_have_moved(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/player.py").write_text(PLAYER)
    strategy = resolve_strategy("old/player.py:Miser", 4, tmp_path)
    write_strategy(tmp_path / "old/tuned/mine.toml", strategy, "")
    (tmp_path / "old").rename(tmp_path / "new")
    assert resolve_strategy("new/tuned/mine.toml", 4, tmp_path).plays_like(strategy)
