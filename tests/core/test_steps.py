"""The market update, and how Steps 2 and 3 come."""

import pytest
from support.scenes import Scene

MARKET = (3, 4, 15, 16, 17, 18, 19, 20)  # round 1 sells 3 and 4, and draws twice


def test_in_steps_1_and_2_the_highest_plant_goes_under_the_deck():
    scene = Scene(MARKET, [30, 31, 21]).end_round()
    assert scene.market == [15, 16, 17, 18, 19, 20, 21, 30]
    assert scene.deck[-2:] == ["step3", 31]


def test_step_2_waits_for_the_end_of_building():
    scene = Scene(MARKET, [30, 31, 21])
    scene.build(0, "Essen")
    scene.grow(0, 7)
    scene.build(1, "Dresden")
    scene.refuses("build", "Essen", why="no space")
    assert (scene.view.step, scene.market[0]) == (1, 15)
    assert scene.until("fire").view.step == 2
    assert scene.market == [16, 17, 18, 19, 20, 21, 30, 31]
    assert scene.end_round().view.fuel["garbage"] == 9 + 2
    assert scene.until("build", 1).allows("build", "Essen")
    assert scene.until("fire").market[0] == 16


def test_one_city_short_is_still_step_1():
    scene = Scene()
    scene.grow(0, 6)
    assert scene.next_round().view.step == 1


def in_step_2(*deck, **settings):
    """Round 2 begins, with plants 16 to 23 in the market and 31 under this deck."""
    scene = Scene(MARKET, [21, 22, 31, 23, *deck], step2_cities=1, **settings)
    scene.grow(0, 1)
    assert scene.next_round().market == list(range(16, 24))
    return scene


def test_drawn_in_the_auction_the_card_waits_in_the_market():
    scene = in_step_2("step3")
    scene.buy(0, 16)
    assert (scene.view.step, scene.on_sale, scene.deck) == (2, [17, 18, 19, 20], [31])
    scene.buy(1, 17)
    assert (scene.view.step, scene.view.phase) == (3, "fuel")
    assert scene.market == scene.on_sale == [19, 20, 21, 22, 23, 31]


def test_drawn_at_the_end_of_the_auction_it_still_comes_with_the_fuel_phase():
    scene = in_step_2("step3", unsold_removal=True).until("buy")
    assert (scene.view.step, scene.market) == (3, [18, 19, 20, 21, 22, 23])


def test_drawn_in_building_it_comes_with_the_bureaucracy():
    scene = in_step_2("step3", culling=True)
    scene.grow(0, 16)
    assert (scene.view.step, scene.market) == (2, [18, 19, 20, 21, 22, 23])
    garbage = scene.until("fire").view.fuel["garbage"]
    assert scene.view.step == 3
    assert scene.end_round().view.fuel["garbage"] == garbage + 3
    assert scene.market == [19, 20, 21, 22, 23, 31]


def test_drawn_in_the_market_update_it_comes_next_round():
    scene = in_step_2("step3").until("fire")
    garbage = scene.view.fuel["garbage"]
    assert scene.end_round().view.fuel["garbage"] == garbage + 2
    assert (scene.view.step, scene.market) == (3, [17, 18, 19, 20, 21, 22])


@pytest.mark.parametrize(
    ("waits", "step", "refill", "market"),
    [(True, 2, 2, [17, 18, 19, 20, 21, 22]), (False, 3, 3, [18, 19, 20, 21, 22])],
)
def test_drawn_as_step_2s_replacement(waits, step, refill, market):
    scene = Scene(MARKET, [21, 22, "step3"], step2_cities=1, step2_in_bureaucracy=waits)
    scene.grow(0, 1)
    assert (scene.until("fire").view.step, scene.market) == (step, [17, 18, 19, 20, 21, 22])
    assert (scene.end_round().view.fuel["garbage"], scene.market) == (9 + refill, market)
    assert [scene.next_round().view.step for _ in range(2)] == [3, 3]


def test_straight_from_step_1_step_2s_change_comes_first_and_step_1s_refill():
    scene = Scene(MARKET, [21, 30, "step3"]).end_round()
    assert (scene.view.step, scene.market) == (3, [17, 18, 19, 20, 21, 30])
    assert scene.view.fuel["garbage"] == 9 + 1


def test_the_rest_of_the_deck_is_shuffled_at_once():
    scene = in_step_2(40, "step3", reshuffled=[23, 31]).next_round()
    assert scene.deck == ["step3", 31, 23]
    scene.buy(0, 16)
    assert scene.deck == [23, 31]
    assert scene.view.deck == (None, None)


def test_in_step_3_the_lowest_plant_leaves_and_an_empty_deck_replaces_nothing():
    scene = in_step_2("step3", reshuffled=[31, 23]).next_round()
    assert scene.market == [17, 18, 19, 20, 21, 22]
    assert scene.next_round().market == [18, 19, 20, 21, 22, 31]
    assert scene.next_round().market == [19, 20, 21, 22, 23, 31]
    assert scene.next_round().market == [20, 21, 22, 23, 31]
