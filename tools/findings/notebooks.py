"""Run the notebooks at full size, and store them with their outputs."""

import hashlib
import json
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import as_setup

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
STAMPS = ROOT / "results" / "notebooks"
SIGNATURE_GAMES = 50


def executed(notebook: nbformat.NotebookNode, folder: Path) -> nbformat.NotebookNode:
    """The notebook, run from top to bottom in `folder`, without the lines that tell its progress."""
    NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": str(folder)}}).execute()
    for cell in code_cells(notebook):
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for output in cell.outputs:
            if "text/html" in output.get("data", {}):
                del output.data["text/plain"]  # never shown, and that of results names a temporary folder
    return notebook


def code_cells(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """The cells that are run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def players_signature() -> str:
    """Changes when `balanced` or `expert` comes to play other games."""
    setups = (as_setup({"strategies": name}) for name in ("balanced", "expert"))
    return " ".join(signature(Simulator(setup).play(1, 0, SIGNATURE_GAMES)) for setup in setups)


def stamp(path: Path, players: str) -> str:
    """A hash of a notebook's code and outputs, the maps beside it and the players. Its prose is left out."""
    cells = [(cell.source, cell.outputs) for cell in code_cells(nbformat.read(path, as_version=4))]
    maps = [file.read_text(encoding="utf-8") for file in sorted(path.parent.glob("*.toml"))]
    return hashlib.sha256(json.dumps([cells, maps, players], sort_keys=True).encode()).hexdigest()


def refresh(path: Path, stamps: Path, players: str) -> None:
    """Run and store a notebook, unless its stamp is current. One that fails is left as it was."""
    stamp_file = stamps / f"{path.stem}.txt"
    if stamp_file.exists() and stamp_file.read_text() == stamp(path, players):
        return
    print(f"Running {path.name}", flush=True)
    nbformat.write(executed(nbformat.read(path, as_version=4), path.parent), path)
    stamps.mkdir(parents=True, exist_ok=True)
    stamp_file.write_text(stamp(path, players))


def main() -> None:
    """Refresh every notebook. The last cell of each fails if its prose is no longer true."""
    players = players_signature()
    for path in NOTEBOOKS:
        refresh(path, STAMPS, players)


if __name__ == "__main__":
    main()
