"""No sentence says more than its figures."""

import re
from dataclasses import replace

import polars as pl
import pytest
from support.findings import SHAKY, STEADY, analysed, row

from pgsim.report import wording
from pgsim.report.study import checks, clauses
from pgsim.report.study.answer import answer
from pgsim.study.metrics.builtin import all_metrics
from pgsim.study.metrics.metric import Metric

CLAIM = re.compile(
    r"\b(instead of|longer|shorter|more|fewer|less|higher|lower|later|earlier|wider|narrower)\b"
)


def told(folder, **changes):
    stored, summary = analysed(folder, **changes)
    return answer(stored, summary).sentences, summary


def rounds(summary):
    return summary.estimates.filter(metric="rounds")["estimate"].to_list()


@pytest.mark.parametrize("ends", [[17, 14], [14, 17]])
def test_the_sentence_follows_the_figures_whatever_the_title_expects(tmp_path, ends):
    sentences, summary = told(tmp_path, title="Why is it shorter?", compare={"end_cities": ends})
    before, after = rounds(summary)
    assert sentences[0] == (
        f"With {ends[1]} cities to end the game, a four-player game lasts {after:.1f} rounds "
        f"instead of {before:.1f} with {ends[0]} cities to end the game."
    )


def test_a_rough_figure_comes_with_its_interval(tmp_path):
    sentences, summary = told(tmp_path, games=12, compare={"end_cities": [14, 17]})
    effect = row(summary.effects, metric="rounds")
    assert f"(the true gap may be {effect['low']:.1f} to {effect['high']:.1f} rounds)" in sentences[0]


def test_where_nothing_differs_nothing_is_claimed(tmp_path):
    sentences, _ = told(tmp_path, games=1200, detail=0, compare={"round_limit": [60, 70]})
    assert sentences == [
        "With the round limit set to 70, nothing that was measured changes enough to matter.",
        "The length of a game changes by less than 0.1 rounds, if at all.",
    ]


@pytest.mark.parametrize("games", [1, 10])
def test_a_few_games_claim_neither_an_effect_nor_the_lack_of_one(tmp_path, games):
    (first, *bounds), _ = told(tmp_path, games=games, compare={"round_limit": [60, 70]})
    assert first.startswith("These games cannot tell whether anything changes")
    assert not CLAIM.search(first)
    assert [text[:28] for text in bounds] == ["Games could be anything from"] * (games > 1)


def test_opposite_effects_are_each_told_with_their_setting(tmp_path):
    arms = [{"name": "usual"}, {"name": "fifteen", "end_cities": 15}]
    sentences, summary = told(tmp_path, games=300, compare={}, arms=arms, across={"players": [4, 5, 6]})
    four, four_after, _, _, six, six_after = rounds(summary)
    assert f"a four-player game lasts {four_after:.1f} rounds instead of {four:.1f}" in sentences[0]
    assert sentences[2].startswith(
        f"But with 6 players it is the other way round: "
        f"a game lasts {six_after:.1f} rounds instead of {six:.1f}"
    )


def test_a_first_arm_without_an_effect_is_not_passed_over(tmp_path):
    arms = [{"name": "usual"}, {"name": "more time", "round_limit": 70}, {"name": "haste", "end_cities": 12}]
    sentences, _ = told(tmp_path, compare={}, arms=arms)
    assert sentences[0].startswith("These games cannot tell whether anything changes with more time")
    assert sentences[1].startswith("With haste, a four-player game lasts")


def test_many_arms_are_counted_and_the_extremes_come_with_a_warning(tmp_path):
    arms = [{"name": f"an end at {cities}", "end_cities": cities} for cities in (15, 9, 11, 12, 13, 17)]
    sentences, summary = told(tmp_path, compare={}, arms=arms)
    baseline, shortest, *_, longest = rounds(summary)
    assert sentences[0].startswith(
        f"With an end at 9, a four-player game lasts {shortest:.1f} rounds instead of {baseline:.1f} "
        f"with an end at 15; with an end at 17 it is {longest:.1f}"
    )
    assert re.search("in 5 of 5 comparisons.*overstate", sentences[-1])


def test_an_effect_that_depends_on_the_players_is_said_to(tmp_path):
    populations = {"noisy": [SHAKY | {"name": "varied"}], "robots": "robot"}
    stored, summary = analysed(
        tmp_path, games=600, game={}, populations=populations, compare={"strategies.varied.noise": [0, 50]}
    )
    (caution,) = checks.cautions(stored, summary)
    assert caution.text.startswith("The answer depends on who plays: the populations of players differ on")
    assert not any("the same way" in sentence for sentence in answer(stored, summary).sentences)


