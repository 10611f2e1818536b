"""Smaller and planned plant markets, more removals, bans, and Step 2 by the card."""

import pytest
from support.scenes import Scene

MARKET = (3, 4, 15, 16, 18, 20, 21, 22)  # round 1 sells 3 and 4, and draws twice


def test_only_so_many_plants_are_on_sale():
    scene = Scene(plants_on_sale=3)
    assert scene.on_sale == [3, 4, 5]
    scene.refuses("offer", 6, 6, why="not on sale")


def test_the_eco_plant_that_is_on_sale_too_is_the_next_one():
    assert Scene((3, 4, 13, 18, 20), plants_on_sale=2, fifth_eco_on_sale=True).on_sale == [3, 4, 13]


@pytest.mark.parametrize("discount_token", [False, True])
def test_several_plants_leave_when_none_is_sold_and_a_discounted_one_is_the_first(discount_token):
    scene = Scene(unsold_removal=True, unsold_count=3, discount_token=discount_token).next_round()
    before = scene.market
    assert scene.until("buy").market[0] == before[3]
    assert (len(scene.market), set(before) - set(scene.market)) == (8, set(before[:3]))


def test_only_the_first_pass_of_a_round_removes_a_plant():
    scene = Scene(players=3, first_pass_removes=True).next_round()
    lowest = []
    for _ in range(3):
        lowest.append(scene.market[0])
        scene.move("pass")
    scene.next_round().move("pass")
    assert (lowest, scene.market[0], len(scene.market)) == ([6, 7, 7], 8, 8)


def test_the_first_pass_acts_before_the_trust_takes_its_plant():
    scene = Scene(trust=True, first_pass_removes=True).next_round()
    fifth = scene.market[4]
    scene.move("pass")
    assert fifth in [plant.card for plant in scene.view.trust_plants]


def test_the_order_may_be_made_after_the_auction_and_not_before():
    scene = Scene(order_after_auction=True)
    scene.build(0, "Essen")
    assert scene.next_round().view.order == (1, 0)
    assert scene.until("buy").view.order == (0, 1)


def test_a_planned_market_is_all_on_sale_and_is_drawn_up_before_the_firing():
    scene = Scene((3, 4, 5, 6, 7, 8), [9, 10, 11], planned_market=6)
    assert scene.on_sale == [3, 4, 5, 6, 7, 8]
    assert scene.until("build").market == [5, 6, 7, 8]
    assert scene.until("fire").market == scene.end_round().market == [5, 6, 7, 8, 9, 10]


def test_a_planned_market_draws_at_least_so_many_and_loses_its_lowest():
    scene = Scene((3, 4, 5, 6), [7, 8, 9, 10], planned_market=3, planned_draws=3)
    assert scene.end_round().market == [7, 8, 9]


def test_in_a_planned_market_the_step_3_card_acts_at_once_with_no_shuffle():
    scene = Scene((3, 4, 5, 6, 7, 8), [9, "step3"], planned_market=6).until("fire")
    assert (scene.view.step, scene.market, scene.match.reshuffled()) == (3, [7, 8, 9], None)


def test_a_banned_plug_card_leaves_and_another_plant_goes_under_the_deck():
    scene = Scene((3, 4, 5, 6), [19, 24, 20], step1_banned=["garbage"], highest_plug=15)
    scene.refuses("offer", 6, 6, why="not on sale")
    assert scene.market == [3, 4, 5, 20]
    assert (scene.deck[-3:], 6 in scene.deck) == (["step3", 19, 24], False)


def test_a_banned_plant_may_wait_in_the_future_market_and_is_sold_in_step_2():
    scene = Scene((3, 4, 5, 7, 8, 9, 19, 20), step1_banned=["garbage"], step2_cities=1)
    scene.build(0, "Essen")
    assert scene.next_round().allows("offer", 19, 19)


def test_with_step_2_by_the_card_cities_do_not_begin_it():
    scene = Scene(step2_by_card=True, step2_cities=1)
    scene.build(0, "Essen", "Duisburg")
    assert (scene.next_round().view.step, scene.view.step2_card_drawn) == (1, False)


def test_the_card_brings_step_2_first_and_step_3_at_its_second_drawing():
    scene = Scene(MARKET, [25, 26, 27, 29, 31, 32, 33, "step3"], step2_by_card=True, step2_buries=1)
    while not scene.view.step2_card_drawn:
        before = scene.until("fire").market
        scene.end_round()
    assert (scene.view.step, scene.deck[-1], len(scene.match.step2_shuffles())) == (2, "step3", 1)
    assert (len(scene.market), set(before[:2]) & set(scene.market)) == (8, set())
    while scene.view.step == 2:
        scene.next_round()
    assert (len(scene.market), "step3" in scene.deck) == (6, False)


def test_drawn_in_the_auction_the_card_waits_and_the_deck_is_shuffled_twice():
    scene = Scene(MARKET, [25, 26, 27, 29, 31, 32, 33, "step3"], step2_by_card=True)
    while scene.next_round().deck[0] != "step3":
        pass
    scene.buy(scene.match.actor, 15)
    assert (scene.view.step, len(scene.market), len(scene.match.step2_shuffles())) == (1, 7, 1)
    scene.until("buy")
    assert (scene.view.step, len(scene.market), len(scene.match.step2_shuffles())) == (2, 8, 2)


@pytest.mark.parametrize("buries", [0, 1, 3])
def test_step_2_may_put_more_plants_under_the_deck(buries):
    scene = Scene(step2_buries=buries, step2_cities=1)
    scene.build(0, "Essen")
    assert scene.end_round().deck[::-1].index("step3") == buries


def test_a_zone_is_played_with_its_regions_plants():
    regional = {"red": {3: ["eco", 0, 4]}, "green": {4: ["eco", 0, 5]}}
    scene = Scene(regional_plants=regional)
    assert [plant.figures for plant in scene.view.market[:2]] == [("eco", 0, 4), ("coal", 2, 1)]
    scene.grow(0, 4)
    assert scene.fire(0, 3) == 54
