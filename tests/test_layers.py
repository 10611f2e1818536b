"""Imports point one way."""

import re
from pathlib import Path

import pgsim

PACKAGE = Path(pgsim.__file__).parent
LAYERS = ("files", "model", "core", "records", "parallel", "study", "analysis", "report", "lab", "cli")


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


def test_rules_know_nothing_of_players_and_players_nothing_of_the_deck():
    rules, players = (sorted((PACKAGE / "core" / part).glob("*.pxd")) for part in ("rules", "players"))
    assert rules and players
    assert [path.name for path in rules if any("players" in module for module in imports(path))] == []
    assert [path.name for path in players if re.search(r"\bGame\*|\.hidden\b", path.read_text("utf-8"))] == []
