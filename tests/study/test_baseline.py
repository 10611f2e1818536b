"""A baseline that is not the first arm."""

import pytest
from polars.testing import assert_frame_equal
from support.studies import play, small

from pgsim import InputError
from pgsim.report.charts import study_charts
from pgsim.report.document import Paragraph
from pgsim.report.study import brief, scope
from pgsim.report.study.answer import answer
from pgsim.report.study.names import arm_label
from pgsim.report.study.page import page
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


@pytest.mark.parametrize(
    "compare",
    [
        {"discount_token": [False, True]},
        {"start_money": [30, 80, 50]},
        {"end_cities": [12, 15], "discount_token": [False, True]},
    ],
    ids=["plain", "sweep", "factorial"],
)
@pytest.mark.usefixtures("blank_charts")
def test_the_answer_and_the_report_are_as_if_it_had_been_listed_first(compare, tmp_path):
    last = {key: values[-1] for key, values in compare.items()}
    reordered = {key: values[::-1] for key, values in compare.items()}
    named = play(small(games=40, detail=4, compare=compare, baseline=last), tmp_path / "named")
    first = play(small(games=40, detail=4, compare=reordered), tmp_path / "first")
    summary, expected = analyse_and_check(named), answer(first, analyse_and_check(first)).sentences
    assert expected[0] in page(named, summary)
    for document in brief.for_notebook(named, summary), brief.in_full(named, summary):
        assert Paragraph(" ".join(expected)) in document.answer
    baseline = arm_label(first, first.cells[0])
    assert f"baseline ({baseline})" in study_charts.effects(named, summary, scope.arms(named), None).note
    assert scope.sample_cells(named)[0].keys == last


@pytest.mark.usefixtures("blank_charts")
def test_the_citation_names_the_study_file_only_if_there_is_one(tmp_path):
    stored = play(small(games=4, compare={}), tmp_path)
    summary = analyse_and_check(stored)
    assert "study.toml" in page(stored, summary)
    (tmp_path / "study.toml").unlink()
    assert "study.toml" not in page(stored, summary)
