"""A study keeps the networks of its learned players."""

import pytest
from support.networks import EXPERT, trained
from support.studies import assert_same_rows, pgsim_command, play, small

import pgsim
from pgsim.loading import strategy as loading
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import write_strategy
from pgsim.loading.text import write_text
from pgsim.model.diff import diff
from pgsim.study.running.carry_on import plan_to_carry_on
from pgsim.study.running.runner import run_study


def study(strategies, games=4):
    return small(games=games, game={"strategies": strategies})


def carry_on(asked, folder):
    return run_study(asked, plan_to_carry_on(asked, folder), folder, jobs=1)


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_strategy("mine.toml", trained(), "Trained")
    return tmp_path / "mine.toml"


LOUD = {"like": "mine.toml", "name": "loud", "noise": 3}


@pytest.mark.parametrize(
    "two",
    [
        ["mine.toml", "balanced"],
        ["mine", "balanced"],
        [{"like": "mine.toml", "noise": 3}, "balanced"],
        [LOUD, {"like": "mine.toml", "name": "quiet"}],
        ["bots/wrapper.toml", "balanced"],
        ["bots/bot.py:Bot", "balanced"],
    ],
)
def test_a_study_is_shown_and_extended_after_its_trained_file_is_gone(mine, tmp_path, capsys, two):
    write_text("bots/wrapper.toml", 'like = "../mine.toml"\nnoise = 2')
    write_text("bots/bot.py", 'import pgsim\nclass Bot(pgsim.Player):\n    base_strategy = "../mine.toml"')
    seats = [*two, "expert", "balanced"]
    expected = play(study(seats, 8), tmp_path / "whole")
    play(study(seats), tmp_path / "out")
    assert len(list(tmp_path.glob("out/networks/*"))) == 2
    mine.unlink()
    assert pgsim_command(capsys, "show", "out", "--cell", 1, "--game", 3)[0] == 0
    with pytest.warns(UserWarning, match="is gone"):
        assert_same_rows(carry_on(study(seats, 8), tmp_path / "out"), expected)


def test_a_seat_that_changed_is_refused_although_its_trained_file_is_gone(mine, tmp_path):
    play(study([LOUD]), tmp_path / "out")
    mine.unlink()
    quiet = {"like": "mine.toml", "name": "loud"}
    with pytest.warns(UserWarning, match="is gone"), pytest.raises(pgsim.InputError, match=r"loud\.noise"):
        carry_on(study([quiet]), tmp_path / "out")


def test_trained_files_of_one_name_are_told_apart_after_the_project_has_moved(tmp_path, monkeypatch):
    for shift, name in enumerate("ab", 1):
        write_strategy(tmp_path / "old" / name / "mine.toml", trained(shift), "Trained")
        write_text(tmp_path / "old" / name / f"{name}.toml", 'like = "mine.toml"')
    seats = ["a/a.toml", "b/b.toml", "balanced", "balanced"]
    monkeypatch.chdir(tmp_path / "old")
    expected = play(study(seats, 8), tmp_path / "whole")
    play(study(seats), tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir((tmp_path / "old").rename(tmp_path / "new"))
    for path in list(tmp_path.glob("new/*/mine.toml")):
        path.unlink()
    with pytest.warns(UserWarning, match="is gone"):
        assert_same_rows(carry_on(study(seats, 8), tmp_path / "out"), expected)


def test_a_study_keeps_its_expert_when_other_weights_are_shipped(tmp_path, capsys, monkeypatch):
    expected = play(study("expert", 8), tmp_path / "whole")
    play(study("expert"), tmp_path / "out")
    presets = loading._preset
    monkeypatch.setattr(
        loading, "_preset", lambda path, n: trained() if path.stem == "expert" else presets(path, n)
    )
    assert pgsim_command(capsys, "show", tmp_path / "out")[0] == 0
    with pytest.warns(UserWarning, match="ships other weights for expert"):
        assert_same_rows(carry_on(study("expert", 8), tmp_path / "out"), expected)
    play(study("expert"), tmp_path / "out", overwrite=True)
    assert [path.stem for path in tmp_path.glob("out/networks/*")] == [trained().network.digest]


def test_a_file_that_was_trained_again_makes_another_study(mine, tmp_path):
    play(study("mine.toml"), tmp_path / "out")
    write_strategy(mine, trained(2), "Trained again")
    with pytest.raises(pgsim.InputError, match=r"differed in strategies\.mine\.network"):
        carry_on(study("mine.toml"), tmp_path / "out")


def test_a_damaged_copy_costs_only_the_playing_and_is_mended_by_a_run(mine, tmp_path, capsys):
    stored = play(study(["mine.toml", "expert", "expert", "expert"]), tmp_path / "out")
    copy = tmp_path / "out" / "networks" / f"{trained().network.digest}.toml"
    copy.write_bytes(copy.read_bytes()[:50_000])
    assert_same_rows(pgsim.load("out")._stored, stored)
    status, _, error = pgsim_command(capsys, "show", "out")
    assert status == 2
    assert f"{copy.name} is damaged" in error
    carry_on(study(["mine.toml", "expert", "expert", "expert"]), tmp_path / "out")
    assert pgsim_command(capsys, "show", "out")[0] == 0


def test_a_differing_network_is_named_by_its_file(mine):
    one, other = (
        resolve_setup({"strategies": {"like": like, "name": "bot"}}) for like in ("expert", "mine.toml")
    )
    named = EXPERT.network.digest[:8], f"mine.toml ({trained().network.digest[:8]})"
    assert diff(one, other) == {"strategies.bot.network": named}
