"""The nine promo cards."""

import pytest
from support.scenes import Scene

from pgsim.game.names import Decision


def drawing(*deck, **settings):
    """Seat 0 has just bought plant 3, and this deck is being drawn from."""
    scene = Scene(deck=deck, **settings)
    scene.buy(0, 3)
    return scene


@pytest.mark.parametrize("card", ["transformer", "theme-park", "supply-contract", "warehouse"])
class TestAuctionedCards:
    def test_all_bid_from_10_and_it_is_not_the_rounds_plant(self, card):
        scene = Scene(deck=[30, card, 31], players=3, order=[1, 0, 2])
        scene.buy(1, 3)
        scene.buy(0, 4)
        scene.refuses("bid", 9, why="too low")
        for seat, move in [(1, ["bid", 10]), (2, ["pass"]), (0, ["bid", 11]), (1, ["pass"])]:
            assert scene.turn == (seat, "bid")
            scene.move(*move)
        if card == "transformer":
            scene.move("attach", 4)
        assert (scene.company(0).promos, scene.company(0).money) == ((card,), 1000 - 4 - 11)
        assert (scene.market[-2:], scene.turn) == ([30, 31], (2, "offer"))

    def test_if_all_pass_it_leaves(self, card):
        scene = drawing(card, 30).until("offer")
        assert card not in (*scene.deck, *scene.company(0).promos, *scene.company(1).promos)
        assert scene.market[-1] == 30

    def test_a_robot_never_bids(self, card):
        drawing(card, robots=[0]).refuses("bid", 10, why="may not bid")


def test_a_card_drawn_in_building_interrupts_the_builder():
    scene = Scene(deck=[30, 31, "warehouse"], culling=True)
    scene.build(0, "Essen", "Duisburg", "Düsseldorf", "Köln", "Aachen")
    assert scene.turn == (1, "bid")
    scene.win(1, "warehouse")
    assert scene.turn == (0, "build")


def test_the_buyer_of_a_card_may_still_buy_a_plant():
    scene = drawing("warehouse")
    scene.win(1, "warehouse")
    assert scene.turn == (1, "offer")


class TestFlux:
    def test_it_ranks_above_33_and_sends_the_lowest_plant_away(self):
        scene = Scene([3, 4, 33, 34], ["flux", 35])
        scene.buy(0, 3)
        assert scene.market == [33, "flux", 34, 35]
        assert scene.allows("offer", "flux", 33)

    def test_as_the_lowest_plant_it_leaves_itself(self):
        scene = Scene([3, 34, 35, 36], ["flux", 37])
        scene.buy(0, 3)
        assert scene.market == [34, 35, 36, 37]

    def test_it_does_so_each_time_it_enters(self):
        scene = drawing("flux", 11, 12, 13, "step3").next_round()
        assert (scene.market[0], scene.deck) == (6, ["step3", "flux"])
        scene.buy(1, 9)
        scene.buy(0, 10)
        assert scene.market == [11, 12, 13, "flux"]

    def test_it_holds_any_6_burns_any_3_and_is_no_uranium_plant(self):
        scene = Scene([3, 4, 34, 35], ["flux"], nuclear_regions=["yellow"])
        scene.buy(0, 3)
        scene.buy(1, "flux")
        scene.until("buy", 1).refuses("buy", {"coal": 4, "garbage": 3}, why="does not fit")
        scene.stock(1, coal=4, oil=1, garbage=1)
        scene.grow(1, 7)
        scene.until("fire", 1).refuses("fire", ["flux"], {"coal": 4}, why="exactly")
        assert scene.fire(1, "flux", coal=1, oil=1, garbage=1) == 73


