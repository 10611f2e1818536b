"""The player order, the auction, and the rules that turn the plant market over."""

import pytest
from support.scenes import Scene

from pgsim.errors import IllegalMove


def test_round_1_is_auctioned_in_the_drawn_order_and_then_sorted_by_plant():
    scene = Scene(players=3, order=[0, 1, 2])
    for seat, plant in enumerate((3, 5, 4)):
        assert scene.turn == (seat, "offer")
        scene.buy(seat, plant)
    assert scene.view.order == (1, 2, 0)
    assert scene.turn == (0, "buy")


def test_round_1_is_sorted_too_when_the_phase_ends_on_a_pass():
    scene = Scene(players=4)
    scene.leave(3, 2)
    for seat, plant in enumerate((3, 5, 4)):
        scene.buy(seat, plant)
    scene.move("pass")
    assert scene.view.order == (1, 2, 0, 3)


def test_most_cities_go_first_and_a_tie_goes_to_the_highest_plant():
    scene = Scene(players=3)
    for seat in range(3):
        scene.buy(seat, 3 + seat)
    scene.grow(0, 1)
    assert scene.next_round().view.order == (0, 2, 1)


def test_with_no_plants_the_order_stays():
    scene = Scene(players=4, order=[2, 0, 3, 1], start_money=0)
    assert scene.next_round().view.order == (2, 0, 3, 1)


def test_the_four_lowest_plants_are_on_sale_for_at_least_their_number():
    scene = Scene(start_money=50)
    assert scene.on_sale == [3, 4, 5, 6]
    scene.refuses("offer", 7, 7, why="not on sale")
    scene.refuses("offer", 6, 5, why="too low")
    scene.refuses("offer", 6, 51, why="more than the player has")
    assert scene.allows("offer", 6, 50)


def test_in_round_1_only_a_player_who_cannot_pay_may_pass():
    scene = Scene(start_money=3)
    scene.refuses("pass", why="round 1")
    scene.leave(0, 2)
    assert scene.allows("pass")


def test_bids_go_clockwise_by_seat_and_an_opener_who_lost_offers_again():
    scene = Scene(players=4, order=[1, 0, 3, 2], start_money=50)
    scene.move("offer", 4, 4)
    for seat, move in [(2, ["bid", 5]), (3, ["pass"]), (0, ["bid", 9]), (1, ["pass"]), (2, ["pass"])]:
        assert scene.turn == (seat, "bid")
        scene.refuses("bid", scene.view.auction.price, why="too low")
        scene.refuses("bid", 51, why="more than the player has")
        scene.move(*move)
    assert (scene.plants(0), scene.company(0).money) == ([4], 41)
    assert scene.turn == (1, "offer")
    scene.move("offer", 3, 3)
    assert scene.view.auction.bidders == (1, 2, 3)


def test_a_player_who_passed_is_out_and_the_last_pays_exactly_the_minimum():
    scene = Scene().next_round()
    scene.move("pass")
    scene.refuses("offer", 5, 6, why="exactly the minimum")
    scene.move("offer", 5, 5)
    assert (scene.plants(0), scene.view.phase) == ([3, 5], "fuel")


def test_a_move_out_of_turn_is_refused():
    with pytest.raises(IllegalMove, match="it is for seat 0 to offer or pass"):
        Scene().match.apply([1, "offer", 3, 3])


def test_a_sale_is_replaced_at_once_and_the_market_stays_sorted():
    scene = Scene([3, 4, 6, 7, 8, 9, 10, 11], [5])
    scene.buy(0, 3)
    assert scene.market == [4, 5, 6, 7, 8, 9, 10, 11]


def test_with_nothing_on_sale_the_phase_is_over():
    scene = Scene([3, 4, 5, 6], ["step3"], players=6, regions=3)
    for seat in range(4):
        scene.buy(seat, 3 + seat)
    assert (scene.market, scene.view.phase) == ([], "fuel")


