"""When the second opinion and the stall warning speak, and what they say."""

import json
import shlex

import numpy as np
import polars as pl
import pytest
from support.studies import pgsim_command, without_charts

import pgsim
from pgsim.study.analysis.second_opinion import judge_gaps

TOKEN = {"discount_token": [False, True]}


def run(**keys):
    return pgsim.run(pgsim.Study(**keys), jobs=1)


def judged(*gaps, se=0.01):
    same = {"study_estimate": 0.0, "se": se, "study_se": 0.0, "covariance": 0.0, "smallest_effect": 0.1}
    deals = dict.fromkeys(["deals", "study_deals", "study_units", "shared"], 1000)
    rows = pl.DataFrame({"estimate": gaps}).with_columns(**same, **deals)
    return judge_gaps(rows).select("verdict", "agrees").rows()


def test_a_gap_must_be_shown_to_matter():
    assert judged(0.05, 0.105, -0.2) == [("agree", True), ("inconclusive", True), ("disagree", False)]


def test_many_comparisons_need_more_evidence():
    assert judged(0.125)[0][0] == "disagree"
    assert judged(0.125, *[0.1] * 50)[0][0] == "inconclusive"


@pytest.fixture(scope="module")
def token(tmp_path_factory):
    study = pgsim.Study(games=600, second_opinion=60, compare=TOKEN)
    with without_charts():
        return pgsim.run(study, out=tmp_path_factory.mktemp("a token"), jobs=1)


def test_the_gap_is_paired_by_deal(token):
    def effects(results):
        rounds = results.games.collect().pivot("discount_token", index="deal", values="rounds")
        return (rounds["true"] - rounds["false"]).to_numpy()

    own, experts = effects(token), effects(pgsim.load(token.folder / "second-opinion"))
    row = token.second_opinion.filter(metric="rounds").row(0, named=True)
    variance = own.var(ddof=1) / 600 + experts.var(ddof=1) / 60 - 2 * np.cov(own[:60], experts)[0, 1] / 600
    assert (row["gap"], row["gap_se"]) == pytest.approx((experts.mean() - own.mean(), variance**0.5))


@pytest.mark.usefixtures("unrendered_charts")
def test_both_follow_the_answer_on_the_token(token, capsys):
    disagreement, stall = token.warnings
    row = token.second_opinion.filter(metric="rounds").row(0, named=True)
    assert not row["agrees"]
    assert f"`balanced` finds that games are {-row['study_estimate']:.2f} rounds shorter" in disagreement
    assert f"`expert` finds that games are {-row['estimate']:.2f} rounds shorter" in disagreement
    assert stall.startswith("Play has stalled without the discount token.")
    token.show()
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) <= 40
    for text in " ".join(printed.split()), (token.folder / "report.html").read_text(encoding="utf-8"):
        places = [
            text.index(part) for part in ("instead of", "disagrees", "depends on who plays", "has stalled")
        ]
        assert places == sorted(places)
    assert (
        json.loads(pgsim_command(capsys, "report", token.folder, "--json")[1])["warnings"] == token.warnings
    )


def test_the_game_to_look_at_has_stalled(token, capsys):
    _, *command = shlex.split(token.warnings[1].split("To read one: ")[1])
    assert pgsim_command(capsys, *command)[0] == 0
    game = {"cell": int(command[-3]), "game": int(command[-1])}
    rounds = token.games.filter(**game).collect()["rounds"].item()
    assert token.auctions.filter(**game).collect()["round"].n_unique() <= rounds / 2


def test_a_notebook_tells_of_the_stall_and_names_no_folder(token):
    cell = token._repr_html_()
    assert "pgsim show DIR --cell 0" in cell
    assert token.folder.name not in cell


def test_without_detail_the_winners_show_the_stall():
    (stall,) = run(games=600, detail=0, game={"discount_token": False}).warnings
    assert "the winner powers 10 cities or fewer, though it takes 17" in stall


@pytest.mark.parametrize(
    "game",
    [
        {"edition": "original", "map": "italy", "players": 2},  # the weakest winners of any shipped table
        {"edition": "original", "map": "korea", "players": 2},  # and the fewest sales
        {"edition": "megawatts", "map": "korea", "players": 3, "beginner": True},
        {"plant_limit": 2},
        {"round_limit": 2},
    ],
)
def test_healthy_play_has_not_stalled(game):
    assert run(games=3000, game=game).warnings == []


def test_a_rule_that_changes_nothing_gets_one_quiet_sentence(capsys):
    results = run(games=100, second_opinion=20, compare={"round_limit": [60, 59]})
    assert results.warnings == []
    assert results.second_opinion["agrees"].all()
    results.show()
    assert "shows no disagreement" in " ".join(capsys.readouterr().out.split())


def test_where_nothing_is_compared_the_estimates_are_checked():
    results = run(games=300, second_opinion=40, game={"discount_token": False})
    row = results.second_opinion.filter(metric="rounds").row(0, named=True)
    assert row["study_estimate"] == results.estimates.filter(metric="rounds")["estimate"].item()
    assert f"`balanced` finds that a game lasts {row['study_estimate']:.2f} rounds" in results.warnings[0]


@pytest.mark.parametrize(
    "keys",
    [
        {"games": 1},
        {"retune": 200, "retunings": 2},
        {"compare": {"round_limit": [60, 2]}},
        {"compare": {"beginner": [False, True]}},
        {"compare": {"players": [3, 4]}},
        {"populations": {"plain": "robot", "mixed": ["balanced", "robot"]}},
        {"game": {"strategies": ["balanced", "robot", "robot", "robot"]}, "games": 8},
    ],
)
def test_awkward_studies_have_a_row_for_length_in_every_comparison(keys, monkeypatch):
    monkeypatch.setattr("pgsim.training.retune.search_parameters", lambda setup, start, *_, **__: start)
    results = run(**{"games": 24, "second_opinion": 6, "compare": TOKEN} | keys)
    results.show()
    cells = [table.filter(metric="rounds")["cell"] for table in (results.second_opinion, results.effects)]
    assert cells[0].equals(cells[1])
