"""The second opinion: which games the experts play, and how they are stored."""

import json
import shutil
from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.studies import assert_same_rows, files, pgsim_command, play, small

import pgsim
from pgsim.errors import InputError
from pgsim.loading.strategy import resolve_strategy
from pgsim.notices import PgsimWarning
from pgsim.study import second_opinion
from pgsim.study.plan import plan
from pgsim.study.running import batches

TOKEN = {"discount_token": [False, True]}


def planned(games, asked=None, **keys):
    cells = plan(pgsim.Study(games=games, **keys))
    experts, each = second_opinion.plan_second_opinion(cells, games, asked, 1)
    return [cell.keys for cell in experts], each


@pytest.mark.parametrize(
    ("written", "read"), [(False, False), ("no", False), ("on", True), (1, 1), ("2k", 2000), (0, 0)]
)
def test_the_key_is_a_switch_or_a_number(written, read):
    assert repr(small(second_opinion=written).second_opinion) == repr(read)


@pytest.mark.parametrize("written", [-1, "often", 2.5, [300]])
def test_anything_else_is_refused(written):
    with pytest.raises(InputError, match="second_opinion"):
        small(second_opinion=written)


def test_it_comes_unasked_from_ten_thousand_games():
    assert planned(9_999, compare=TOKEN) == ([], 0)
    assert planned(10_000, compare=TOKEN) == ([{"discount_token": False}, {"discount_token": True}], 300)
    assert planned(10_000, False, compare=TOKEN) == ([], 0)
    assert planned(1_000, True, compare=TOKEN)[1] == 300


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"across": {"players": [3, 4]}},
        {"compare": {"strategies": ["balanced", "robot"]}},
        {"compare": {"strategies.noise": [0, 5]}},
        {"compare": TOKEN, "game": {"strategies": "expert"}},
        {"arms": [{"name": "a"}, {"name": "b", "strategies": "robot", "start_money": 60}]},
    ],
)
def test_but_only_where_rules_are_compared_by_other_players(keys):
    assert planned(10_000, **keys) == ([], 0)


def test_asking_for_one_that_can_check_nothing_earns_a_warning():
    with pytest.warns(PgsimWarning, match="No second opinion"):
        assert planned(100, 50, compare={"strategies": ["balanced", "robot"]}) == ([], 0)


def test_its_games_grow_with_the_study_within_half_the_cost_and_never_outnumber_it():
    balanced, expert = (resolve_strategy(name, 4).traits.seconds for name in ("balanced", "expert"))
    games = planned(1_000_000, compare=TOKEN)[1]
    assert 300 * expert < games * expert <= 0.5 * 1_000_000 * balanced
    assert planned(10_000, compare=TOKEN, game={"strategies": "search"})[1] == 10_000
    assert planned(40, 2000, compare=TOKEN)[1] == 40


def test_populations_and_compared_strategies_share_the_experts():
    two = [{"discount_token": False}, {"discount_token": True}]
    assert planned(10_000, compare=TOKEN, populations=["balanced", "robot"])[0] == two
    assert planned(10_000, compare=TOKEN | {"strategies": ["balanced", "robot"]})[0] == two


def test_of_very_many_cells_it_plays_whole_comparisons():
    money = {"start_money": list(range(30, 70))}
    keys, games = planned(10_000, compare=TOKEN, across=money)
    assert (len(keys), games) == (32, 300)
    assert [key["discount_token"] for key in keys] == [False, True] * 16
    assert len({key["start_money"] for key in keys}) == 16
    keys, _ = planned(10_000, compare=money)
    assert (len(keys), keys[0]) == (32, {"start_money": 30})
    assert len(planned(10_000, 5, compare=money)[0]) == 40


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return play(small(second_opinion=12), tmp_path_factory.mktemp("whole"))


@pytest.fixture
def folder(whole, tmp_path):
    return shutil.copytree(whole.folder, tmp_path / "copy")