class TestScrapping:
    def test_an_older_plant_goes_once_the_limit_is_passed(self):
        scene = Scene.owning(4, 5, 6, 7)
        assert scene.turn == (0, "scrap")
        scene.refuses("scrap", 7, {}, why="just bought may not be scrapped")
        scene.move("scrap", 5, {})
        assert scene.plants(0) == [4, 6, 7]

    def test_two_players_of_the_original_keep_four(self):
        scene = Scene.owning(4, 5, 6, 7, edition="original", unsold_removal=False)
        assert (scene.plants(0), scene.view.phase) == ([4, 5, 6, 7], "auction")

    def test_the_only_hybrid_takes_its_coal_and_oil_with_it_and_one_card_is_drawn(self):
        scene = Scene.owning(5, 6, 13, deck=[18])
        scene.stock(0, coal=2, oil=2)
        supply, cards = scene.until("offer", 0).view.supply, len(scene.deck)
        scene.buy(0, 18)
        scene.refuses("scrap", 5, {"coal": 2}, why="does not fit")
        scene.move("scrap", 5, {"coal": 2, "oil": 2})
        assert scene.company(0).stock == {}
        assert scene.view.supply == {**supply, "coal": supply["coal"] + 2, "oil": supply["oil"] + 2}
        assert (len(scene.deck), len(scene.market)) == (cards - 1, 4)

    def test_an_empty_hybrid_keeps_what_it_can_hold(self):
        scene = Scene.owning(32, 5, 13, deck=[18])
        scene.stock(0, oil=6)
        scene.buy(0, 18)
        scene.refuses("scrap", 32, {"oil": 6}, why="still fits")
        scene.refuses("scrap", 32, {"oil": 1}, why="does not fit")
        scene.move("scrap", 32, {"oil": 2})
        assert scene.company(0).stock == {"oil": 4}

    def test_the_new_plant_holds_fuel_too(self):
        scene = Scene.owning(4, 6, 13, deck=[10])
        scene.stock(0, coal=4)
        scene.buy(0, 10)
        scene.move("scrap", 4, {})
        assert scene.company(0).stock == {"coal": 4}

    def test_the_player_chooses_between_the_hybrid_fuels_but_no_other(self):
        scene = Scene.owning(4, 5, 6, deck=[13])
        scene.stock(0, coal=4, oil=4, garbage=2)
        scene.buy(0, 13)
        assert scene.allows("scrap", 4, {"coal": 4})
        assert scene.allows("scrap", 4, {"coal": 1, "oil": 3})
        scene.refuses("scrap", 4, {"coal": 2, "garbage": 2}, why="could hold")
        scene.refuses("scrap", 4, {"coal": 5}, why="does not have")


HIGH = (13, 15, 16, 17, 18, 19, 20, 21)


