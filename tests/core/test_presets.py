"""The shipped players. The figures of docs/players.md come from many more games than these."""

import pytest

from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import parameters


def play(games, **settings):
    return Simulator(resolve_setup(settings)).play(1, 0, games)


def share(a, b, games=2400, players=4, **settings):
    return play(games, players=players, strategies=[a] + [b] * (players - 1), **settings).wins()[:, 0].mean()


def test_the_robot_is_the_fixed_baseline():
    rows = play(5000, strategies="robot")
    assert rows.games["rounds"].mean() == pytest.approx(10.55, abs=0.05)
    assert rows.games["winner_powered"].mean() == pytest.approx(16.28, abs=0.05)
    assert signature(rows) == "689cdc99bbc56993"


def test_balanced_beats_robots():
    assert share("balanced", "robot") > 0.8


@pytest.mark.parametrize("players", [2, 3, 5, 6])
@pytest.mark.parametrize("edition", ["original", "megawatts", "recharged", "deluxe"])
def test_balanced_beats_robots_at_every_table(edition, players):
    assert share("balanced", "robot", 300, players, edition=edition) > 1.5 / players


@pytest.mark.parametrize("preset", ["bargainer", "builder", "hoarder", "staller", "tycoon"])
def test_a_style_is_strong(preset):
    assert share(preset, "balanced") > 0.16


def test_the_novice_is_between_the_robot_and_balanced():
    assert share("novice", "balanced") < 0.2 < 0.3 < share("novice", "robot")


def test_search_beats_its_own_heuristic():
    assert share({"like": "search", "search_budget": 30}, "balanced", games=60) > 0.4


def test_four_balanced_play_a_plausible_game():
    games = play(2000).games
    assert 8.5 < games["rounds"].mean() < 11
    assert games["winner_powered"].mean() > 16.5
    assert 4 <= games["step2_round"].mean() <= 7
    assert 4 <= games["plants_sold"].mean() / 4 <= 7
    assert games["ender_won"].mean() > 0.85


@pytest.mark.parametrize(("idea", "games"), [("denial", 12000), ("contest_weight", 4000)])
def test_a_player_that_is_blind_to_an_idea_wins_less(idea, games):
    by_deal = play(games, strategies=[{idea: 0}] + ["balanced"] * 3).wins()[:, 0].reshape(-1, 4).mean(1)
    assert by_deal.mean() + 2 * by_deal.std() / len(by_deal) ** 0.5 < 0.25


@pytest.mark.parametrize("players", [3, 4, 6])
def test_a_player_that_expects_big_plants_from_a_clogged_market_wins_less(players):
    blind = {name: 0 for name, each in parameters().items() if each.group == "clogged market"}
    assert share(blind, "balanced", 1200, players, discount_token=False) < 0.8 / players
    with_token = (play(100, players=players, strategies=each) for each in (blind, "balanced"))
    assert len(set(map(signature, with_token))) == 1


def test_balanced_takes_the_discount():
    assert play(300).games["fired_discount_sold"].mean() > 2


def test_the_heuristic_builds_to_cull_when_it_values_that():
    def most_cities_in_rounds_2_to_5(worth):
        setup = resolve_setup({"edition": "original", "strategies": {"cull_worth": worth}})
        rounds = Simulator(setup).play(1, 0, 2000, detail=2000).rounds
        early = (rounds["round"] >= 2) & (rounds["round"] <= 5)
        return rounds["cities"][early].reshape(2000, 4, 4).max(2).mean(1)

    gain = most_cities_in_rounds_2_to_5(10) - most_cities_in_rounds_2_to_5(-6)
    assert gain.mean() > 4 * gain.std() / len(gain) ** 0.5
