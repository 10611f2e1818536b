"""Games of boardgamers.space, made from pgsim's own, are imported as they were played."""

import gzip
import json
from itertools import product

import pytest
from support.records import changed, places
from support.site_games import moves_of, played, site_game
from support.studies import pgsim_command

import pgsim
from pgsim.game.positions import Position, check_keys
from pgsim.game.records.files import read_records
from pgsim.game.records.replay import replay
from pgsim.game.site.sealed_bids import open_bids
from pgsim.loading.catalogue import MAPS
from pgsim.loading.setup import setup_from_record

DELUXE = ("europe", "north-america")


@pytest.fixture
def saved(tmp_path):
    def save(state, name="game.json"):
        (tmp_path / name).write_text(json.dumps(state), encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def imported(saved):
    return lambda state: pgsim.import_games(saved(state))[0]


def position(record):
    return Position(record, setup_from_record(record), None, 1).reach()[0]


def comparable(record):
    """Plants are fired together, in no order."""
    return [[*m[:2], sorted(m[2]), m[3]] if m[1] == "fire" else m for m in moves_of(record)]


def logged(state, name):
    """The places in the log of the moves with this name."""
    return [place for place, entry in enumerate(state["log"]) if entry.get("move", {}).get("name") == name]


def renamed(state, names):
    text = json.dumps(state, ensure_ascii=False)
    for old, new in names.items():
        text = text.replace(f'"{old}"', f'"{new}"')
    return json.loads(text)


@pytest.mark.parametrize(("number", "map"), list(enumerate(MAPS.names())))
def test_a_finished_game_on_any_map_comes_back_whole(imported, number, map):
    edition = "deluxe" if map in DELUXE else ("recharged", "original")[number % 2]
    record = played(map, edition, players=2 + number % 3)
    game = imported(site_game(record, lists=number % 4 < 2))
    assert (game.stop, list(game.differences), list(game.notes)) == (None, [], [])
    assert comparable(game.record) == comparable(record)
    assert (game.record["edition"], game.record["regions"]) == (edition, record["regions"])
    assert "board" not in game.record
    assert replay(game.record).result() == record["result"]


@pytest.mark.parametrize("lists", [True, False])
@pytest.mark.parametrize("map", ["middle-east", "uk-ireland", "china", "spain-portugal"])
def test_a_running_game_leads_to_its_position_with_the_cards_seen(imported, map, lists):
    record = played(map)
    total = len(moves_of(record))
    for moves in (0, total // 2, total * 5 // 6, total - 1):
        state = site_game(record, moves, lists)
        game = imported(state)
        assert (game.stop, list(game.differences)) == (None, [])
        assert comparable(game.record) == comparable(record)[:moves]
        market = [plant.number for plant in position(game.record).view(0).market]
        assert market == [plant["number"] for plant in state["actualMarket"]]


def test_a_turn_under_way_is_left_out(imported):
    state = site_game(played("germany"), 60)
    del state["log"][logged(state, "BuyResource")[0] + 1 :]
    game = imported(state)
    assert game.notes == ["The record stops before the turn that is under way."]
    assert not game.has_fault
    assert position(game.record).awaited.endswith("to buy")


def test_the_seats_may_fire_in_any_order(imported):
    record = played("germany")
    state = site_game(record)
    first = logged(state, "UsePowerPlant")[0]
    last = next(place for place in range(first, first + 20) if state["log"][place]["type"] == "event")
    state["log"][first:last] = sorted(state["log"][first:last], key=lambda entry: entry["move"]["name"])[::-1]
    assert comparable(imported(state).record) == comparable(record)


@pytest.mark.parametrize(
    ("limits", "bids"),
    [
        ({1: 20, 2: 0, 0: 0}, {1: 7}),
        ({1: 20, 2: 12, 0: 0}, {1: 12}),
        ({1: 9, 2: 0, 0: 12}, {1: 9, 0: 10}),
        ({1: 8, 2: 30, 0: 15}, {1: 8, 2: 15}),
        ({1: 8, 2: 15, 0: 15}, {1: 8, 2: 15}),
        ({1: 9, 2: 30, 0: 9}, {1: 9, 2: 10}),
        ({1: 9, 2: 8, 0: 30}, {1: 9, 0: 10}),
    ],
)
def test_sealed_bids_become_open_ones_with_the_same_winner_and_price(limits, bids):
    assert open_bids(limits, minimum=7) == bids


def test_a_sealed_auction_is_read_in_any_order(imported):
    state = site_game(played("germany", "original", 3), 0)
    state["options"]["fastBid"] = True
    moves = [(0, "ChoosePowerPlant", 4), (2, "Bid", 20), (0, "Bid", 6), (1, "Pass", True)]
    state["log"] += [{"type": "move", "player": p, "move": {"name": n, "data": d}} for p, n, d in moves]
    state["log"].append({"type": "event", "event": "Power Plant 13 drawn from the deck."})
    assert moves_of(imported(state).record) == [[0, "offer", 4, 6], [1, "pass"], [2, "bid", 7], [0, "pass"]]


def test_misspelt_and_renamed_cities_are_found(imported):
    record = played("germany", "original", 6)
    wrong = {
        "Düsseldorf": "Dusseldorf",
        "Kassel": "Cassel",
        "Fulda": "Vuld",
        "München": "Munich",
        "Trier": "X",
    }
    game = imported(renamed(site_game(record), wrong))
    assert "board" not in game.record
    assert comparable(game.record) == comparable(record)


@pytest.mark.parametrize("map", ["germany", "germany-recharged", "usa", "usa-recharged"])
def test_the_board_is_told_by_its_cities_and_links(imported, map):
    assert imported(site_game(played(map, players=5), 0)).record["map"] == map


@pytest.mark.parametrize("map", ["japan", "central-europe", "northern-europe", "south-africa", "bremen"])
def test_a_board_with_another_link_goes_into_the_record(imported, map):
    state = site_game(played(map, players=3), 0)
    link = state["map"]["connections"][0]
    link["cost"] = 0 if link["cost"] else 9
    game = imported(state)
    assert "{} to {}".format(*link["nodes"]) in game.notes[0]
    assert (*link["nodes"], link["cost"]) in position(game.record).view(0).board.links


@pytest.mark.parametrize("map", ["germany", "northern-europe", "central-europe", "japan"])
def test_a_random_board_goes_into_the_record(imported, map):
    record = played(map, players=3)
    state = site_game(record, 5 if map == "japan" else None)
    names = {city["name"]: f"Town {number}" for number, city in enumerate(state["map"]["cities"])}
    state = renamed(state, {old: new for old, new in names.items() if old != "Wien"})
    state["options"]["randomizeMap"] = True
    game = imported(state)
    assert (game.stop, list(game.differences), list(game.notes)) == (None, [], [])
    assert "Town 0" in setup_from_record(game.record).board.cities


def test_europe_is_played_with_the_base_plants_and_the_sites_tables(imported):
    state = site_game(played("europe", "deluxe"), 0)
    base = site_game(played("germany", market_size=9, plug_on_top=False), 0)
    state |= {key: base[key] for key in ("knownPowerPlantDeck", "actualMarket")}
    game = imported(state)
    view = position(game.record).view(0)
    assert (game.record["edition"], game.has_fault, len(view.market)) == ("recharged", False, 9)
    assert (view.fuel["garbage"], view.rules.prices["uranium"][-1]) == (18, 9)


def test_the_sites_own_figures_are_named_and_played_by(imported):
    game = imported(site_game(played("germany", end_cities=12, step2_cities=5)))
    assert "end_cities is 12 on the site and 17 in pgsim" in game.notes[0]
    assert replay(game.record).view(0).rules.step2_cities == 5


def test_figures_that_the_log_does_not_fit_are_named_and_left(imported):
    game = imported(site_game(played("germany")) | {"citiesToEndGame": 9})
    assert game.notes == ["end_cities is 9 on the site and 17 in pgsim. The log fits pgsim's figures better."]
    assert "result" in game.record


def test_an_earlier_deal_for_two_players_is_recognised(imported):
    game = imported(site_game(played("germany", players=2, removed_plugs=2, removed_sockets=6)))
    assert "earlier version" in game.notes[0]
    assert replay(game.record).result() == game.record["result"]


def test_other_final_money_is_named(imported):
    state = site_game(played("germany"))
    money = state["players"][1]["money"]
    game = imported(changed(state, ("players", 1, "money"), money + 1))
    assert game.differences == [f"seat 1's money: {money + 1} on the site, {money} in pgsim"]
    assert game.has_fault


@pytest.mark.parametrize(
    ("name", "path", "value", "cause"),
    [
        ("Build", ("move", "data", "price"), 99, "costs 99 on the site, but"),
        ("Build", ("move", "data", "name"), "Atlantis", "there is no city 'Atlantis'"),
        ("Build", ("move", "data"), None, "of the log is damaged"),
        ("Build", ("move", "name"), "Fly", "does not know, 'Fly'"),
        ("Build", ("player",), 5, "the log has Build by seat 5"),
        ("Bid", ("move", "data"), 999, "the bid is more than the player has"),
    ],
)
def test_a_fault_is_placed_and_all_before_it_is_kept(imported, name, path, value, cause):
    record = played("germany")
    state = site_game(record)
    game = imported(changed(state, ("log", logged(state, name)[12], *path), value))
    stop, match = game.stop, position(game.record)
    assert cause in stop.cause
    assert game.has_fault
    assert (stop.round, stop.seat) == (match.round, match.actor)
    assert record["rounds"][stop.round - 1]["moves"][stop.move - 1][:2] in (
        [stop.seat, verb] for verb in ("build", "bid", "offer")
    )


def test_a_market_that_departs_from_the_rules_stops_the_import(imported):
    state = site_game(played("germany"))
    draws = [
        place for place, entry in enumerate(state["log"]) if entry.get("event", "").endswith("m the deck.")
    ]
    del state["log"][draws[9]]
    assert "has entered the market on the site" in imported(state).stop.cause


def test_a_dropped_player_ends_the_record(imported):
    state = site_game(played("germany"))
    state["log"].insert(logged(state, "Build")[0], {"type": "event", "event": "Player 2 was dropped"})
    game = imported(state)
    assert (game.stop.round, game.stop.seat, game.has_fault) == (1, 2, False)
    assert position(game.record).awaited.endswith("to build or pass")


def test_names_are_kept_only_when_asked_for(saved):
    file = saved({"_id": "game", "data": site_game(played("germany"), 30)})
    assert "User" not in json.dumps(pgsim.import_games(file)[0].record)
    [game] = pgsim.import_games([file], names=True)
    assert game.record["names"] == ["User 0", "User 1", "User 2", "User 3"]
    check_keys(game.record)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>Log in</html>", "web page"),
        (b'{"log": [', "not valid JSON"),
        (b"{}\n{}", "one game"),
        (b'{"rounds": []}', "record already"),
        (b'{"data": {"factions": []}}', "not a game of Power Grid"),
        (b'{"log": [], "map": 1, "players": []}', "damaged (map"),
        (b"[" * 5000, "nested too deeply"),
        (gzip.compress(b"{}" * 100)[:-9], "cut short"),
        (gzip.compress((b" " * 999 + b"\n") * 6000, 1), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_game_is_refused(tmp_path, content, cause):
    (tmp_path / "game.json").write_bytes(content)
    [game] = pgsim.import_games(tmp_path / "game.json", tmp_path / "records.jsonl")
    assert cause in game.refusal
    assert not (tmp_path / "records.jsonl").exists()


def test_a_map_that_pgsim_lacks_is_refused(imported):
    state = changed(site_game(played("germany"), 0), ("map", "name"), "Manhattan")
    assert "does not have the map 'Manhattan'" in imported(state).refusal


def test_damage_anywhere_gives_a_usable_record_or_a_refusal(imported):
    state = site_game(played("korea", players=3), 25)
    kinds = {tuple(key for key in path if isinstance(key, str)): path for path, _ in places(state)}
    for number, (path, value) in enumerate(product(kinds.values(), (..., 99, []))):
        if number % 2:
            game = imported(changed(state, path, value))
            assert game.refusal or position(game.record).round <= 2, path


def test_the_command_writes_the_good_games_and_tells_of_the_others(saved, tmp_path, capsys):
    state, records = site_game(played("germany")), tmp_path / "records.jsonl.gz"
    good, faulty = saved(state), saved(changed(state, ("players", 0, "money"), 999), "faulty.json")
    assert pgsim_command(capsys, "import", good, "--records", records)[0] == 0
    assert pgsim_command(capsys, "import", good, faulty, "--records", records)[0] == 1
    status, printed, error = pgsim_command(capsys, "import", "absent.json", good, "--records", records)
    assert (status, error) == (2, "Error: absent.json: refused: no such file\n")
    assert "1 of 2 games imported" in printed
    assert len(list(read_records(records))) == 1


def test_a_saved_game_is_never_overwritten(saved):
    file = saved({})
    with pytest.raises(pgsim.InputError, match="another file"):
        pgsim.import_games(file, file)