class TestDiscountToken:
    def test_five_elektro_may_bid_1_to_5_on_plant_13(self):
        scene = Scene(HIGH, discount_token=True, start_money=5)
        assert [bid for bid in range(15) if scene.allows("offer", 13, bid)] == [1, 2, 3, 4, 5]
        scene.refuses("pass", why="round 1")

    @pytest.mark.parametrize(("step", "deck"), [(2, []), (3, [30, 31, 32, "step3"])])
    def test_it_does_so_in_every_step(self, step, deck):
        scene = Scene(deck=deck, discount_token=True, step2_cities=1)
        scene.grow(0, 1)
        assert scene.next_round().view.step == step
        scene.leave(0, 5)
        assert scene.view.discounted.number == scene.market[0] > 5
        assert [bid for bid in range(15) if scene.allows("offer", scene.market[0], bid)] == [1, 2, 3, 4, 5]

    def test_it_goes_with_its_plant(self):
        scene = Scene(HIGH, discount_token=True)
        scene.buy(0, 13)
        assert (scene.company(0).money, scene.view.discounted) == (999, None)
        scene.refuses("offer", 15, 1, why="minimum")
        scene.buy(1, 16)
        assert scene.market[0] == 15

    def test_a_lower_plant_stays_unless_the_token_lies_on_the_lowest(self):
        scene = Scene([15, *range(20, 27)], [12, 11])
        scene.buy(0, 20)
        assert scene.market[:2] == [12, 15]
        scene = Scene([15, *range(20, 27)], [12, 11], discount_token=True)
        scene.buy(0, 20)
        assert (scene.market[:2], scene.view.discounted) == ([11, 15], None)
        assert not scene.allows("offer", 15, 1)
        assert scene.allows("offer", 15, 15)

    @pytest.mark.parametrize("unsold_removal", [False, True])
    def test_its_plant_leaves_unsold_and_no_second_one_does(self, unsold_removal):
        scene = Scene(discount_token=True, unsold_removal=unsold_removal).next_round()
        market, drawn = scene.market, scene.deck[0]
        assert scene.until("buy").market == sorted([*market[1:], drawn])
        assert scene.view.discounted is None

    def test_the_unsold_plant_may_be_replaced_by_a_lower_one(self):
        scene = Scene(HIGH, [30, 31, 4], discount_token=True)
        scene.buy(0, 15)
        scene.buy(1, 16)
        assert scene.market[:2] == [4, 17]

    @pytest.mark.parametrize(
        ("minimum", "share", "bid"), [(4, 0, 4), (1, 50, 7), (9, 50, 9), (1, 100, 13), (40, 0, 13)]
    )
    def test_its_bid_is_the_greater_of_minimum_and_share_up_to_the_number(self, minimum, share, bid):
        rules = {"discount_token": True, "discount_minimum": minimum, "discount_share": share}
        scene = Scene(HIGH, **rules)
        assert scene.view.minimum_bid(13) == min(b for b in range(20) if scene.allows("offer", 13, b)) == bid
        assert Scene(HIGH, start_money=bid - 1, **rules).allows("pass")
        assert not Scene(HIGH, start_money=bid, **rules).allows("pass")

    def test_without_removal_it_stays_above_a_lower_plant_and_removes_none(self):
        scene = Scene([15, *range(20, 27)], [12, 11], discount_token=True, discount_removal=False)
        scene.buy(0, 20)
        assert (scene.market[:2], scene.view.discounted.number) == ([12, 15], 15)
        scene.buy(1, 21)
        assert (scene.market[:3], scene.view.discounted) == ([11, 12, 15], None)

    def test_without_removal_a_round_with_no_sale_still_costs_a_plant(self):
        scene = Scene(discount_token=True, discount_removal=False, unsold_removal=True).next_round()
        lowest = scene.market[0]
        assert lowest not in scene.until("buy").market


@pytest.mark.parametrize(
    ("switch", "sale", "leaves"), [(True, False, True), (True, True, False), (False, False, False)]
)
def test_unsold_removal_takes_the_lowest_plant_of_a_round_with_no_sale(switch, sale, leaves):
    scene = Scene(unsold_removal=switch).next_round()
    if sale:
        scene.buy(0, 8)
    assert scene.until("buy").market[0] == (6 if leaves else 5)
    assert len(scene.market) == 8


class TestCulling:
    def test_a_city_removes_a_plant_at_once_and_owned_plants_stay(self):
        scene = Scene(players=3, edition="original")
        scene.grow(0, 5)
        assert scene.market[0] == 6
        scene.grow(0, 7)
        assert (scene.market[0], len(scene.market)) == (8, 8)
        assert [scene.plants(seat) for seat in range(3)] == [[3], [4], [5]]

    def test_without_it_small_plants_stay(self):
        scene = Scene()
        scene.grow(0, 7)
        assert scene.market[0] == 5

    @pytest.mark.parametrize(("cities", "lowest"), [(5, 12), (11, 12), (12, 15)])
    def test_a_drawn_plant_enters_only_if_it_outnumbers_the_leaders_cities(self, cities, lowest):
        scene = Scene([3, 4, *range(15, 21)], [30, 31, 12], culling=True, step2_cities=20)
        scene.grow(0, cities)
        assert (scene.end_round().market[0], len(scene.market)) == (lowest, 8)

    def test_a_plant_that_is_too_small_leaves_the_token_where_it_is(self):
        market, deck = [3, 4, *range(15, 21)], [30, 31, 32, 5, 33]
        scene = Scene(market, deck, culling=True, discount_token=True)
        scene.grow(0, 5)
        scene.buy(0, 16)
        assert (scene.view.discounted.number, scene.market[0], scene.market[-1]) == (15, 15, 33)

    def test_with_an_empty_deck_plants_leave_and_none_is_put_back(self):
        scene = Scene([3, 4, 5, 6, 11, 12, 20, 21], ["step3"], culling=True)
        scene.grow(0, 10)
        assert scene.market == [11, 12, 20, 21]
        scene.grow(0, 12)
        assert (scene.market, scene.deck) == ([20, 21], [])
