"""What commands print, in any encoding and at any width, and the files that they are asked to write."""

import json
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from support.studies import SMALL_FILE, files, pgsim_command, play, small

import pgsim
from pgsim.disk import claimed
from pgsim.notices import PgsimWarning
from pgsim.report.document import Document, Paragraph, Passage, Table
from pgsim.report.terminal import show
from pgsim.study.plan import plan

TALKER = """\
import atexit, os, pgsim

print("loading")
atexit.register(print, "leaving")

class Talker(pgsim.Player):
    def bid_limit(self, view, plant):
        print("from Python")
        os.write(1, b"from C\\n")
        return plant.number
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bots():
    for drift, folder in enumerate(map(Path, ("old", "new"))):
        folder.mkdir()
        (folder / "bot.toml").write_text(f"price_drift = {drift}")
    return ["old/bot.toml", "new/bot.toml"]


@pytest.mark.parametrize(("encoding", "title"), [("cp1252", "Lódz"), ("ascii", "Lodz")])
@pytest.mark.usefixtures("blank_charts")
def test_what_an_encoding_lacks_is_spelled_without_it(encoding, title, tmp_path, capsys):
    play(small(title="Łódź", compare={"end_cities": [17, 10]}), tmp_path / "base")
    with Path("printed").open("w", encoding=encoding) as stream, redirect_stdout(stream):
        assert pgsim_command(capsys, "report", "base", "--all")[0] == 0
    printed = Path("printed").read_text(encoding)
    rounds = next(line for line in printed.splitlines() if line.lower().startswith("rounds"))
    assert printed.startswith(title)
    assert " -" in rounds
    assert "?" not in printed


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_player_that_prints_does_not_spoil_the_json(jobs):
    Path("talker.py").write_text(TALKER)
    words = f"-m pgsim duel talker.py:Talker robot --games 4 --jobs {jobs} --json".split()
    ran = subprocess.run([sys.executable, *words], capture_output=True, text=True)
    assert json.loads(ran.stdout)["games"] == 4
    assert {"loading", "leaving", "from Python", "from C"} <= set(ran.stderr.splitlines())


@pytest.mark.parametrize("width", [20, 40, 80])
def test_no_word_is_broken_in_a_file(width, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    words = ["Portlaoise", "Frankfurt-am-Main", "Charleville-Mézières", *(f"−12.34{n}" for n in range(8))]
    table = Table("Cities", ["City"] * len(words), [words], range(3, len(words)))
    show(Document(body=[table, Passage("", [" ".join(words)]), Paragraph(" ".join(words))]))
    printed = capsys.readouterr().out.split()
    assert [printed.count(word) for word in words] == [3] * len(words)


@pytest.mark.usefixtures("unrendered_charts")
def test_one_game_is_spoken_of_in_the_singular(capsys):
    Path("one.toml").write_text("games = 1")
    assert "Playing 1 game," in pgsim_command(capsys, "run", "one.toml", "--out", "one", "--jobs", 1)[2]
    assert "1 game in 1 cell," in repr(pgsim.load("one"))


def test_strategies_of_one_name_are_told_apart(bots, capsys):
    printed = pgsim_command(capsys, "duel", *bots, "--games", 8, "--jobs", 1)[1]
    assert printed.startswith("old/bot.toml wins")
    assert "a table of new/bot.toml" in printed
    (cell,) = plan(small(compare={}, game={"strategies": bots * 2}))
    assert [strategy.name for strategy in cell.setup.strategies] == bots * 2
    with pytest.warns(PgsimWarning, match="named 'bot' and count as one"):
        plan(small(game={}, populations={"bots": bots, "plain": "robot"}))


@pytest.mark.parametrize("place", ["file/", "folder"])
@pytest.mark.parametrize(
    "command",
    [
        "value cash --to X.csv",
        "value plants --picture X.png",
        "what-if game.jsonl --to X.csv",
        "balance balance-order --out X.toml",
        "balance balance-order --picture X.svg",
        "tune --out X.toml",
        "play --picture X.png",
        "play --records X.jsonl",
        "show results --records X.jsonl",
        "export results games --to X.csv",
    ],
)
def test_a_file_that_cannot_be_written_is_refused_before_any_game(command, place, capsys, tmp_path):
    *words, name = command.replace("X", f"{place}x").split()
    Path("file").touch()
    if place == "folder":
        Path(name).mkdir()
    status, printed, told = pgsim_command(capsys, *words, name)
    assert (status, printed) == (2, "")
    assert told.startswith(f"Error: Cannot write {Path(name)}")
    assert files(tmp_path) == {"file": b""}


def test_a_folder_that_cannot_be_made_is_refused_before_any_game(capsys):
    Path("study.toml").write_text(SMALL_FILE)
    status, _, told = pgsim_command(capsys, "run", "study.toml", "--out", "study.toml/out")
    assert status == 2
    assert told.startswith("Error: Cannot write")


@pytest.mark.parametrize("command", [["tune"], ["balance", "balance-order"]], ids=lambda words: words[0])
def test_a_second_search_for_one_file_is_refused(command, capsys, tmp_path):
    with claimed(tmp_path / "best.toml"):
        status, _, told = pgsim_command(capsys, *command, "--out", "best.toml")
    assert status == 2
    assert "Another run is writing best.toml" in told
    assert not files(tmp_path)
