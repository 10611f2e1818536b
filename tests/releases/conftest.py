import json
import shutil
from pathlib import Path

import pytest

SNAPSHOTS = sorted(path.parent for path in Path(__file__).parent.glob("*/offered.json"))


@pytest.fixture(params=SNAPSHOTS, ids=lambda folder: folder.name)
def release(request, tmp_path, monkeypatch):
    """Moves into a copy of a release's snapshot. Gives a function that reads one of its JSON files."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "project"))
    return lambda name: json.loads(Path(f"{name}.json").read_text(encoding="utf-8"))
