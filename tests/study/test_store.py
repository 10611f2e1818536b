"""A folder of results loses nothing, mixes nothing and harms nothing."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import SoftFileLock
from support.studies import assert_same_rows, files, play, small

import pgsim
from pgsim.study.running import batches
from pgsim.study.store import folder
from pgsim.study.store.result_store import ResultStore


@pytest.fixture(scope="module", autouse=True)
def small_parts():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "PART_GAMES", 60)
        patch.setattr(batches, "DETAILED_PART_GAMES", 60)
        patch.setattr(batches, "MAX_BATCH_GAMES", 20)
        yield


@pytest.fixture(scope="module")
def unbroken(small_parts, tmp_path_factory):
    return play(small(), tmp_path_factory.mktemp("unbroken"))


@pytest.fixture
def out(unbroken, tmp_path):
    return shutil.copytree(unbroken.folder, tmp_path / "out")


def fail_once(monkeypatch, owner, name, call, error):
    """Make the given call of a function raise."""
    real, calls = getattr(owner, name), []

    def failing(*arguments):
        calls.append(None)
        if len(calls) == call:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


def edit_manifest(out, **changes):
    path = out / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_finished_study_is_not_played_again(unbroken, out, monkeypatch):
    monkeypatch.setattr(batches.BatchRunner, "play", None)
    assert_same_rows(play(small(), out), unbroken)


def test_more_games_extend_a_study_and_leave_its_parts_alone(unbroken, tmp_path):
    play(small(games=35), tmp_path)
    parts = {name: content for name, content in files(tmp_path).items() if name.endswith(".parquet")}
    assert_same_rows(play(small(), tmp_path), unbroken)
    assert parts.items() <= files(tmp_path).items()


def test_fewer_games_take_nothing_away(unbroken, out, capsys):
    assert_same_rows(play(small(games=10), out), unbroken)
    assert "already holds 120 games a cell" in capsys.readouterr().err


def test_ctrl_c_keeps_what_was_played_and_only_common_deals_are_compared(unbroken, tmp_path, monkeypatch):
    fail_once(monkeypatch, batches, "play_batch", 6, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        play(small(), tmp_path)
    with pytest.warns(UserWarning, match="incomplete. It has 100 of its 240 games"):
        results = pgsim.load(tmp_path)
    assert not results.complete
    assert results.games.collect().height == 100
    assert results.estimates.filter(metric="rounds")["games"].to_list() == [40, 40]
    assert_same_rows(play(small(), tmp_path), unbroken)


def test_a_study_stopped_before_any_game_can_be_opened_or_replaced(unbroken, tmp_path, monkeypatch):
    fail_once(monkeypatch, batches, "play_batch", 1, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        play(small(seed=5), tmp_path)
    assert ResultStore(tmp_path).scan("seats").collect_schema() == unbroken.scan("seats").collect_schema()
    assert_same_rows(play(small(), tmp_path), unbroken)


@pytest.mark.parametrize("write", range(1, 12))
def test_a_disk_that_fills_at_any_write_loses_nothing(unbroken, tmp_path, monkeypatch, write):
    fail_once(monkeypatch, Path, "write_bytes", write, OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(pgsim.PgsimError, match="the disk is full"):
        play(small(), tmp_path)
    assert_same_rows(play(small(), tmp_path), unbroken)
    assert files(tmp_path).keys() == files(unbroken.folder).keys()


def test_a_study_too_large_for_the_disk_is_refused_first(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "free_space", lambda _: 10**6)
    with pytest.raises(pgsim.PgsimError, match=r"need about 12\.4 MB.* has 1\.0 MB free"):
        play(small(games=100_000), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_extension_too_large_for_the_disk_leaves_the_study_complete(out, monkeypatch):
    monkeypatch.setattr(folder, "free_space", lambda _: 10**6)
    with pytest.raises(pgsim.PgsimError, match="Make room"):
        play(small(games=100_000), out)
    assert ResultStore(out).complete


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("table", ["games", "seats", "rounds"])
@pytest.mark.parametrize("harm", [Path.unlink, flip_a_bit, lambda path: path.write_bytes(b"")])
def test_a_damaged_part_is_named_left_out_and_played_again(unbroken, out, capsys, table, harm):
    path = min((out / table).glob("cell001*"))
    harm(path)
    damaged = ResultStore(out)
    assert f"{table}/{path.name} is" in damaged.missing
    assert damaged.deals(0) == [range(0 if table == "rounds" else 60, 120)]
    assert_same_rows(play(small(), out), unbroken)
    assert path.name in capsys.readouterr().err


@pytest.mark.parametrize("harm", [lambda text: text[:-30], lambda text: text * 2, lambda text: "\0" * 99])
def test_a_damaged_ledger_loses_and_doubles_nothing(unbroken, out, harm):
    ledger = out / "parts.jsonl"
    ledger.write_text(harm(ledger.read_text()))
    assert_same_rows(play(small(), out), unbroken)


@pytest.mark.parametrize("also_lost", [[], ["games"], ["seats", "rounds"]])
def test_a_lost_ledger_is_rebuilt_from_the_files(unbroken, out, also_lost):
    (out / "parts.jsonl").unlink()
    for table in also_lost:
        shutil.rmtree(out / table)
    with pytest.warns(UserWarning) as caught:
        assert pgsim.load(out).auctions.collect().equals(unbroken.scan("auctions").collect())
    assert "parts.jsonl does not list 4 files" in str(caught[0].message)
    stored = play(small(games=10), out)
    assert_same_rows(stored, unbroken)
    assert stored.folder_warnings == ResultStore(out).folder_warnings == []


def test_an_unlisted_file_that_is_cut_short_is_not_trusted(unbroken, out):
    (out / "parts.jsonl").unlink()
    path = min(out.glob("seats/*"))
    path.write_bytes(path.read_bytes()[:-20])
    assert ResultStore(out).faults == [f"seats/{path.name} is damaged"]
    assert_same_rows(play(small(), out), unbroken)


def test_mending_that_is_interrupted_costs_no_intact_file(unbroken, out, monkeypatch):
    shutil.rmtree(out / "auctions")
    fail_once(monkeypatch, batches, "play_batch", 2, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        play(small(), out)
    assert ResultStore(out).scan("seats").collect().equals(unbroken.scan("seats").collect())
    assert_same_rows(play(small(), out), unbroken)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"detail": 10}, "detail was 50"),
        ({"compare": {"culling": [False, True]}}, "other keys"),
        ({"game": {"strategies": "robot", "start_money": 51}}, "cell 0 differed in start_money"),
    ],
)
def test_another_study_is_neither_mixed_in_nor_overwrites(out, changes, cause):
    before = files(out)
    with pytest.raises(pgsim.InputError, match=f"{cause}.*--overwrite"):
        play(small(**changes), out)
    assert files(out) == before


def test_an_edited_strategy_file_is_another_study(tmp_path):
    strategy = tmp_path / "mine.toml"
    study = small(games=4, game={"strategies": str(strategy)})
    strategy.write_text("noise = 1")
    play(study, tmp_path / "out")
    strategy.write_text("noise = 2")
    with pytest.raises(pgsim.InputError, match=r"strategies\.mine\.noise"):
        play(study, tmp_path / "out")


def test_a_new_title_is_the_same_study(out):
    assert play(small(title="Better", smallest_effects={"rounds": 1}), out).study.title == "Better"


def test_overwriting_replaces_the_results_and_nothing_else(out, tmp_path):
    for name in "notes.txt", "games/mine.parquet", "report.html":
        (out / name).write_text("x")
    other = small(games=10, seed=2)
    fresh = play(other, tmp_path / "fresh")
    assert_same_rows(play(other, out, overwrite=True), fresh)
    assert files(out).keys() - files(fresh.folder).keys() == {"notes.txt", "games/mine.parquet"}


def test_overwriting_the_same_study_carries_on_with_the_games_asked_for(out, tmp_path, monkeypatch):
    fewer = play(small(games=70), tmp_path / "fewer")
    monkeypatch.setattr(batches.BatchRunner, "play", None)
    assert_same_rows(play(small(games=70), out, overwrite=True), fewer)


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json", "parts.jsonl"])
def test_a_folder_that_pgsim_did_not_make_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text('{"format": 1}')
    with pytest.raises(pgsim.InputError, match="pgsim did not make it"):
        play(small(), tmp_path, overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    "harm",
    [
        lambda out: (out / "manifest.json").unlink(),
        lambda out: (out / "manifest.json").write_text('{"format": 1, "stu'),
        lambda out: edit_manifest(out, study=None),
        lambda out: (out / "manifest.json").write_text(
            (out / "manifest.json").read_text().replace("board", "b")
        ),
    ],
)
def test_a_damaged_manifest_is_written_anew_by_its_own_study_alone(unbroken, out, harm):
    harm(out)
    before = files(out)
    with pytest.raises(pgsim.InputError, match=r"manifest\.json"):
        pgsim.load(out)
    for other in small(seed=2), small(detail=40), small(detail=55), small(detail=70), small(compare={}):
        with pytest.raises(pgsim.InputError, match=r"manifest\.json"):
            play(other, out)
    assert files(out) == before
    assert_same_rows(play(small(games=10), out), unbroken)


def test_overwriting_needs_no_manifest(out):
    (out / "manifest.json").unlink()
    assert play(small(seed=2, games=10), out, overwrite=True).games == 20


def test_a_newer_format_is_refused_by_name(out):
    edit_manifest(out, format=2, pgsim_version="9.0", cells="elsewhere")
    for attempt in lambda: pgsim.load(out), lambda: play(small(), out, overwrite=True):
        with pytest.raises(pgsim.InputError, match=r"results format 2, from pgsim 9\.0"):
            attempt()


def test_two_runs_do_not_share_a_folder(out):
    with folder.locked(out), pytest.raises(pgsim.PgsimError, match="Another run is writing"):
        play(small(games=500), out)
    assert ResultStore(out).games == 240


def test_a_lock_left_by_another_host_without_flock_is_named(out, monkeypatch):
    monkeypatch.setattr("filelock.FileLock", SoftFileLock)
    (out / folder.LOCK).write_text("4242\nanother-host\n")
    with pytest.raises(pgsim.PgsimError, match="delete") as refusal:
        play(small(), out)
    Path(str(refusal.value).partition("delete ")[2].removesuffix(".")).unlink()
    assert play(small(), out).complete


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(("sign", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_killed_command_carries_on_to_the_same_rows(tmp_path, monkeypatch, sign, status):
    monkeypatch.setattr(batches, "MAX_BATCH_GAMES", 30_000)
    monkeypatch.setattr(batches, "PART_GAMES", 30_000)
    study, out = tmp_path / "study.toml", tmp_path / "out"
    study.write_text('detail = 50\ngame = {strategies = "robot", players = 3}')
    command = [sys.executable, "-m", "pgsim", "run", study, "--games", "1e6", "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not (out / "rounds").exists():
            time.sleep(0.005)
        run.send_signal(getattr(signal, sign))
        assert "Traceback" not in run.stderr.read()
    assert run.returncode == status
    resumed = play(pgsim.Study(study, games=31_000), out)
    assert_same_rows(resumed, play(pgsim.Study(study, games=resumed.study.games), tmp_path / "unbroken"))
