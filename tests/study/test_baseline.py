"""A baseline that is not the first arm."""

import pytest
from polars.testing import assert_frame_equal
from support.studies import play, small

from pgsim import InputError
from pgsim.study.analysis.checks import analyse_and_check
from pgsim.study.plan import plan
from pgsim.study.store.result_store import ResultStore

GRID = {"start_money": [40, 50], "discount_token": [False, True]}
ARMS = [{"name": "printed"}, {"name": "Short game", "end_cities": 14}]


@pytest.mark.parametrize(
    ("keys", "baseline", "place"),
    [
        ({"compare": GRID}, {"Start-Money": "50", "discount_token": "yes"}, 3),
        ({"compare": GRID}, {"start_money": 50}, 2),
        ({}, True, 1),
        ({"compare": {"map": ["usa", "quebec"]}}, {"map": "Québec"}, 1),
        ({"compare": {"promos": [["flux"], []]}}, {"promos": []}, 1),
        ({"compare": {"plant_changes.25.powers": [5, 6]}}, {"plant_changes": {"25": {"powers": 6}}}, 1),
        ({"arms": ARMS}, "short_game", 2),
        ({"arms": ARMS}, {"arm": "short game", "discount_token": True}, 3),
        ({"arms": ARMS}, {"end_cities": 14}, 2),
    ],
)
def test_it_names_the_same_arm_in_every_group(keys, baseline, place):
    cells = plan(small(**keys, baseline=baseline, across={"players": [3, 4]}))
    arms = len(cells) // 2
    assert [cell.baseline for cell in cells] == [place] * arms + [arms + place] * arms


@pytest.mark.parametrize(
    ("keys", "baseline", "message"),
    [
        ({"compare": GRID}, {"start_money": 45}, "no arm has start_money = 45. Allowed: 40; 50"),
        ({"compare": GRID}, {"players": 4}, "unknown compared key"),
        ({"compare": GRID}, 50, "must name its keys"),
        ({"arms": ARMS}, "printd", "Did you mean 'printed'"),
        ({"compare": {}}, "printed", "has none"),
    ],
)
def test_one_that_is_no_arm_is_refused(keys, baseline, message):
    with pytest.raises(InputError, match=message):
        plan(small(**keys, baseline=baseline))


def test_every_table_is_as_if_it_had_been_listed_first(tmp_path):
    keys = {"games": 30, "second_opinion": 4}
    play(small(**keys, compare=GRID), tmp_path / "named")  # whose games are then kept
    play(
        small(**keys, compare=GRID, baseline={"start_money": 50, "discount_token": True}), tmp_path / "named"
    )
    play(small(**keys, compare={key: values[::-1] for key, values in GRID.items()}), tmp_path / "first")
    named, first = (analyse_and_check(ResultStore(tmp_path / name)) for name in ("named", "first"))
    assert set(named.effects["baseline"]) == set(named.factorial["baseline"]) == {3}
    for table in "effects", "factorial", "second_opinion":
        frames = [
            getattr(each, table).drop("cell", "baseline", "expert_cell", strict=False)
            for each in (named, first)
        ]
        assert frames[0].height
        assert_frame_equal(*frames, check_row_order=False)
