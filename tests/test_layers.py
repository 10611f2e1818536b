"""Imports point one way."""

import re
from pathlib import Path

import pgsim

PACKAGE = Path(pgsim.__file__).parent
LAYERS = (
    "model",
    "loading",
    "core",
    "game",
    "parallel",
    "stats",
    "training",
    "study",
    "experiments",
    "report",
    "cli",
)


def imports(path):
    return set(
        re.findall(r"^\s*(?:from|import) pgsim\.([\w.]+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    )


def test_no_layer_imports_a_later_one():
    forward = [
        (path.name, module)
        for depth, layer in enumerate(LAYERS)
        for path in (PACKAGE / layer).rglob("*.py")
        for module in imports(path)
        if module.split(".")[0] in LAYERS[depth + 1 :]
    ]
    assert forward == []


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


def test_the_core_holds_no_python():
    assert {path.name for path in (PACKAGE / "core").rglob("*.py")} == {"__init__.py"}


def test_statistics_know_nothing_of_the_game():
    used = {module.split(".")[0] for path in (PACKAGE / "stats").glob("*.py") for module in imports(path)}
    assert used & set(LAYERS) == {"stats"}


def test_rules_know_nothing_of_players():
    rules = list((PACKAGE / "core" / "rules").glob("*.pxd"))
    assert rules
    assert [path.name for path in rules if any("players" in module for module in imports(path))] == []


def test_players_cannot_reach_the_deck():
    """Search plays games of its own, on decks that it deals itself."""
    sources = {path: path.read_text("utf-8") for path in (PACKAGE / "core" / "players").rglob("*.pxd")}
    assert sources
    assert [path for path, text in sources.items() if re.search(r"\.hidden\b|running_game_of", text)] == []
    assert [path for path, text in sources.items() if re.search(r"\bGame\*", text)] == []
