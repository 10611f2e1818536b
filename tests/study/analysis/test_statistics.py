from itertools import permutations

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.findings import AWKWARD, SHAKY, STEADY, WILD, analysed, assert_all_finite, row

from pgsim.loading.setup import resolve_setup
from pgsim.study.analysis import statistics, tournament, variation
from pgsim.study.analysis.statistics import Statistics

TABLES = [name for name, member in vars(Statistics).items() if callable(member) and name[0] != "_"]
TABLES.remove("tournaments")


@pytest.fixture(scope="module")
def robots(tmp_path_factory):
    return Statistics(*analysed(tmp_path_factory.mktemp("robots"), games=240, detail=120, compare={}))


def rows(robots, table):
    return robots.stored.scan(table).collect()


def assert_means(found, frame, value, *by):
    expected = frame.drop_nulls(by).group_by(by).agg(estimate=pl.col(value).mean()).sort(by)
    assert_frame_equal(found.select(*by, "estimate"), expected, check_dtypes=False)


def test_win_shares_by_choice_are_the_seats_means_and_are_called_associations(robots):
    seats = rows(robots, "seats")
    ranked = rows(robots, "rounds").filter(round=4).join(seats, on=["game", "seat"])
    for found, frame, by in (
        (robots.win_by_first_plant(), seats, "first_plant"),
        (robots.win_by_first_city(), seats, "first_city"),
        (
            robots.win_by_final_plant(),
            seats.explode("final_plants").rename({"final_plants": "plant"}),
            "plant",
        ),
        (robots.win_by_rank(4), ranked.rename({"order": "rank"}), "rank"),
    ):
        assert_means(found, frame, "win", by)
        assert set(found["evidence"]) == {"association"}


def test_prices_zones_and_lead_changes_are_the_rows_means(robots):
    assert_means(robots.plant_prices(by_round=True), rows(robots, "auctions"), "price", "plant", "round")
    assert_means(robots.by_zone("margin"), rows(robots, "games"), "margin", "zone")
    markets = rows(robots, "rounds").with_columns(out=pl.col("left_coal") == 0)
    assert_means(robots.sell_outs().filter(fuel="coal"), markets, "out", "round")
    assert_means(
        robots.fuel_prices().filter(fuel="oil"), markets.filter(pl.col("price_oil") > 0), "price_oil", "round"
    )
    assert (
        row(robots.lead_changes(), at_least=3)["estimate"]
        == (rows(robots, "games")["lead_changes"] >= 3).mean()
    )


def test_windows_do_not_change_a_table(robots, monkeypatch):
    whole = robots.win_by_final_plant(), robots.plant_prices(), robots.variation()
    monkeypatch.setattr(statistics, "WINDOW", 60)
    for parts, expected in zip(
        (robots.win_by_final_plant(), robots.plant_prices(), robots.variation()), whole, strict=True
    ):
        assert_frame_equal(parts, expected)


@pytest.mark.parametrize(
    "changes", [*AWKWARD.values(), {"games": 20, "compare": {"edition": ["original", "deluxe"]}}]
)
def test_every_table_can_be_made_of_an_awkward_study(tmp_path, changes):
    found = Statistics(*analysed(tmp_path, **changes))
    for name in TABLES:
        assert_all_finite(getattr(found, name)())
    assert found.tournaments() == []


def test_a_seat_given_twenty_elektro_is_found_to_be_favoured(tmp_path):
    game = {"strategies": "robot", "start_bonus": [0, 20, 0, 0]}
    order = Statistics(*analysed(tmp_path, games=2000, compare={}, game=game)).win_by_order()
    favoured = order.filter(pl.col("low") > pl.col("par"), verdict="effect")
    assert favoured["start_order"].to_list() == [2]


@pytest.mark.parametrize("decisive", [*variation.SOURCES, "deal, through a player"])
def test_a_source_that_decides_every_game_explains_all_the_variance(decisive):
    setup = resolve_setup({"strategies": [STEADY, "robot", "robot", "robot"]})
    random = np.random.default_rng(1)
    game, seat = np.divmod(np.arange(16 * 1000), 4)
    winner = {
        "seat": 2,
        "player": game % 4,
        "deal": random.integers(4, size=1000)[game // 4],
        "deal, through a player": (random.integers(4, size=1000)[game // 4] + game) % 4,
        "rest": random.integers(4, size=4000)[game],
    }[decisive]
    seats = pl.LazyFrame(
        {
            "game": game,
            "deal": game // 4,
            "start_order": seat + 1,
            "strategy": np.where(seat == game % 4, "steady", "robot"),
            "win": 1.0 * (seat == winner),
        }
    )
    found = dict(variation.sources(setup, [seats]).select("source", "estimate").rows())
    assert found == pytest.approx(
        {source: float(decisive.startswith(source)) for source in variation.SOURCES}, abs=0.03
    )


def test_like_players_cannot_show_the_deals_share(robots):
    assert row(robots.variation(), source="deal")["estimate"] is None


def test_a_tournament_ranks_the_noisy_below_the_steady(tmp_path):
    pairings = [[lone, table, table, table] for lone, table in permutations([WILD, STEADY, SHAKY], 2)]
    found = Statistics(*analysed(tmp_path, games=400, detail=0, game={}, compare={"strategies": pairings}))
    (contest,) = found.tournaments()
    assert contest.ranking.select("strategy", "best_rank", "worst_rank").rows() == [
        ("steady", 1, 1),
        ("shaky", 2, 2),
        ("wild", 3, 3),
    ]
    shares = contest.payoffs.filter(strategy="steady")["estimate"]
    assert contest.ranking["estimate"][0] == pytest.approx((shares.sum() + 0.25) / 3)
    assert shares[0] == pytest.approx(row(found.win_by_strategy(), cell=2, strategy="steady")["estimate"])
    assert contest.cycles == []


def test_cycles_need_clear_wins_one_way():
    lows = {"rs": 0.3, "sp": 0.3, "pr": 0.3, "xr": 0.3, "rx": 0.3, "sx": 0.3, "xp": 0.24}
    payoffs = pl.DataFrame(
        [(*pair, low) for pair, low in lows.items()], ["strategy", "against", "low"], orient="row"
    )
    assert tournament.cycles(tournament.beats(payoffs, par=0.25)) == [("p", "r", "s")]
    assert tournament.cycles(["ab", "bc", "cd", "da"]) == [("a", "b", "c", "d")]