class TestTransformer:
    def test_a_player_with_no_plant_cannot_bid(self):
        drawing("transformer").until("bid", 1).refuses("bid", 10, why="may not bid")

    def test_its_plant_powers_one_more_city_until_it_is_scrapped(self):
        scene = Scene.owning(13, 18, deck=["transformer", 22], plant_limit=2)
        scene.win(0, "transformer")
        scene.refuses("attach", 3, why="not on this player's rack")
        scene.move("attach", 13)
        scene.grow(0, 5)
        assert (scene.company(0).capacity, scene.fire(0, 13)) == (4, 33)
        scene.buy(0, 22)
        scene.move("scrap", 13, {})
        assert (scene.company(0).capacity, scene.company(0).boosted) == (4, None)


class TestThemePark:
    def test_it_is_a_city_for_order_pay_and_thresholds_but_not_on_the_map(self):
        scene = Scene([13, 18, 30, 31], ["theme-park"], step2_cities=1)
        scene.buy(0, 13)
        scene.win(0, "theme-park")
        assert (scene.company(0).cities, scene.company(0).network) == (1, ())
        assert scene.until("buy").view.order == (0, 1)
        assert (scene.fire(0, 13), scene.view.step) == (22, 2)
        assert scene.build(0, "Dresden") == 10

    def test_it_culls(self):
        scene = Scene(deck=[30, 31, "theme-park"], culling=True)
        scene.grow(0, 4)
        scene.win(0, "theme-park")
        assert (scene.market[0], len(scene.market)) == (6, 8)

    def test_it_uses_a_house_and_may_end_the_game(self):
        scene = drawing("theme-park", houses=2, end_cities=2)
        scene.win(0, "theme-park")
        scene.build(0, "Essen")
        scene.refuses("build", "Duisburg", why="no house left")
        assert scene.until("game_over").match.round == 1

    def test_a_player_with_no_house_left_cannot_bid(self):
        scene = Scene(deck=[30, 31, "theme-park"], culling=True, houses=5, end_cities=5)
        scene.build(0, "Essen", "Duisburg", "Düsseldorf", "Köln", "Aachen")
        scene.until("bid", 0).refuses("bid", 10, why="may not bid")


class TestSupplyContract:
    @pytest.mark.parametrize(
        ("owner", "at_once", "later"), [(0, (1, 0, 2), (2, 1, 0)), (2, (0, 1, 2), (1, 2, 0))]
    )
    def test_its_owner_moves_back_at_once_and_whenever_the_order_is_worked_out(self, owner, at_once, later):
        scene = drawing("supply-contract", players=3)
        scene.win(owner, "supply-contract")
        assert scene.view.order == at_once
        assert scene.until("buy").view.order == scene.next_round().view.order == later

    def test_those_who_have_not_had_their_turn_follow_the_new_order(self):
        scene = drawing("supply-contract", players=3)
        scene.win(1, "supply-contract")
        assert scene.turn == (2, "offer")

    def test_with_the_trust_the_players_swap(self):
        scene = drawing("supply-contract", trust=True)
        scene.win(0, "supply-contract")
        assert scene.view.order == (1, 0)


def test_the_warehouse_holds_3_more_tokens_of_any_fuel_for_good():
    scene = Scene([3, 4, 13, 18], ["warehouse"], plant_limit=1)
    scene.buy(0, 3)
    scene.win(0, "warehouse")
    scene.until("buy", 0).refuses("buy", {"oil": 5, "garbage": 3}, why="does not fit")
    scene.stock(0, oil=5, garbage=2)
    scene.buy(0, 13)
    scene.refuses("scrap", 3, {"oil": 2, "garbage": 2}, why="could hold")
    scene.move("scrap", 3, {"oil": 4})
    assert scene.company(0).stock == {"oil": 1, "garbage": 2}


