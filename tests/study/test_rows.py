"""The stored rows: what they hold, and that nothing but the study decides them."""

from dataclasses import replace

import joblib
import polars as pl
import pytest
from support.studies import PYTHON_PLAYER, assert_same_rows, play, small

from pgsim.game.simulator import Simulator
from pgsim.study.running import batches
from pgsim.study.store import result_store as store
from pgsim.study.store.parts import TABLES
from pgsim.study.store.result_store import ResultStore

MIXED = {"strategies": ["balanced", "robot", "robot", "robot"]}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return play(small(game=MIXED), tmp_path_factory.mktemp("rés [1] 100%"))


@pytest.mark.parametrize(("backend", "batch", "part"), [("threading", 7, 60), ("loky", 50, 120)])
def test_rows_do_not_depend_on_workers_batches_or_parts(stored, tmp_path, monkeypatch, backend, batch, part):
    monkeypatch.setattr(batches, "MAX_BATCH_GAMES", batch)
    monkeypatch.setattr(batches, "DETAILED_PART_GAMES", part)
    with joblib.parallel_config(backend=backend):
        assert_same_rows(play(small(game=MIXED), tmp_path, jobs=2), stored)


def test_a_cell_does_not_depend_on_the_other_cells(stored, tmp_path):
    alone = play(small(game=MIXED, compare={"discount_token": [True]}), tmp_path)
    assert (
        alone.scan("seats").drop("cell").collect().equals(stored.scan("seats", cell=1).drop("cell").collect())
    )


def test_the_seed_decides_the_deals_and_arms_share_them(stored, tmp_path):
    def deals(results, cell):
        return results.scan("games", cell).collect()["zone"].to_list()

    assert deals(stored, 0) == deals(stored, 1)
    assert deals(stored, 0) != deals(play(small(game=MIXED, seed=2), tmp_path), 0)


def test_rows_are_the_engines_with_names_for_codes(stored):
    setup = stored.cells[1].setup
    rows = Simulator(setup).play(1, 0, 120)
    games, seats = stored.scan("games", 1).collect(), stored.scan("seats", 1).collect()
    assert games["rounds"].to_list() == rows.games["rounds"].tolist()
    assert games["step3_round"].to_list() == [round or None for round in rows.games["step3_round"]]
    assert games["zone"].to_list() == [", ".join(setup.zones[zone]) for zone in rows.games["zone"]]
    assert seats["first_city"].to_list() == [setup.board.cities[city] for city in rows.seats["first_city"]]
    assert seats["final_plants"].to_list() == [[*plants[plants > 0]] for plants in rows.seats["final_plants"]]
    assert seats.filter(strategy="balanced")["seat"].to_list() == [0, 1, 2, 3] * 30
    assert seats["deal"].to_list() == [deal for deal in range(30) for _ in range(16)]


@pytest.mark.parametrize("table", TABLES)
def test_every_table_has_the_varied_keys_and_wide_integers(stored, table):
    rows = stored.scan(table).collect()
    assert rows.select("cell", "discount_token").unique().sort("cell").rows() == [(0, False), (1, True)]
    assert {kind for kind in rows.dtypes if kind.is_integer()} == {pl.Int64}
    assert rows["game"].max() == (119 if table in ("games", "seats") else 49)


def test_an_unfinished_game_has_no_winner(tmp_path):
    stored = play(small(game={"strategies": "robot", "round_limit": 2}), tmp_path)
    games = stored.scan("games").select("finished", "winner_powered", "step3_round").unique().collect()
    assert games.rows() == [(False, None, None)]
    assert stored.scan("seats").collect()["win"].null_count() == 2 * 120 * 4


def test_games_are_rounded_up_to_whole_deals(tmp_path):
    assert play(small(game=MIXED, games=10), tmp_path).games == 2 * 12


def test_without_detail_its_tables_are_empty_but_have_columns(stored, tmp_path):
    rounds = play(small(detail=0), tmp_path).scan("rounds").collect()
    assert (rounds.height, rounds.schema) == (0, stored.scan("rounds").collect_schema())


def test_editions_with_other_fuels_share_a_table(tmp_path):
    rounds = play(small(compare={"edition": ["recharged", "deluxe"]}), tmp_path).scan("rounds")
    priced = rounds.group_by("edition").agg(pl.col("price_gas", "price_garbage").count() > 0).sort("edition")
    assert priced.collect().rows() == [("deluxe", True, False), ("recharged", False, True)]


def test_chunks_hold_each_game_once_with_the_deals_side_by_side(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "CHUNK_GAMES", 100)
    monkeypatch.setattr(batches, "DETAILED_PART_GAMES", 60)
    stored = play(small(game={}, compare={"strategies": ["robot", MIXED["strategies"]]}), tmp_path)
    chunks = list(stored.chunks(0, ["game", "deal", "seats.game"]))
    for cell in 0, 1:
        own = [chunk[cell] for chunk in chunks if cell in chunk]
        games, seats = ([game for part in own for game in part[name]] for name in ("game", "seats.game"))
        assert games == list(range(120)) == seats[::4]
    assert [[part["deal"][0] for part in chunk.values()] for chunk in chunks[:3]] == [[0, 0], [20, 20], [40]]


def test_batches_shrink_to_fit_slow_games_which_are_saved_early(tmp_path, monkeypatch):
    sizes, real = [], batches.play_batch

    def slow(batch):
        sizes.append(len(batch.games))
        return replace(real(batch), seconds=0.1 * len(batch.games))

    monkeypatch.setattr(batches, "play_batch", slow)
    monkeypatch.setattr(batches, "MAX_BATCH_GAMES", 10)
    monkeypatch.setattr(batches, "MAX_UNSAVED_SECONDS", -1)
    stored = play(small(compare={}, games=16), tmp_path)
    assert sizes == [10, 2, 2, 2] == [part.stop - part.first for part in stored.parts[0]]


def test_a_python_player_runs_with_a_notice_and_loading_runs_nothing(tmp_path, capsys):
    ran = tmp_path / "ran"
    (tmp_path / "miser.py").write_text(f"{PYTHON_PLAYER}\nopen({str(ran)!r}, 'w').close()\n")
    study = small(games=8, game={"strategies": [f"{tmp_path}/miser.py:Miser", "robot", "robot", "robot"]})
    here = play(study, tmp_path / "here")
    assert f"runs the Python code in {tmp_path / 'miser.py'}" in capsys.readouterr().err
    assert_same_rows(play(study, tmp_path / "in processes", jobs=2), here)
    ran.unlink()
    (tmp_path / "miser.py").unlink()
    assert ResultStore(tmp_path / "here").scan("seats").filter(strategy="Miser").collect().height == 16
    assert not ran.exists()
