import pytest
from support.findings import AWKWARD, HOSTILE, analysed, row

from pgsim.report.study.brief import for_terminal
from pgsim.report.terminal import show


def printed(capsys, monkeypatch, study, columns=80):
    monkeypatch.setenv("COLUMNS", str(columns))
    capsys.readouterr()
    show(for_terminal(*study))
    return capsys.readouterr().out


@pytest.mark.parametrize("columns", [80, 120])
def test_the_table_fits_and_has_the_effect_the_rules_and_the_files(tmp_path, capsys, monkeypatch, columns):
    stored, summary = study = analysed(tmp_path, compare={"edition": ["original", "recharged"]})
    lines = printed(capsys, monkeypatch, study, columns).splitlines()
    words = [line.split() for line in lines]
    effect = row(summary.effects, metric="rounds")
    (rounds,) = (line for line in words if line[:1] == ["Rounds"])
    assert float(rounds[3].replace("−", "-")) == pytest.approx(effect["estimate"], abs=0.005)
    assert " ".join(rounds[5:]) == effect["verdict"]
    assert ["discount_token", "false", "true"] in words
    assert ["Report", str(stored.folder / "report.html")] in words
    assert max(len(line) for line in lines if str(tmp_path) not in line) <= columns


def test_many_arms_take_a_line_each(tmp_path, capsys, monkeypatch):
    text = printed(
        capsys, monkeypatch, analysed(tmp_path, games=12, compare={"start_money": list(range(50, 58))})
    )
    assert sum(line.startswith("start_money = 5") and "±" in line for line in text.splitlines()) == 7


@pytest.mark.parametrize("changes", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_study_is_shown_with_its_unfinished_games(tmp_path, capsys, monkeypatch, changes):
    stored, _ = study = analysed(tmp_path, **changes)
    text = " ".join(printed(capsys, monkeypatch, study).split())
    stopped = (~stored.scan("games").collect()["finished"]).sum()
    assert (f"{stopped} of {stored.games} games stopped" if stopped else "Every game finished") in text
    assert not {"nan", "None", "inf"} & set(text.split())


def test_the_users_text_is_shown_as_it_is(tmp_path, capsys, monkeypatch):
    arms = [{"name": "usual"}, {"name": HOSTILE, "culling": True}]
    study = analysed(tmp_path, games=12, title=f"{HOSTILE}\x1b[2J", compare={}, arms=arms)
    text = printed(capsys, monkeypatch, study, 120)
    assert text.count(HOSTILE) >= 3
    assert "\x1b" not in text