def test_experts_play_the_same_deals_and_change_no_other_table(whole, tmp_path):
    assert_same_rows(whole, play(small(), tmp_path))
    with_it, without = pgsim.load(whole.folder), pgsim.load(tmp_path)
    assert_frame_equal(with_it.effects, without.effects)
    assert without.second_opinion.is_empty()
    assert without.second_opinion.schema == with_it.second_opinion.schema
    experts = pgsim.load(whole.folder / "second-opinion")
    assert experts.seats.collect()["strategy"].unique().to_list() == ["expert"]
    deals = ["discount_token", "deal", "seat", "start_order"]
    first = with_it.seats.filter(pl.col("deal") < 12)
    assert_frame_equal(experts.seats.select(deals), first.select(deals))
    figures = ["metric", "estimate", "low", "high"]
    own = experts.effects.filter(metric="rounds").select(figures)
    assert_frame_equal(with_it.second_opinion.filter(metric="rounds").select(figures), own)


def test_it_is_added_later_stopped_and_extended_to_the_same_rows(whole, tmp_path, monkeypatch):
    play(small(), tmp_path)
    play(small(second_opinion=5), tmp_path)

    def stopped(batch):
        if batch.cell == 1 and batch.games.start == 5:
            raise KeyboardInterrupt
        return play_batch(batch)

    play_batch = batches.play_batch
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batches, "play_batch", stopped)
        play(small(second_opinion=12), tmp_path)
    with pytest.warns(PgsimWarning, match="second opinion .* is incomplete. It has 17 of its 24 games"):
        assert pgsim.load(tmp_path).second_opinion.filter(metric="rounds")["games"].item() == 5
    assert_same_rows(play(small(second_opinion=12), tmp_path).second_opinion, whole.second_opinion)


@pytest.mark.parametrize("name", ["manifest.json", "games/cell001*", "seats/cell000*"])
def test_damage_is_named_and_mended(whole, folder, name):
    next((folder / "second-opinion").glob(name)).write_text("damaged")
    with pytest.warns(PgsimWarning, match="The second opinion in"):
        results = pgsim.load(folder)
    assert_frame_equal(results.effects, pgsim.load(whole.folder).effects)
    results.show()
    assert_same_rows(play(small(second_opinion=12), folder).second_opinion, whole.second_opinion)


def test_with_another_expert_it_is_kept_until_more_games_are_needed(whole, folder, monkeypatch, capsys):
    before, shipped = files(folder / "second-opinion" / "games"), resolve_strategy("expert", 4)
    later = replace(
        shipped, network=replace(shipped.network, weights=bytes(2) + shipped.network.weights[:-2])
    )
    monkeypatch.setattr(second_opinion, "resolve_strategy", lambda *_: later)
    assert play(small(games=180, second_opinion=12), folder).games == 360
    assert files(folder / "second-opinion" / "games") == before
    experts = play(small(games=180, second_opinion=13), folder).second_opinion
    assert "`expert` has changed" in capsys.readouterr().err
    assert experts.complete and experts.cells[0].setup.strategies[0].network == later.network


def test_another_study_never_gets_this_ones(folder):
    assert play(small(second_opinion=False), folder).second_opinion is None
    assert list(folder.glob("second-opinion/games/*"))
    play(small(seed=2), folder, overwrite=True)
    assert not list(folder.glob("second-opinion/*/*"))


@pytest.mark.usefixtures("blank_charts")
def test_the_commands_have_it(folder, tmp_path, capsys):
    answer = json.loads(pgsim_command(capsys, "report", folder, "--json")[1])
    assert answer["second_opinion"] == pgsim.load(folder).second_opinion.to_dicts() != []
    pgsim_command(capsys, "export", folder, "second_opinion", "--to", tmp_path / "experts.csv")
    assert (tmp_path / "experts.csv").read_text() == (folder / "second_opinion.csv").read_text()
    assert "expert" in pgsim_command(capsys, "show", folder / "second-opinion", "--cell", 1)[1]
