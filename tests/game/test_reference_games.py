"""Games that other people and other engines played."""

import json
import os
from random import Random

import pytest
from support.records import changed, outside, places
from support.studies import pgsim_command

from pgsim.errors import IllegalMove
from pgsim.game.records.replay import replay
from pgsim.loading.text import open_lines

FILES = ("human-germany.jsonl", "peer-engine.jsonl.gz", "switches.jsonl.gz", "variants.jsonl.gz")
LATER_FILES = ("boards.jsonl.gz", "variants.jsonl.gz", "switches.jsonl.gz")
SPOILED_EVERY = int(os.environ.get("PGSIM_SPOIL_EVERY", "8"))


def lines_of(path):
    return [line for _, line in open_lines(path) if line.strip()]


def test_they_all_replay(capsys):
    status, output, _ = pgsim_command(capsys, "replay", *(outside("games", name) for name in FILES))
    assert (status, output) == (0, "652 of 652 games follow the rules\n")


def test_those_of_the_later_maps_all_replay(capsys):
    status, output, _ = pgsim_command(
        capsys, "replay", *(outside("more-games", name) for name in LATER_FILES)
    )
    assert (status, output) == (0, "516 of 516 games follow the rules\n")


def test_those_with_house_rules_all_replay(capsys):
    path = outside("more-games", "house-rules.jsonl.gz")
    games = len(lines_of(path))
    assert games
    assert pgsim_command(capsys, "replay", path)[:2] == (0, f"{games} of {games} games follow the rules\n")


def illegal(move):
    """A move like this one that no position allows."""
    seat, verb, *rest = move
    match verb:
        case "offer" | "bid":
            return [seat, verb, *rest[:-1], 0]
        case "buy" | "fire" | "scrap":
            return [seat, verb, *rest[: verb != "buy"], {"uranium": 13}]
        case "build" | "trust":
            return [seat, verb, "Atlantis"]
    return [seat + 1, verb, *rest]


@pytest.mark.parametrize("name", FILES)
def test_a_spoiled_game_is_refused_at_the_place(name):
    random = Random(1)
    for record in map(json.loads, lines_of(outside("games", name))[::SPOILED_EVERY]):
        everything = list(places(record))
        path, move = random.choice([(p, item) for p, item in everything if p[2:-1] == ("moves",)])
        with pytest.raises(IllegalMove, match=rf"^round {path[1] + 1}, move {path[3] + 1} "):
            replay(changed(record, path, illegal(move)))
        figures = [(p, item) for p, item in everything if type(item) is int and {"after", "result"} & set(p)]
        path, figure = random.choice(figures)
        place = (
            f"the end: result.{path[1]}" if path[0] == "result" else f"round {path[1] + 1}: after.{path[3]}"
        )
        with pytest.raises(IllegalMove, match=f"^{place} is "):
            replay(changed(record, path, figure + 1))
