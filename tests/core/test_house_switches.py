"""The house rules that are compiled, and what the expert is told of them."""

import numpy as np
import pytest

from pgsim.game.names import Decision
from pgsim.game.networks import SEAT_INPUTS, TABLE_INPUTS
from pgsim.game.samples import Sampling
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import resolve_strategy


def simulator(**rules):
    return Simulator(resolve_setup(rules))


def views(match, decision):
    """The table at each round's first such decision."""
    while match.play_until(decision, match.round + 1):
        yield match.view()


@pytest.mark.parametrize("runs", [1, 3])
def test_a_plant_holds_its_storage_runs(runs):
    match = simulator(storage_runs=runs).deal(1, 0)
    match.play_until(Decision.BUY)
    views = (match.view(seat) for seat in range(4))
    view = next(view for view in views if view.me.plants[0].fuel in ("coal", "oil"))
    [plant] = view.me.plants
    assert view.fuel_cost({plant.fuel: plant.burns * runs}) is not None
    assert view.fuel_cost({plant.fuel: plant.burns * runs + 1}) is None


@pytest.mark.parametrize("measure", ["cities", "money", "capacity"])
def test_the_order_follows_order_by_and_then_the_highest_plant(measure):
    _, *later = views(simulator(order_by=measure).deal(1, 0), Decision.OFFER)
    assert later
    for view in later:
        companies = [view.companies[seat] for seat in view.order]
        standings = [(getattr(company, measure), company.plants[-1].number) for company in companies]
        assert standings == sorted(standings, reverse=True)


def test_a_fixed_order_never_changes():
    match = simulator(order_by="fixed").deal(1, 0)
    drawn = match.view(0).order
    assert {view.order for view in views(match, Decision.BUY)} == {drawn}


def test_place_income_is_paid_by_place_and_cash_stops_at_nothing():
    def cash_after_round_1(**rules):
        match = simulator(strategies="robot", **rules).deal(1, 0)
        match.play_until(Decision.FIRE)
        order = match.view().order
        match.play_until(Decision.OFFER, 2)
        return [match.view().companies[seat].money for seat in order]

    _, second, third, fourth = cash_after_round_1()
    assert cash_after_round_1(place_income=[-1000, -1, 0, 7]) == [0, second - 1, third, fourth + 7]


def test_step_2_begins_by_its_round():
    games = simulator(step2_by_round=2).play(1, 0, 30).games
    assert set(games["step2_round"]) == {2}
    assert games["fired_step2_by_round"].all()


def test_the_game_ends_by_its_round():
    games = simulator(end_by_round=4).play(1, 0, 30).games
    assert set(games["rounds"]) == {4}
    assert games["finished"].all() and games["fired_end_by_round"].all()


def test_a_round_that_is_never_reached_changes_nothing():
    plain, late = (simulator(**rules).play(1, 0, 30) for rules in ({}, {"step2_by_round": 30}))
    assert np.array_equal(plain.seats["money"], late.seats["money"])
    assert not late.games["fired_step2_by_round"].any()


def inputs(**rules):
    """The expert's inputs by name, at every table of two games."""
    every_table = Sampling(keep=100, gifts=0, trace_decay=1)
    samples = simulator(**rules).sample(1, range(2), resolve_strategy("expert", 4).network, every_table)
    of_table = {name: samples.tables[:, index] for index, name in enumerate(TABLE_INPUTS)}
    return of_table, {name: samples.seats[:, :, index] for index, name in enumerate(SEAT_INPUTS)}


@pytest.mark.parametrize("order_by", ["money", "capacity", "fixed"])
def test_the_expert_foresees_the_next_order(order_by):
    """Each seat is told the income of the place that it is heading for."""
    _, seats = inputs(order_by=order_by, place_income=[0, 12, 24, 36])
    heading, now = (seats[name].argsort(1) for name in ("next_place_income", "place"))
    assert (np.diff(np.sort(seats["next_place_income"], 1)) > 0).mean() > 0.9
    assert (heading == now).all() == (order_by == "fixed")


@pytest.mark.parametrize(("order_by", "measure"), [("capacity", "capacity"), ("money", "cash_after_income")])
def test_the_expert_sees_the_seat_with_most_go_first(order_by, measure):
    _, seats = inputs(order_by=order_by, place_income=[0, 12, 24, 36])
    first = np.take_along_axis(seats[measure], seats["next_place_income"].argmin(1)[:, None], 1)
    assert np.array_equal(first[:, 0], seats[measure].max(1))


def test_the_expert_foresees_the_end_and_step_2_by_round():
    plain, _ = inputs(end_by_round=30, step2_by_round=30)
    table, seats = inputs(end_by_round=3, step2_by_round=2)
    assert not seats["has_end_cities"].any()
    for name in "ends", "end_in_reach", "step2_due", "rounds_to_end", "rounds_to_step2":
        assert table[name].any()
        assert not plain[name][: len(table[name]) // 2].any()
