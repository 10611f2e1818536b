"""The notebooks run, are stored with clean outputs, and are run again only when that could change them."""

import json
import re
import shutil

import nbformat
import pytest
import support.checkout  # noqa: F401
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.findings import notebooks
from tools.findings.notebooks import FOLDER, NOTEBOOKS, code_cells, executed, refresh

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
SMALL = {"GAMES": 4, "EXPERT_GAMES": 4, "TRAINING_GAMES": 4, "PLAYOUTS": 2}
LARGEST_FILE = 600_000  # bytes; the picture of a board takes about 250,000


def read(path):
    return nbformat.read(path, as_version=4)


def small(path):
    """Its code at a small size, but for the closing check, which only the full size can pass."""
    sizes, *cells, _ = (cell.source for cell in code_cells(read(path)))
    sizes = re.sub(r"^([A-Z_]+) = [\d_]+", lambda size: f"{size[1]} = {SMALL[size[1]]}", sizes, flags=re.M)
    return [new_code_cell(source) for source in (sizes, *cells)]


def shown(cells):
    return [[set(output.get("data", ())) for output in cell.outputs] for cell in cells]


def test_the_notebooks_run_and_show_what_is_stored(tmp_path, monkeypatch):
    """They share one kernel and one core, since starting those would take longer than their games."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    maps = {shutil.copy(file, tmp_path) for file in FOLDER.glob("*.toml")}
    parts = {path: small(path) for path in NOTEBOOKS}
    whole = new_notebook()
    whole.cells = [cell for cells in parts.values() for cell in (new_code_cell("%reset -f"), *cells)]
    executed(whole, tmp_path)
    for path, cells in parts.items():
        assert shown(cells) == shown(code_cells(read(path))[:-1]), path.name
    assert set(map(str, tmp_path.iterdir())) == maps


@each_notebook
def test_a_notebook_is_stored_as_run_from_top_to_bottom(path):
    cells = code_cells(read(path))
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert "assert" in cells[-1].source
    assert not cells[-1].outputs


@each_notebook
def test_stored_outputs_have_a_chart_and_name_no_folder(path):
    outputs = [output.get("data", output) for cell in code_cells(read(path)) for output in cell.outputs]
    texts = [text for output in outputs for kind, text in output.items() if kind.startswith("text")]
    assert any("image/png" in output for output in outputs)
    assert not re.findall(r"(?<![\w<])/\w+/\w+", json.dumps(texts))
    assert path.stat().st_size < LARGEST_FILE


@each_notebook
def test_the_prose_asks_and_concludes_and_its_links_lead_somewhere(path):
    prose = [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]
    assert "?**" in prose[0]
    assert any("## Conclusion" in text for text in prose)
    for link in re.findall(r"]\((?!https:)([^)#]+)", " ".join(prose)):
        assert (FOLDER / link).exists()


def test_the_index_lists_every_notebook():
    listed = re.findall(r"]\((.+?\.ipynb)\)", (FOLDER / "README.md").read_text(encoding="utf-8"))
    assert listed == [path.name for path in NOTEBOOKS]


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "sum.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("A sum"), new_code_cell("1 + 1")]), path)
    return path


@pytest.mark.parametrize(
    ("change", "runs"),
    [("prose", 1), ("code", 2), ("outputs", 2), ("map", 2), ("players", 2)],
)
def test_a_notebook_is_run_again_after_any_change_but_to_its_prose(stored, monkeypatch, change, runs):
    ran, stamps = [], stored.parent / "stamps"
    monkeypatch.setattr(notebooks, "executed", lambda notebook, folder: ran.append(folder) or notebook)
    refresh(stored, stamps, "players")
    notebook = read(stored)
    if change == "map":
        stored.with_name("island.toml").write_text("cities = []")
    elif change == "outputs":
        notebook.cells[1].outputs.append(nbformat.v4.new_output("stream", text="3"))
    elif change != "players":
        notebook.cells[change == "code"].source += " + 1"
    nbformat.write(notebook, stored)
    refresh(stored, stamps, "other players" if change == "players" else "players")
    assert len(ran) == runs


def test_a_notebook_whose_check_fails_is_neither_stored_nor_stamped(stored):
    nbformat.write(new_notebook(cells=[new_code_cell("assert 1 + 1 == 3")]), stored)
    before = stored.read_bytes()
    with pytest.raises(CellExecutionError):
        refresh(stored, stored.parent / "stamps", "players")
    assert stored.read_bytes() == before
    assert list(stored.parent.iterdir()) == [stored]
