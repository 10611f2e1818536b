"""A game's story, in words and as a picture, and the commands that tell it."""

import json
import re

import pytest
from support.reviews import cut, recorded
from support.studies import PYTHON_PLAYER, pgsim_command, play, small

from pgsim.errors import IllegalMove, InputError
from pgsim.game.records.replay import follow, replay, start
from pgsim.game.simulator import PROMOS, Simulator
from pgsim.game.story import tell
from pgsim.loading.setup import resolve_setup
from pgsim.report.charts.picture import picture

TABLES = [
    {},
    {"edition": "original", "players": 5},
    {"edition": "megawatts", "players": 3},
    {"edition": "deluxe"},
    {"players": 2},
    {"map": "korea", "promos": ["flux", "espionage", *PROMOS]},
    {"map": "benelux", "players": 6, "culling": True},
]
# A counter of the engine's, and the words with which the story gives the same event.
REASONS = {
    "culling": "culled",
    "discount_unsold": "unsold under the discount token",
    "discount_undercut": "drawn below the discounted plant",
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words(story):
    return "\n".join(sentence for chapter in story.chapters for _, sentence in chapter.lines)


def total(pattern, text):
    return sum(map(int, re.findall(pattern, text)))


@pytest.mark.parametrize("settings", TABLES, ids=str)
def test_the_story_agrees_with_the_engines_own_accounts(settings):
    simulator = Simulator(resolve_setup(settings))
    for game in range(4):
        story, rows = tell(simulator.record(3, game)), simulator.play(3, game, 1)
        text = words(story)
        for seat in range(simulator.setup.players):
            spent = {name: column[seat] for name, column in rows.seats.items()}
            assert total(rf"Seat {seat} buys plant .*? for (\d+)", text) == spent["spent_plants"]
            assert total(rf"Seat {seat} buys \d.*? for (\d+)", text) == spent["spent_fuel"]
            assert (
                total(r"\((\d+)\)", "".join(re.findall(rf"Seat {seat} builds.*", text)))
                == spent["spent_cities"]
            )
            assert total(rf"Seat {seat} (?:buys the .*? for|pays) (\d+)", text) == spent["spent_promos"]
            assert total(rf"Seat {seat} powers .*? earns (\d+)", text) == spent["income"]
        for powered, income in re.findall(r"powers (\d+) of .*? earns (\d+)", text):
            assert simulator.setup.rules.payment[int(powered)] == int(income)
        departures = re.findall(r"Plants? ([^.]*?) leaves? the game: ([^.]*)\.", text)
        assert all(reason for _, reason in departures)
        for counter, reason in REASONS.items():
            told = sum(len(re.findall(r"\d+", cards)) for cards, why in departures if why.startswith(reason))
            assert rows.games[f"fired_{counter}"][0] == told, counter
        assert story.winners == [seat for seat, win in enumerate(rows.seats["win"]) if win > 0]


@pytest.mark.parametrize("settings", [{"players": 2}, TABLES[5]], ids=str)
def test_every_move_has_its_number_and_cash_and_prices_are_the_engines(settings):
    record = recorded(**settings)
    chapters, match = tell(record).chapters, start(record)
    for chapter, entry in zip(chapters, record["rounds"], strict=True):
        numbers = [number for moves in chapter.moves.values() for number in moves]
        assert sorted(numbers) == list(range(1, len(entry["moves"]) + 1))
    priced = set()
    for round, number, (seat, verb, *_) in follow(match, record):
        chapter, view = chapters[round - 1], match.view()
        line = next(chapter.lines[index][1] for index, moves in chapter.moves.items() if number in moves)
        if verb in ("buy", "build", "fire", "trust"):
            assert line.startswith(
                f"Seat {seat} {'put' if verb == 'trust' else verb.replace('fire', 'power')}s"
            )
        if number == 1:
            assert f"Seat {seat}: {view.me.money}," in dict(chapter.lines)["Cash"] + ","
        if verb == "buy" and round not in priced:
            priced.add(round)
            on_sale = next(text for topic, text in chapter.lines if topic == "Fuel")
            assert f"{view.fuel['oil']} oil from {view.fuel_price('oil')}," in on_sale
    assert len(priced) == len(chapters)


def test_a_typed_record_is_told_as_far_as_it_goes():
    record = recorded()
    for moves in range(len(record["rounds"][1]["moves"]) + 1):
        story = tell(cut(record, 2, moves))
        assert [n for told in story.chapters[1].moves.values() for n in told] == list(range(1, moves + 1))
        assert story.winners == []
    story = tell(cut(record, 1, 2) | {"names": ["Ann", "Bo", "Cleo", "Dev"]})
    assert story.title == "recharged on germany, 4 players"
    assert story.strategies == ["Ann", "Bo", "Cleo", "Dev"]
    assert story.chapters[0].lines[-1] == (
        "Auction",
        "Seat 0 leads the bidding for plant 3 (2 oil → 1), at 2.",
    )
    assert story.outcome == "The record stops in round 1. Seat 1 is to bid or pass."
    assert tell(cut(record, 1, 0) | {"rounds": []}).outcome.endswith("Seat 3 is to offer a plant or pass.")


def test_no_story_is_made_of_an_illegal_move_or_a_guessed_card():
    typed = cut(recorded(), 2, 5)
    with pytest.raises(InputError, match="draws a card that 'deck' does not list"):
        tell(typed | {"deck": typed["deck"][:2]})
    with pytest.raises(IllegalMove, match="round 1, move 1"):
        tell(typed | {"rounds": [{"moves": [[0, "build", "Essen"]]}]})


def test_play_prints_the_move_numbers_within_80_columns(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    _, told, _ = pgsim_command(capsys, "play")
    assert "  Auction   [1-9] Seat 0 buys plant 3" in told
    assert "[23] Seat 0 buys 2 oil for 6, and has 38 left." in told
    assert max(map(len, told.splitlines())) <= 80


def test_the_picture_plots_each_seats_course():
    simulator = Simulator(resolve_setup({"players": 2, "strategies": "robot"}))
    figure = picture(tell(simulator.record(1, 0)), simulator.setup.board)
    rounds = simulator.play(1, 0, 1, detail=1).rounds
    cash = next(ax for ax in figure.axes if ax.get_title("left") == "Cash")
    assert list(cash.lines[1].get_ydata()) == list(rounds["cash"][rounds["seat"] == 1])
    assert figure.legends[0].get_texts()[-1].get_text() == "The Trust"


def test_play_tells_and_draws_a_game(capsys, tmp_path):
    status, told, _ = pgsim_command(capsys, "play", "--players", 3, "--game", 5, "--picture", "new/game.svg")
    assert status == 0
    assert "3 players: game 5 of seed 1" in told
    assert re.search(r"Round 1, Step 1.*Auction.*Building.*The end.*powered\.", told, re.DOTALL)
    assert "Capacity" in (tmp_path / "new" / "game.svg").read_text()


def test_an_unfinished_game_has_no_winner(capsys):
    _, told, _ = pgsim_command(capsys, "play", "--rule", "round_limit=2")
    assert told.endswith("The game is stopped after round 2, unfinished.\n")


def test_play_writes_records_from_the_game_asked_for(capsys, tmp_path):
    assert pgsim_command(capsys, "play", "--games", 3, "--game", 7, "--records", "games.jsonl")[0] == 0
    records = [json.loads(line) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert [record["game"] for record in records] == [7, 8, 9]
    assert replay(records[2]).result() == records[2]["result"]


@pytest.mark.parametrize(
    "options", [["--picture", "game.txt"], ["--games", 2, "--picture", "game.png"], ["--game", -1]], ids=str
)
def test_play_refuses_bad_options_and_writes_nothing(capsys, tmp_path, options):
    assert pgsim_command(capsys, "play", "--records", "games.jsonl", *options)[0] == 2
    assert not list(tmp_path.iterdir())


def test_show_gives_the_stored_game_until_it_plays_otherwise(capsys, tmp_path):
    stored = play(small(games=20), tmp_path / "results")
    arguments = "show", stored.folder, "--cell", 1, "--game", 13
    assert pgsim_command(capsys, *arguments, "--records", "game.jsonl")[0] == 0
    record = json.loads((tmp_path / "game.jsonl").read_text())
    assert (
        record["result"]["money"] == stored.scan("seats").filter(cell=1, game=13).collect()["money"].to_list()
    )
    assert pgsim_command(capsys, *arguments)[1].startswith("Cell 1: discount_token = true")
    assert pgsim_command(capsys, "show", stored.folder, "--cell", 2)[0] == 2
    assert pgsim_command(capsys, "show", stored.folder, "--game", 20)[0] == 2


def test_show_refuses_a_game_that_now_ends_otherwise(capsys, tmp_path, monkeypatch):
    moody = PYTHON_PLAYER.replace("plant.number", "plant.number + int(__import__('os').environ['OVERBID'])")
    (tmp_path / "moody.py").write_text(moody)
    monkeypatch.setenv("OVERBID", "0")
    stored = play(small(games=2, compare={}, game={"strategies": "moody.py:Miser"}), tmp_path / "results")
    assert pgsim_command(capsys, "show", stored.folder)[0] == 0
    monkeypatch.setenv("OVERBID", "9")
    status, told, refusal = pgsim_command(capsys, "show", stored.folder, "--records", "game.jsonl")
    assert (status, told) == (1, "")
    assert "no longer ends as it is stored" in refusal
    assert not (tmp_path / "game.jsonl").exists()
