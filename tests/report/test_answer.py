"""No sentence says more than its figures."""

import re

import pytest
from support.findings import SHAKY, STEADY, analysed, row

from pgsim.report import wording
from pgsim.report.study.answer import answer

CLAIM = re.compile(r"\b(longer|shorter|more|fewer|less|higher|lower|later|earlier|wider|narrower)\b")


def told(folder, **changes):
    stored, summary = analysed(folder, **changes)
    return [sentence for passage in answer(stored, summary) for sentence in passage.sentences], summary


@pytest.mark.parametrize(("ends", "word"), [([17, 14], "shorter"), ([14, 17], "longer")])
def test_the_sentence_follows_the_sign_and_gives_the_figures(tmp_path, ends, word):
    sentences, summary = told(tmp_path, compare={"end_cities": ends})
    effect = row(summary.effects, metric="rounds")
    low, size, high = sorted(abs(effect[figure]) for figure in ("low", "estimate", "high"))
    assert sentences[0] == f"Games are {size:.2f} rounds {word} (95% interval {low:.2f} to {high:.2f})."


def test_where_nothing_differs_nothing_is_claimed(tmp_path):
    sentences, _ = told(tmp_path, games=1200, detail=0, compare={"round_limit": [60, 70]})
    assert sentences == [
        "Nothing that was measured changes enough to matter.",
        "As for a change in length, its 95% interval is −0.003 to +0.003 rounds.",
    ]


def test_ten_games_claim_neither_an_effect_nor_the_lack_of_one(tmp_path):
    sentences, _ = told(tmp_path, games=10, compare={"round_limit": [60, 70]})
    assert sentences[0] == "No effect was found on any measure of the game."
    assert sentences[-1].startswith("Too few games were played")
    assert not any(CLAIM.search(re.sub(r"\d+ more", "", s)) or "is no effect" in s for s in sentences)


def test_opposite_effects_are_each_told_with_their_setting(tmp_path):
    arms = [{"name": "usual"}, {"name": "fifteen", "end_cities": 15}]
    sentences, _ = told(tmp_path, games=300, compare={}, arms=arms, across={"players": [4, 5, 6]})
    assert re.fullmatch(
        r"Games are .* longer .* with players = 6; but games are .* shorter .* with players = 4\.",
        sentences[0],
    )


def test_many_arms_are_counted_and_the_largest_comes_with_a_warning(tmp_path):
    sentences, _ = told(tmp_path, compare={"end_cities": [15, 9, 11, 12, 13, 17]})
    assert sentences[0].startswith(
        "Rounds, in 5 comparisons: higher in 1 and lower in 4. "
        "The largest measured is with end_cities = 9: games are"
    )
    assert any("overstated" in sentence for sentence in sentences)


def test_an_effect_that_depends_on_the_players_is_said_to(tmp_path):
    populations = {"noisy": [SHAKY | {"name": "varied"}], "robots": "robot"}
    sentences, _ = told(
        tmp_path, games=600, game={}, populations=populations, compare={"strategies.varied.noise": [0, 50]}
    )
    assert any(sentence.startswith("The effect depends on the players for") for sentence in sentences)
    assert not any("agree in sign and size" in sentence for sentence in sentences)


@pytest.mark.parametrize(
    ("changes", "opening"),
    [
        ({"games": 12}, "Too few games were played to show or rule out that a place"),
        ({"games": 600, "smallest_effects": {"win_order": 0.2}}, "No place in round 1's order is far"),
        (
            {"games": 600, "game": {"strategies": "robot", "start_bonus": [0, 0, 60]}},
            "Round 1's order is shown to be uneven. Furthest from par: the player who starts 3rd",
        ),
    ],
)
def test_seats_are_called_fair_only_by_the_equivalence_test(tmp_path, changes, opening):
    sentences, _ = told(tmp_path, compare={}, **changes)
    assert sentences[2].startswith(opening)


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
