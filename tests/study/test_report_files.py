"""A report never replaces a better one, and one that cannot be written does not cost the findings."""

import errno
import json
import shutil
from pathlib import Path

import pytest
from support.studies import files, pgsim_command, small, without_charts

import pgsim
from pgsim.report.study import page


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    with without_charts():
        return pgsim.run(small(games=40), out=tmp_path_factory.mktemp("reported"), jobs=1)


@pytest.fixture
def out(reported, tmp_path):
    return shutil.copytree(reported.folder, tmp_path / "out")


@pytest.fixture
def quick_page(reported, monkeypatch):
    monkeypatch.setattr(page, "page", lambda stored, _: f"{stored.games} games")


def refuse_to_replace(monkeypatch, pattern):
    """As Windows does while another program has a file open."""
    real = Path.replace

    def replace(draft, target):
        if target.match(pattern):
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(draft, target)

    monkeypatch.setattr(Path, "replace", replace)


@pytest.mark.usefixtures("unrendered_charts")
def test_lost_detail_costs_no_other_estimate_and_no_file(reported, out, capsys):
    shutil.rmtree(out / "auctions")
    before = files(out)
    status, printed, _ = pgsim_command(capsys, "report", out, "--json")
    answer = json.loads(printed)
    changed = [row for row in answer["estimates"] if row not in reported.estimates.to_dicts()]
    assert (status, {(row["metric"], row["games"]) for row in changed}) == (0, {("rounds_without_sale", 0)})
    assert "It has all of its 80 games, but auctions/" in answer["warnings"][0]
    assert files(out) == before


@pytest.mark.parametrize("lost", ["seats/*", "games/cell001*", "*/cell001* parts.jsonl"])
def test_lost_games_leave_the_good_report(out, quick_page, capsys, lost):
    for pattern in lost.split():
        for path in list(out.glob(pattern)):
            path.unlink()
    before = files(out)
    status, _, told = pgsim_command(capsys, "report", out)
    assert (status, "Kept as they were" in told) == (0, True)
    assert files(out) == before


@pytest.mark.parametrize("pattern", ["*", "effects.csv"])
def test_a_file_that_cannot_be_written_is_named_below_the_findings(
    out, quick_page, monkeypatch, capsys, pattern
):
    refuse_to_replace(monkeypatch, pattern)
    before = files(out)
    status, printed, told = pgsim_command(capsys, "report", out)
    assert (status, "With the discount token" in printed) == (0, True)
    assert f"Cannot write {out / 'effects.csv'}" in told
    assert files(out).keys() == before.keys()
    assert files(out)["effects.csv"] == before["effects.csv"]


def test_a_study_is_extended_while_its_effects_are_open(out, quick_page, monkeypatch):
    refuse_to_replace(monkeypatch, "effects.csv")
    with pytest.warns(UserWarning, match=r"effects\.csv"):
        results = pgsim.run(small(games=50), out=out, jobs=1)
    assert "effects.csv" in results.warnings[0]
    assert (out / "report.html").read_text() == "100 games"
    with pytest.raises(pgsim.PgsimError, match=r"effects\.csv"):
        results.report()
