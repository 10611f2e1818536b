"""Games that boardgamers.space's own engine saved, which are kept beside the repository."""

import gzip
import json

import pytest
from support.records import outside

import pgsim
from pgsim.game.positions import Position
from pgsim.game.records.files import read_records
from pgsim.game.records.replay import replay
from pgsim.game.site.cities import match_cities
from pgsim.game.site.state import SiteMap
from pgsim.loading.catalogue import MAPS
from pgsim.loading.maps import load_map
from pgsim.loading.setup import setup_from_record


def sample(name):
    return pgsim.import_games(outside("site-games", f"{name}.json.gz"))[0]


def state_of(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def imported(state, folder):
    (folder / "game.json").write_text(json.dumps(state), encoding="utf-8")
    return pgsim.import_games(folder / "game.json")[0]


def test_the_human_game_is_the_reference_record():
    record = sample("finished-germany").record
    [(_, reference)] = read_records(outside("games", "human-germany.jsonl"))
    for key in ("map", "market", "deck", "reshuffled", "result"):
        assert record[key] == reference[key]
    assert [e.get("after") for e in record["rounds"]] == [e.get("after") for e in reference["rounds"]]


def test_the_games_with_faults_say_where():
    scrapped, dropped = sample("active-usa").stop, sample("dropped-player").stop
    assert (scrapped.round, "just bought" in scrapped.cause) == (6, True)
    assert (dropped.round, dropped.seat, "dropped" in dropped.cause) == (1, 2, True)
    assert "not one that France can have" in sample("bad-deal").refusal


def test_the_bots_games_come_whole_and_alike_without_the_lists_of_cards(tmp_path):
    files = sorted(outside("site-games").glob("bots-*"))
    assert files
    for game in pgsim.import_games(files):
        assert (game.stop, list(game.differences), list(game.notes)) == (None, [], []), game.file
        assert replay(game.record).result() == game.record["result"]
        state = {key: value for key, value in state_of(game.file).items() if not key.startswith("known")}
        assert imported(state, tmp_path).record == game.record, game.file


@pytest.mark.parametrize("name", ["bots-sealed-2", "bots-australia-recharged"])
def test_a_log_may_end_at_any_move(tmp_path, name):
    whole = state_of(outside("site-games", f"{name}.json.gz"))
    running = {"map": whole["map"], "options": whole["options"], "players": [{}] * len(whole["players"])}
    running["knownPowerPlantDeck"] = whole["knownPowerPlantDeck"] + whole["knownPowerPlantDeckStep3"]
    ends = [place for place, entry in enumerate(whole["log"]) if entry["type"] == "move"]
    for end in ends[::97]:
        game = imported(running | {"log": whole["log"][:end]}, tmp_path)
        assert not game.has_fault, game
        assert Position(game.record, setup_from_record(game.record), None, 1).readings()


@pytest.mark.parametrize("map", MAPS.names())
def test_all_of_the_sites_spellings_are_understood(map):
    spellings = json.loads(outside("site-games", "city-names.json").read_text(encoding="utf-8"))
    board = load_map(map, None).board
    theirs = {city: city for city in board.cities}
    theirs |= {right: wrong for wrong, right in spellings.items() if right in theirs}
    for regions in [*([region] for region in board.regions), board.regions]:
        ours = {theirs[city]: city for region in regions for city in board.regions[region]}
        links = [{"nodes": (theirs[a], theirs[b]), "cost": cost} for a, b, cost in board.links]
        links = [link for link in links if {*link["nodes"]} <= ours.keys()]
        site = SiteMap(name=map, cities=[{"name": name} for name in ours], connections=links)
        assert match_cities(site, board) == ours