@pytest.mark.parametrize(
    ("figures", "verdict", "said"),
    [
        ((0.9, 1.0, 1.1), "disagree", "disagrees: it finds that games are 1.0 rounds longer."),
        ((-1.1, -1.0, -0.9), "agree", "agrees: it finds that games are 1.0 rounds shorter."),
        (
            (-1.9, -1.0, -0.1),
            "inconclusive",
            "points the same way: it finds that games are 1.0 rounds shorter.",
        ),
        ((-3.0, -1.0, 1.0), "inconclusive", "but has too few games to confirm it."),
    ],
)
def test_the_second_opinion_is_told_as_its_verdict_allows(tmp_path, figures, verdict, said):
    stored, summary = analysed(tmp_path, games=30, compare={"end_cities": [17, 12]})
    own = {"study_low": -1.1, "study_estimate": -1.0, "study_high": -0.9, "verdict": verdict}
    experts = dict(zip(("low", "estimate", "high"), figures, strict=True))
    opinion = pl.DataFrame([{"cell": 1, "metric": "rounds"} | own | experts])
    assert answer(stored, replace(summary, second_opinion=opinion)).sentences[-1].endswith(said)


def test_a_rule_that_never_came_into_play_is_named(tmp_path):
    game = {"strategies": "robot", "end_cities": 4}
    (caution,) = checks.cautions(
        *analysed(tmp_path, games=20, game=game, compare={"nuclear_phase_out": [False, True]})
    )
    assert caution.text == "The nuclear phase-out never came into play in a finished game."


@pytest.mark.parametrize(
    ("difference", "words"), [(-0.012, "1 percentage point less"), (0.11, "11 percentage points more")]
)
def test_a_single_percentage_point_is_singular(difference, words):
    metric = all_metrics([], [])["decided_on_money"]
    assert clauses.change(metric, difference) == f"money decides the game {words} often"


def test_any_metric_has_a_before_and_after():
    own = Metric("gap", "Cash {gap}", "", "Elektro", 5, "the gap is {} [wider|narrower]", ("rounds",))
    assert clauses.before_and_after(own, 30.2, 41.4) == "“Cash {gap}” averages 41 Elektro instead of 30"
    assert clauses.before_and_after(own, 30.2, 30.4) == "“Cash {gap}” averages 30.4 Elektro instead of 30.2"
    for metric in all_metrics(["a strategy"], ["Subsidy"]).values():
        assert re.fullmatch(r"[^{}\[\]]+ instead of [\d.%]+", clauses.before_and_after(metric, 0.25, 0.5))


@pytest.mark.parametrize(
    ("changes", "opening"),
    [
        ({"games": 12}, "Too few games were played to show or rule out that a place"),
        ({"games": 600, "smallest_effects": {"win_order": 0.2}}, "No place in round 1's order is far"),
        (
            {"games": 600, "game": {"strategies": "robot", "start_bonus": [0, 0, 60]}},
            "Round 1's order is uneven: the player who starts 3rd",
        ),
    ],
)
def test_seats_are_called_fair_only_by_the_equivalence_test(tmp_path, changes, opening):
    sentences, _ = told(tmp_path, compare={}, **changes)
    assert sentences[-1].startswith(opening)


def test_a_tournament_too_small_to_tell_names_no_winner(tmp_path):
    twin = STEADY | {"name": "twin", "noise": 1}
    pairings = [[STEADY, twin, twin, twin], [twin, STEADY, STEADY, STEADY]]
    sentences, _ = told(tmp_path, games=16, game={}, compare={"strategies": pairings})
    assert any(sentence.startswith("The games cannot tell which of") for sentence in sentences)


@pytest.mark.parametrize(
    ("figures", "unit", "text"),
    [
        ((-0.2549, -0.2701, -0.2397), "rounds", "−0.255 ±0.016"),
        ((-0.0001, -0.0401, 0.0399), "rounds", "0.00 ±0.04"),
        ((0.053, 0.0468, 0.0592), "share", "+5.3 ±0.7 pt"),
        ((2.0, None, None), "cities", "+2.00"),
        ((None, None, None), "share", "–"),
    ],
)
def test_figures_have_the_digits_that_their_intervals_bear(figures, unit, text):
    figures = dict(zip(("estimate", "low", "high"), figures, strict=True))
    assert wording.plus_minus(figures, unit, signed=True) == text


def test_the_figures_of_a_column_have_the_same_decimals():
    rows = [{"estimate": 10.3, "low": 10.3 - side, "high": 10.3 + side} for side in (0.0149, 0.0499, 0.1999)]
    assert wording.plus_minus(rows[0], "rounds") == "10.300 ±0.015"
    column = wording.Column.of(rows, "rounds")
    assert list(map(column.plus_minus, rows)) == ["10.30 ±0.02", "10.30 ±0.05", "10.30 ±0.20"]