class TestTaxes:
    def test_in_step_1_the_card_goes_under_the_deck(self):
        scene = drawing("taxes", 30)
        assert (scene.deck[-2:], scene.market[-1], scene.view.taxes_due) == (["step3", "taxes"], 30, False)

    def test_as_the_only_card_it_stops_the_draw(self):
        scene = drawing("taxes", "step3")
        scene.buy(1, 4)
        assert (scene.deck, scene.view.taxes_due, scene.market) == (["taxes"], False, [7, 8, 9, 10])

    def test_later_all_pay_a_fifth_once_before_the_next_firing(self):
        scene = Scene(deck=[30, 31, "taxes"], step2_cities=1)
        scene.grow(0, 1)
        scene.leave(0, 54)
        scene.leave(1, 4)
        assert scene.until("fire").match.after()["money"] == [44, 4]
        assert scene.next_round().until("fire").match.after()["money"] == [54, 14]

    def test_they_are_not_paid_if_the_game_ends_first(self):
        scene = Scene(deck=[30, 31, 32, "taxes"], step2_cities=1, end_cities=2)
        scene.grow(0, 1)
        scene.next_round().grow(0, 2)
        scene.leave(0, 100)
        assert (scene.view.taxes_due, scene.result()["money"][0]) == (True, 100)


@pytest.mark.parametrize(
    ("card", "before", "after", "settings"),
    [
        ("shortage", [24, 18, 9, 2], [21, 18, 9, 2], {}),
        ("shortage", [16, 18, 17, 2], [13, 18, 17, 2], {}),
        ("shortage", [0, 2, 0, 2], [0, 0, 0, 2], {}),
        ("shortage", [9, 9, 9, 12], [9, 9, 9, 11], {}),
        ("shortage", [0, 0, 0, 0], [0, 0, 0, 0], {}),
        ("shortage", [0, 24, 20, 0], [0, 21, 20, 0], {"edition": "deluxe", "map": "europe"}),
        ("shortage", [27, 24, 20, 0], [24, 24, 20, 0], {"edition": "deluxe", "map": "europe"}),
        ("surplus", [24, 18, 9, 2], [24, 18, 9, 3], {}),
        ("surplus", [24, 1, 0, 5], [24, 4, 0, 5], {}),
        ("surplus", [4, 4, 0, 12], [4, 4, 3, 12], {}),
        ("surplus", [24, 18, 9, 2], [24, 18, 9, 2], {"tokens": {"uranium": 2}}),
        ("surplus", [24, 18, 9, 2], [24, 18, 9, 3], {"phase_out_plant": 3}),
    ],
)
def test_shortage_and_surplus(card, before, after, settings):
    fuels = (
        ("coal", "gas", "oil", "uranium") if "edition" in settings else ("coal", "oil", "garbage", "uranium")
    )
    scene = drawing(card, 30, start_fuel=dict(zip(fuels, before, strict=True)), **settings)
    view = scene.view
    assert (list(view.fuel.values()), scene.market[-1]) == (after, 30)
    assert all(view.fuel[fuel] + view.supply[fuel] == view.rules.tokens[fuel] for fuel in fuels)


class TestEspionage:
    def test_from_round_2_the_last_player_alone_sees_the_top_card(self):
        scene = Scene(players=3, promos=["espionage"])
        assert scene.end_round().view.spy is None
        assert (scene.next_round().view.order, scene.view.spy) == ((2, 1, 0), 0)
        assert [scene.match.view(seat).deck[0] for seat in range(3)] == [scene.deck[0], None, None]

    def test_a_holder_who_buys_passes_it_ahead_and_the_first_to_the_last(self):
        scene = Scene(players=3, promos=["espionage"]).next_round()
        for buyer, plant, spy in [(1, 6, 0), (0, 7, 1)]:
            scene.buy(buyer, plant)
            assert scene.view.spy == spy
        assert scene.next_round().view.order == (0, 1, 2)
        scene.buy(1, 8)
        assert scene.view.spy == 0
        assert scene.next_round().view.order == (1, 0, 2)
        scene.buy(0, 9)
        scene.next_round().match.move_to_place(1, 1)
        scene.buy(1, 10)
        assert scene.view.spy == scene.view.order[-1]

    @pytest.mark.parametrize(("robots", "spy"), [([0], 1), ([0, 1, 2], None)])
    def test_it_passes_robots_by(self, robots, spy):
        scene = Scene(players=3, promos=["espionage"], robots=robots).next_round()
        assert (scene.match.decision, scene.view.spy) == (Decision.OFFER, spy)
