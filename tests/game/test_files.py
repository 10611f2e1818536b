"""Files of records, and `pgsim replay`."""

import gzip
import json
import re

import pytest
from support.records import SAMPLE, changed
from support.studies import pgsim_command

from pgsim.game.records.files import read_records, write_records

PASSED = (0, "2 of 2 games follow the rules\n", "")


@pytest.fixture
def records():
    return [record for _, record in read_records(SAMPLE)]


@pytest.fixture
def replay(tmp_path, capsys):
    def run(content):
        path = tmp_path / "games.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status, output, error = pgsim_command(capsys, "replay", path)
        return status, output.replace(str(path), path.name), error

    return run


def test_the_stored_sample_of_format_1_replays(capsys, records):
    assert [record["format"] for record in records] == [1, 1]
    assert pgsim_command(capsys, "replay", SAMPLE) == PASSED


@pytest.mark.parametrize("name", ["new folder/é.jsonl", "games.jsonl.gz"])
def test_what_is_written_is_read_back(name, records, tmp_path):
    write_records(tmp_path / name, records)
    assert list(read_records(tmp_path / name)) == list(enumerate(records, 1))
    assert (tmp_path / name).read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")


def test_a_write_that_fails_leaves_the_old_file(records, tmp_path):
    def interrupted():
        yield records[0]
        raise KeyboardInterrupt

    path = tmp_path / "games.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_records(path, interrupted())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "\n".join(json.dumps(json.loads(line), indent=1) for line in text.splitlines()),
        lambda text: json.dumps(list(map(json.loads, text.splitlines())), indent=1),
        lambda text: json.dumps(list(map(json.loads, text.splitlines()))),
        lambda text: gzip.compress(text.encode("utf-8-sig")),
        lambda text: "\n \n" + text.replace("\n", "\n\n"),
        str.rstrip,
        lambda text: f"```json\n{text}```\n",
        lambda text: re.sub(r"(?<=[\[,:])(\d+)(?=[\],}])", r'" \1"', text),
        lambda text: re.sub(r"(?<=[\[,:])(\d+)(?=[\],}])", r"\1.0", text),
        lambda text: re.sub(r'"[^"]*"', lambda name: name[0].upper().replace("-", " "), text),
        lambda text: re.sub(r'("winners":|"fire",)\[(\d+)\]', r"\1\2", text),
    ],
)
def test_files_as_people_save_them(saved, replay):
    assert replay(saved(SAMPLE.read_text(encoding="utf-8"))) == PASSED


def test_records_that_are_not_unicode_are_read_with_a_note(replay):
    status, output, note = replay(SAMPLE.read_text(encoding="utf-8").encode("cp1252"))
    assert (status, output) == PASSED[:2]
    assert note.count("\n") == 1
    assert "games.jsonl is not Unicode, and was read as Windows-1252" in note


def test_a_fault_is_named_by_line_game_round_and_move_and_the_other_games_still_count(records, replay):
    spoiled = changed(records[0], ("rounds", 1, "moves", 0), [9, "\ud800"])
    status, output, _ = replay("\n".join(["", *map(json.dumps, [records[1], spoiled, {"map": "usa"}])]))
    move, header, count = output.splitlines()
    assert move.startswith('games.jsonl:3: game 2, round 2, move 1 [9, "\\ud800"]: it is for seat')
    assert header == "games.jsonl:4: game 3, the record has no 'edition'"
    assert (status, count) == (1, "1 of 3 games follow the rules")


@pytest.mark.parametrize("bid", [4.5, "4.5", True, "four"])
def test_an_amount_is_never_guessed(bid, records, replay):
    status, output, _ = replay(json.dumps(changed(records[0], ("rounds", 0, "moves", 0, 3), bid)))
    assert (status, "is not a whole number" in output) == (1, True)


def test_only_the_first_faults_are_listed(replay):
    assert replay("{}\n" * 60)[1].splitlines()[50:] == ["... and 10 more", "0 of 60 games follow the rules"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no game in this file"),
        ('{"format": 2}', "line 1: this is record format 2, and this pgsim reads up to 1"),
        ('{"format": "new"}', "format must be a whole number"),
        ('{"edition": "recharged"', "line 1: not valid JSON"),
        ("[\n{},\n]", "line 3: not valid JSON"),
        ('{"deck": ' + "[" * 100_000, "nested too deeply"),
        ('{"players": ' + "9" * 5000, "number is too long"),
        (" " * 5_000_001, "longer than the limit"),
        (gzip.compress(b"{}" * 100)[:-12], "damaged or cut short"),
    ],
    ids=range(9),
)
def test_a_file_that_holds_no_records_is_a_mistake(content, cause, replay):
    status, output, error = replay(content)
    assert (status, output) == (2, "")
    assert "games.jsonl" in error
    assert cause in error


def test_a_move_nested_nearly_too_deeply_to_read_is_only_a_fault(records, replay):
    text = json.dumps(changed(records[0], ("rounds", 0, "moves", 0), "here"))
    for depth in range(100, 1000, 30):
        assert replay(text.replace('"here"', "[" * depth + "]" * depth))[0] in (1, 2)
