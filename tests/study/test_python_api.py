"""pgsim.run, pgsim.load and their Results."""

import subprocess
import sys

import polars as pl
import pytest
from support.studies import small

import pgsim
from pgsim import extras


@pytest.fixture(scope="module")
def results():
    return pgsim.run(small(), jobs=1)


def test_results_have_lazy_tables_and_eager_answers(results):
    assert {type(table) for table in (results.games, results.seats, results.auctions, results.rounds)} == {
        pl.LazyFrame
    }
    mean = results.games.group_by("discount_token").agg(pl.col("rounds").mean()).sort("discount_token")
    without, with_token = mean.collect()["rounds"]
    assert results.effects.filter(metric="rounds")["estimate"].item() == pytest.approx(with_token - without)
    assert results.cells.rows() == [(0, False), (1, True)]
    assert "240 games in 2 cells" in repr(results)


def test_load_gives_what_run_gave(results):
    assert pgsim.load(results.folder).effects.equals(results.effects)


def test_to_pandas(results):
    assert results.to_pandas("Games").shape == results.games.collect().shape


def test_a_missing_extra_is_named(results, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    with pytest.raises(pgsim.PgsimError, match=r"pgsim\[pandas\]"):
        results.to_pandas("games")
    with pytest.raises(pgsim.PgsimError, match=r"pgsim\[cluster\]"):
        pgsim.run(small(), scheduler="tcp://127.0.0.1:1")


def test_without_out_runs_neither_collide_nor_leave_files(tmp_path):
    script = """
import pgsim
study = pgsim.Study(games=10, game={"strategies": "robot"})
tables = [pgsim.run(study, seed=seed, games=seed).games for seed in (3, 4)]
print([table.collect().height for table in tables])
"""
    prelude = f"import tempfile; tempfile.tempdir = {str(tmp_path)!r}"
    ran = subprocess.run(
        [sys.executable, "-c", prelude + script], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout == "[3, 4]\n", ran.stderr
    assert not list(tmp_path.iterdir())


def test_every_export_exists_and_is_documented():
    assert all(getattr(pgsim, name).__doc__ for name in pgsim.__all__)
    assert not hasattr(pgsim, "rnu")
