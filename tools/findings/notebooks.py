"""Run every notebook at its own size, and store it with its outputs."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def executed(notebook: nbformat.NotebookNode, folder: Path) -> nbformat.NotebookNode:
    """The notebook, run from top to bottom in `folder`, without the lines that tell its progress."""
    NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": str(folder)}}).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            for output in cell.outputs:
                if "text/html" in output.get("data", {}):
                    del output.data["text/plain"]  # never shown, and that of results names a temporary folder
    return notebook


if __name__ == "__main__":
    for path in NOTEBOOKS:
        print(path.name, flush=True)
        nbformat.write(executed(nbformat.read(path, as_version=4), path.parent), path)
