import re
from dataclasses import replace

import polars as pl
import pytest
from support.findings import AWKWARD, HOSTILE, analysed, row

from pgsim.report.study.brief import for_terminal, in_full
from pgsim.report.terminal import show


def printed(capsys, monkeypatch, study, columns=80, view=in_full):
    monkeypatch.setenv("COLUMNS", str(columns))
    capsys.readouterr()
    show(view(*study))
    return capsys.readouterr().out


@pytest.mark.parametrize("columns", [80, 120])
def test_the_table_fits_and_has_the_effect_the_rules_and_the_files(tmp_path, capsys, monkeypatch, columns):
    stored, summary = study = analysed(tmp_path, compare={"edition": ["original", "recharged"]})
    (stored.folder / "report.html").touch()
    lines = printed(capsys, monkeypatch, study, columns).splitlines()
    words = [line.split() for line in lines]
    effect = row(summary.effects, metric="rounds")
    (rounds,) = (line for line in words if line[:1] == ["Rounds"] and "with" not in line[1:2])
    assert float(rounds[3].replace("−", "-")) == pytest.approx(effect["estimate"], abs=0.005)
    assert " ".join(rounds[5:]) == effect["verdict"]
    assert ["discount_token", "false", "true"] in words
    assert ["Report", str(stored.folder / "report.html")] in words
    assert not any("effects.csv" in line for line in lines)  # which was never written
    assert max(len(line) for line in lines if str(tmp_path) not in line) <= columns


def test_many_arms_take_a_line_each(tmp_path, capsys, monkeypatch):
    text = printed(
        capsys, monkeypatch, analysed(tmp_path, games=12, compare={"start_money": list(range(50, 58))})
    )
    assert sum(line[2:].startswith(" Elektro to start") and "±" in line for line in text.splitlines()) == 7


@pytest.mark.parametrize(
    "changes",
    [
        {"compare": {}, "arms": [{"name": f"variant {n}", "end_cities": 5 + n % 12} for n in range(18)]},
        {"across": {"map": ["germany", "usa", "italy", "france"], "players": [3, 4, 5, 6]}},
        {"compare": {"start_money": list(range(40, 48)), "end_cities": [5, 6, 7]}},
        {"compare": {}, "across": {"map": ["germany", "usa"], "culling": [False, True]}},
    ],
    ids=["many arms", "many groups", "a wide grid", "nothing compared"],
)
def test_a_large_study_fits_one_screen_in_words(tmp_path, capsys, monkeypatch, changes):
    text = printed(capsys, monkeypatch, analysed(tmp_path, games=12, detail=0, **changes), view=for_terminal)
    lines = text.replace(str(tmp_path), "DIR").splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 80
    assert re.search("instead of|lasts", " ".join(lines[1:5]))
    assert not re.search(r"\w = |_", " ".join(lines).replace("  ", "|"))


def test_the_baseline_need_not_be_the_first_arm(tmp_path, capsys, monkeypatch):
    stored, summary = analysed(tmp_path, compare={"end_cities": [17, 12]})
    stored.cells[:] = stored.groups[0][:] = [replace(cell, baseline=1) for cell in stored.cells]
    turned = {"estimate": -pl.col("estimate"), "low": -pl.col("high"), "high": -pl.col("low")}
    study = stored, replace(summary, effects=summary.effects.with_columns(cell=0, baseline=1, **turned))
    after, before = summary.estimates.filter(metric="rounds")["estimate"]
    for view in (for_terminal, in_full):
        text = " ".join(printed(capsys, monkeypatch, study, view=view).split())
        assert f"lasts {after:.1f} rounds instead of {before:.1f} with 12 cities" in text


@pytest.mark.parametrize("changes", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_study_is_shown_with_its_unfinished_games(tmp_path, capsys, monkeypatch, changes):
    stored, _ = study = analysed(tmp_path, **changes)
    stopped = (~stored.scan("games").collect()["finished"]).sum()
    for view in (for_terminal, in_full):
        text = " ".join(printed(capsys, monkeypatch, study, view=view).split())
        assert (f"{stopped} of {stored.games} games stopped" if stopped else "Every game finished") in text
        assert not {"nan", "None", "inf"} & set(text.split())


def test_the_users_text_is_shown_as_it_is(tmp_path, capsys, monkeypatch):
    arms = [{"name": "usual"}, {"name": HOSTILE, "culling": True}]
    study = analysed(tmp_path, games=12, title=f"{HOSTILE}\x1b[2J", compare={}, arms=arms)
    for view in (for_terminal, in_full):
        text = printed(capsys, monkeypatch, study, 120, view)
        assert " ".join(text.split()).count(HOSTILE) >= 3
        assert "\x1b" not in text


@pytest.mark.parametrize("money", [[50, 80], [50, 65, 80]])
def test_the_short_answer_shows_the_users_own_metric_though_it_does_not_change(
    tmp_path, capsys, monkeypatch, money
):
    metrics = {"marathon": {"value": "rounds > 50", "label": "Marathon"}}
    study = analysed(tmp_path, compare={"start_money": money}, metrics=metrics)
    assert "Marathon" in printed(capsys, monkeypatch, study, view=for_terminal)
