"""Building, and the end of the game."""

import pytest
from support.scenes import Scene

from pgsim.errors import InputError


def ruhr(**settings):
    """Seat 0 is in Essen and Münster, and seat 1 in Düsseldorf and Köln."""
    scene = Scene(**settings)
    assert scene.build(0, "Essen", "Münster") == 10 + 16
    assert scene.build(1, "Düsseldorf", "Köln") == 10 + 14
    return scene.next_round()


def test_costs_in_step_1():
    scene = ruhr()
    costs = scene.until("build", 0).view.house_costs()
    assert [costs[city] for city in ("Duisburg", "Dortmund", "Aachen")] == [10, 12, 21]
    scene.refuses("build", "Köln", why="no space")
    scene.refuses("build", "Essen", why="already")
    assert scene.build(1, "Duisburg") == 12


def test_costs_in_step_2():
    scene = ruhr(step2_cities=2).until("build", 0)
    assert scene.view.house_costs()["Köln"] == 21
    assert scene.build(0, "Düsseldorf") == 17
    assert scene.build(0, "Köln") == 36 - 17


def test_building_goes_in_reverse_order_and_nobody_has_to():
    scene = Scene(players=3).until("build")
    assert scene.view.order == (2, 1, 0)
    for seat in range(3):
        assert scene.turn == (seat, "build")
        scene.move("pass")
    assert scene.turn == (2, "fire")


def test_a_first_house_needs_an_empty_city_in_every_step():
    scene = Scene(step2_cities=1)
    scene.build(0, "Essen")
    assert scene.next_round().until("build", 1).view.step == 2
    scene.refuses("build", "Essen", why="empty city")
    assert scene.build(1, "Dresden") == 10


def test_a_city_takes_three_houses_in_step_3_for_10_15_and_20():
    scene = Scene(deck=["step3"], players=4)
    assert scene.build(0, "Essen") == 10
    assert scene.build(1, "Duisburg", "Essen") == 10 + 15
    assert scene.build(2, "Düsseldorf", "Essen") == 10 + 2 + 20
    scene.build(3, "Münster")
    scene.refuses("build", "Essen", why="no space")


def test_a_house_must_be_paid_for_and_in_stock():
    scene = Scene(houses=2, end_cities=2)
    scene.build(0, "Essen")
    scene.leave(0, 11)
    scene.refuses("build", "Düsseldorf", why="costs more")
    scene.leave(0, 100)
    scene.build(0, "Düsseldorf")
    scene.refuses("build", "Duisburg", why="no house left")


def test_nothing_outside_the_zone_is_used_even_to_pass_through():
    cities = [("A", "west"), ("B", "east"), ("Shortcut", "north")]
    links = [("A", "B", 30), ("A", "Shortcut", 1), ("Shortcut", "B", 1)]
    board = {"cities": cities, "links": links}
    scene = Scene(map=board, zone=["east", "west"], end_cities=2)
    assert scene.build(0, "A", "B") == 10 + 30 + 10
    scene.refuses("build", "Shortcut", why="in the zone")
    assert Scene(map=board, zone=["east", "north", "west"], end_cities=2).build(0, "A", "B") == 22


def test_regions_that_touch_are_no_zone_unless_their_cities_are_connected():
    with pytest.raises(InputError, match="connected"):
        Scene(map="italy", zone=["blue", "green", "red"])


def test_the_game_ends_after_the_building_phase_and_nobody_is_paid():
    scene = Scene.owning(13, end_cities=2)
    scene.build(1, "Essen", "Duisburg")
    scene.build(0, "Köln")
    scene.move("pass")
    assert scene.turn[1] == "game_over"
    assert scene.result() == {"powered": [1, 0], "money": [1000 - 13 - 10, 1000 - 3 - 20], "winners": [0]}


def test_the_hybrid_must_not_take_the_coal():
    scene = Scene.owning(20, 29, 42, end_cities=15)
    scene.stock(0, coal=5, oil=2)
    scene.grow(0, 15)
    assert scene.result()["powered"] == [15, 0]


@pytest.mark.parametrize(("coal", "powered"), [(1, 0), (2, 6), (3, 6), (4, 6), (5, 11)])
def test_the_last_fuel_counts_when_it_is_just_enough(coal, powered):
    scene = Scene.owning(20, 42, end_cities=12)
    scene.stock(0, coal=coal)
    scene.grow(0, 12)
    assert scene.result()["powered"][0] == powered


@pytest.mark.parametrize(
    ("edition", "money", "winners"),
    [
        ("recharged", 8, [1]),
        ("original", 8, [1]),
        ("original", 7, [0]),
        ("megawatts", 7, [0, 1]),
        ("recharged", 7, [0, 1]),
    ],
)
def test_ties_go_to_money_then_perhaps_to_cities(edition, money, winners):
    scene = Scene([18, 22, 30, 31], edition=edition, end_cities=3)
    scene.grow(0, 3)
    scene.grow(1, 2)
    scene.leave(0, 7)
    scene.leave(1, money)
    assert scene.result() == {"powered": [2, 2], "money": [7, money], "winners": winners}
    shares = [(seat in winners) / len(winners) for seat in range(2)]
    assert scene.match.play_out(key=1).tolist() == [shares]


class TestBeginner:
    def test_it_has_no_steps(self):
        scene = Scene(beginner=True, step2_cities=2)
        assert "step3" not in scene.deck
        scene.grow(0, 6)
        assert scene.next_round().view.step == 1

    def test_seven_cities_are_the_most_and_end_it(self):
        scene = Scene(beginner=True)
        scene.grow(0, 7)
        scene.refuses("build", "Dresden", why="no house left")
        scene.move("pass")
        scene.move("pass")
        assert scene.turn[1] == "game_over"

    def test_a_full_board_ends_it(self):
        scene = Scene(beginner=True, zone=["red"])
        scene.grow(0, 3)
        scene.grow(1, 3)
        scene.next_round().grow(0, 4)
        assert scene.until("game_over").match.round == 2
