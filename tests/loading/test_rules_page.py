"""The manual keeps up with the rules and maps, and what it tells people to write works."""

import re
import tomllib
from pathlib import Path

from support.material import robots

from pgsim.loading.catalogue import MAPS
from pgsim.model.rules import DEFINITIONS, PROMOS

RULES_PAGE, MAPS_PAGE, OWN_MATERIAL_PAGE = (
    (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    for name in ("rules.md", "maps.md", "own-material.md")
)


def test_every_rule_promo_card_and_map_is_in_the_manual():
    assert {*DEFINITIONS, *PROMOS} <= set(re.findall(r"`([\w-]+)", RULES_PAGE + MAPS_PAGE))
    assert set(MAPS.names()) <= set(re.findall(r"[\w-]+", MAPS_PAGE))


def test_each_way_to_change_a_rule_changes_the_game():
    table = RULES_PAGE.partition("| To change | Write |")[2].partition("\n\n")[0]
    examples = re.findall(r"`([^`]+ = [^`]+)`", table)
    assert len(examples) > 15
    for example in examples:
        game = {"map": "korea"} if example.startswith("north") else {"edition": "megawatts", "map": "germany"}
        games = [game | {"players": players, "culling": False} for players in (2, 4)]
        changed = [robots(**game | tomllib.loads(example)) for game in games]
        assert changed != [robots(**game) for game in games], example


def test_the_sample_map_and_edition_can_be_played(tmp_path):
    for name, text in re.findall(r"```text\n# (\S+)\n(.*?)```", OWN_MATERIAL_PAGE, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    rules = robots(tmp_path, edition="lean.toml", map="island.toml").rules
    assert (rules.start_money, rules.end_cities, rules.coal_storage) == (40, 6, True)
