"""pgsim audit finds what was planted, and counts links as the rules pay for them."""

import json

import polars as pl
import pytest
from support.studies import pgsim_command

import pgsim
from pgsim.experiments.audit.board import links_to
from pgsim.loading.setup import resolve_setup

ZONE = ["red", "yellow", "cyan", "purple"]
PLANTED = {
    "zone": ZONE,
    "plant_changes.21": ["coal", 3, 1],
    "plant_changes.12": ["eco", 0, 6],
    "links.Essen.Kassel": 40,
    "links.Trier.Aachen": 90,
    "links.Trier.Köln": 90,
    "links.Trier.Wiesbaden": 90,
    "links.Trier.Saarbrücken": 90,
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    return pgsim.audit(PLANTED, out=folder, games=500, jobs=1), folder


def test_each_planting_is_among_the_first_three_of_its_kind(planted):
    facts = planted[0].facts
    assert 21 in facts["weak_plants"][:3]
    assert 12 in facts["strong_plants"][:3]
    assert "Trier" in facts["weak_starts"][:3]
    assert {"Essen", "Kassel"} in map(set, facts["unused_links"][:3])


def test_the_fixes_name_the_plantings_and_end_the_page(planted):
    audit, folder = planted
    fixes, page = " ".join(audit.facts["fixes"]), (folder / "audit.html").read_text(encoding="utf-8")
    for words in ("Plant 12", "Plant 21", "Trier is cut off", "Kassel"):
        assert words in fixes
        assert page.rindex(words) > page.rindex("<img")


def test_the_tables_are_written_beside_the_page(planted):
    audit, folder = planted
    for name, table in audit.tables.items():
        assert pl.read_csv(folder / f"{name}.csv").shape == table.shape


def test_a_link_outside_the_zone_is_not_called_unused(planted):
    audit = planted[0]
    assert audit.tables["links"].filter(city="Flensburg").select("in_play", "paid_for").rows() == [(0, None)]
    assert not any("Flensburg" in link for link in audit.facts["unused_links"])


@pytest.mark.parametrize(
    ("cap", "expected"), [(None, [{"Essen", "Düsseldorf"}, {"Düsseldorf", "Köln"}]), (5, [])]
)
def test_a_house_pays_for_the_cheapest_route_unless_the_cap_is_cheaper(cap, expected):
    setup = resolve_setup({"zone": ZONE})
    found = links_to(setup.board, setup.zones[0], ["Kassel", "Essen"], "Köln", cap)
    assert found == set(map(frozenset, expected))


@pytest.mark.usefixtures("unrendered_charts")
def test_the_printed_game_has_no_fault(capsys, tmp_path):
    options = "--games", 200, "--jobs", 1, "--out", tmp_path, "--json"
    status, printed, _ = pgsim_command(capsys, "audit", *options)
    assert status == 0
    assert json.loads(printed)["fixes"] == []
