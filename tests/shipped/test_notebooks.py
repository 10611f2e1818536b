"""The notebooks run, are stored with their outputs, and leave every result to those outputs."""

import json
import operator
import re

import nbformat
import pytest
from support.checkout import ROOT

from tools.findings.notebooks import NOTEBOOKS, executed

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def shown(notebook_cells):
    return [set(output.data) for cell in notebook_cells for output in cell.get("outputs", [])]


@each_notebook
def test_a_notebook_runs_and_shows_what_is_stored(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PGSIM_NOTEBOOK_GAMES", "60")
    notebook = executed(nbformat.read(path, as_version=4), tmp_path)
    assert shown(notebook.cells) == shown(cells(path, "code"))
    assert any("image/png" in kinds for kinds in shown(notebook.cells))
    assert not list(tmp_path.iterdir())


@each_notebook
def test_stored_outputs_name_no_folder(path):
    texts = [
        text
        for cell in cells(path, "code")
        for output in cell.outputs
        for kind, text in output.data.items()
        if kind.startswith("text/")
    ]
    assert not re.findall(r"(?<![\w<])/\w+/\w+", json.dumps(texts))


@each_notebook
def test_the_prose_asks_and_gives_limits_but_no_measured_figure(path):
    prose = [cell.source for cell in cells(path, "markdown")]
    assert "?**" in prose[0]
    assert prose[-1].startswith("## What this does not show")
    assert not re.findall(r"\d\.\d|\d ?%|±", " ".join(prose))
    for link in re.findall(r"]\(([^)#]+)", " ".join(prose)):
        assert (ROOT / "notebooks" / link).exists()


@pytest.mark.parametrize(
    ("comparison", "said", "relation"),
    [
        ('{"start_money": [50, 150]}', "With 150 Elektro to start", operator.lt),
        ('{"start_money": [150, 50]}', "With 50 Elektro to start", operator.gt),
        ('{"round_limit": [60, 61]}', "cannot tell whether anything changes", None),
    ],
    ids=["richer", "reversed", "nothing differs"],
)
def test_the_answer_of_the_tour_follows_its_figures(comparison, said, relation):
    (question,) = (cell.source for cell in cells(NOTEBOOKS[0], "code") if "pgsim.Study" in cell.source)
    names = {"GAMES": 300}
    exec("import pgsim\n" + question.replace('{"start_money": [50, 60]}', comparison), names)
    answer = names["results"]._repr_html_()
    assert said in answer
    figures = re.findall(r"lasts ([\d.]+) rounds instead of (\d+\.\d+)", answer)
    assert [relation(float(after), float(before)) for after, before in figures] == [True] * bool(relation)
