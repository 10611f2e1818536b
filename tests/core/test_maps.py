"""The rules that boards bring to play. Those of their set-ups are in test_dealing.py."""

import pytest
from support.scenes import Scene

MARKET = (3, 4, 15, 16, 17, 19, 20, 21)


@pytest.mark.parametrize("edition", ["original", "recharged"])
def test_the_phase_out_and_the_storage_belong_to_recharged(edition):
    for board in ("germany", "italy"):
        assert Scene.owning(39, map=board, edition=edition).view.uranium_ended == (edition == "recharged")
    scene = Scene.owning(4, map="usa", edition=edition, start_fuel={"coal": 0}).until("buy", 0)
    assert scene.view.fuel_cost({"coal": 2}) == (16 if edition == "recharged" else None)


def test_quebec_buries_the_highest_plant_that_is_not_eco():
    scene = Scene(MARKET, [37, 44, 23], map="quebec").end_round()
    assert (scene.deck[-1], scene.market[-3:]) == (21, [23, 37, 44])


def test_spain_puts_three_plants_on_the_deck_just_before_step_2s_removal():
    scene = Scene(MARKET, [30, 31, 32], map="spain-portugal", step2_cities=1)
    assert not {18, 22, 27} & set(scene.deck)
    scene.grow(0, 1)
    assert scene.until("fire").market == [16, 17, 18, 19, 20, 21, 30, 31]
    assert scene.view.deck[:3] == (22, 27, None)
    assert scene.deck[:3] == [22, 27, 32]


@pytest.mark.parametrize(
    ("board", "banned", "allowed"),
    [("spain-portugal", "Porto", "Orense"), ("central-europe", "Wien", "Brno")],
)
def test_uranium_and_its_plants_need_a_city_in_a_nuclear_region(board, banned, allowed):
    scene = Scene([3, 4, 11, 17], ["warehouse"], map=board, never_buried=["uranium"])
    scene.refuses("offer", 11, 11, why="may not bid")
    scene.buy(0, 3)
    scene.win(0, "warehouse")
    scene.build(0, banned)
    scene.build(1, allowed)
    scene.until("offer", 1).move("offer", 11, 11)
    scene.refuses("bid", 12, why="may not bid")
    scene.until("buy", 0).refuses("buy", {"uranium": 1}, why="nuclear region")
    assert scene.view.fuel_cost({"uranium": 1}) is None
    assert scene.until("buy", 1).allows("buy", {"uranium": 1})


def test_round_1_may_be_passed_where_only_banned_plants_are_on_sale():
    assert Scene([11, 17, 23, 28], map="spain-portugal").allows("pass")


@pytest.mark.parametrize(("city", "cost"), [("Wien", 6 + 6), ("Graz", 7 + 7)])
def test_wien_pays_1_less_for_each_garbage_token(city, cost):
    scene = Scene.owning(6, map="central-europe", refill={"garbage": 0})
    scene.build(0, city)
    assert scene.stock(0, garbage=2) == cost


class TestBenelux:
    @pytest.mark.parametrize(("fifth", "on_sale"), [(13, 5), (12, 4)])
    def test_an_eco_plant_in_fifth_place_is_on_sale(self, fifth, on_sale):
        assert len(Scene([3, 4, 5, 6, fifth, 18, 22, 27], map="benelux").on_sale) == on_sale

    def test_the_update_first_replaces_the_lowest_plant(self):
        scene = Scene(MARKET, [30, 31, 40, 22], map="benelux").end_round()
        assert (scene.market, scene.deck[-1]) == ([16, 17, 19, 20, 21, 22, 30, 31], 40)

    def test_but_not_after_the_discounted_plant_left_unsold(self):
        scene = Scene(MARKET, map="benelux", discount_token=True)
        scene.buy(0, 4)
        scene.buy(1, 15)
        assert (scene.market[0], scene.end_round().market[0]) == (16, 16)

    def test_if_that_draws_the_step_3_card_nothing_is_buried(self):
        scene = Scene(MARKET, [30, 31, "step3"], map="benelux").end_round()
        assert (scene.market, scene.deck) == ([19, 20, 21, 30, 31], [])


class TestKorea:
    def test_a_player_buys_in_one_market_and_the_north_has_no_uranium(self):
        scene = Scene.owning(11, 8, map="korea").until("buy", 0)
        scene.refuses("buy", {"uranium": 1}, "north", why="not that much")
        assert scene.view.fuel_cost({"coal": 3}) == 1 + 2 + 3
        assert scene.stock(0, "north", coal=3) == 1 + 1 + 2
        assert (scene.view.fuel["coal"], scene.view.north_fuel["coal"], scene.turn[1]) == (12, 9, "build")

    def test_the_north_is_refilled_first_from_the_one_supply(self):
        scene = Scene(map="korea", tokens={"oil": 12 + 6 + 1}).end_round()
        assert (scene.view.north_fuel["oil"], scene.view.fuel["oil"]) == (7, 12)

    def test_the_trust_takes_from_the_south(self):
        scene = Scene([3, 4, 6, 7, 20, 50], map="korea", trust=True).until("build")
        assert (scene.view.fuel["coal"], scene.view.north_fuel["coal"]) == (9, 12)

    def test_the_events_concern_the_south(self):
        view = Scene(deck=["shortage", "surplus"], map="korea").until("buy").view
        assert view.fuel == {"coal": 9, "oil": 12, "garbage": 4, "uranium": 3}
        assert view.north_fuel == {"coal": 12, "oil": 6, "garbage": 2}


def test_europe_sells_four_of_nine_and_does_not_replace_step_2s_removal():
    scene = Scene(range(3, 12), edition="deluxe", map="europe", step2_cities=1)
    assert scene.on_sale == [3, 4, 5, 6]
    scene.grow(0, 1)
    assert (len(scene.market), len(scene.until("fire").market), scene.market[0]) == (9, 8, 6)


def test_the_hybrids_of_deluxe_burn_gas_and_oil():
    scene = Scene.owning(8, edition="deluxe", map="north-america").until("buy", 0)
    scene.refuses("buy", {"coal": 1}, why="does not fit")
    scene.stock(0, gas=2, oil=1)
    scene.grow(0, 2)
    assert scene.fire(0, 8, gas=2, oil=1) == 33
