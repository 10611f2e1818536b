"""A map's tolls, spaces and rules in CSV files and workbooks."""

import csv
import io
from dataclasses import replace
from itertools import combinations
from math import dist

import openpyxl
import pytest
from support.material import robots, write_island

from pgsim.errors import InputError
from pgsim.loading.catalogue import MAPS
from pgsim.loading.export import map_sheets
from pgsim.loading.maps import load_map
from pgsim.loading.place_tables import read_costs
from pgsim.model.board import parts
from pgsim.model.diff import diff
from pgsim.model.frozen import FrozenDict
from pgsim.notices import PgsimWarning
from pgsim.report.catalogue import ENTRY


def write_csv(folder, name):
    for part, text in map_sheets(name).items():
        (folder / f"mine-{part}.csv").write_text(text, encoding="utf-8")
    return "mine-links.csv"


def write_workbook(folder, name):
    book = openpyxl.Workbook()
    for part, text in map_sheets(name).items():
        sheet = book.create_sheet(part)
        for row in csv.reader(io.StringIO(text.lstrip("\ufeff"))):
            sheet.append([True if cell == "true" else int(cell) if cell.isdigit() else cell for cell in row])
    book.save(folder / "mine.xlsx")
    return "mine.xlsx"


def write_toml_over_csv(folder, name):
    write_csv(folder, name)
    lines = [f'{part} = "mine-{part}.csv"\n' for part in map_sheets(name)]
    (folder / "mine.toml").write_text("".join(lines))
    return "mine.toml"


@pytest.mark.parametrize("write", [write_csv, write_workbook, write_toml_over_csv])
@pytest.mark.parametrize("name", MAPS.names())
def test_an_exported_map_plays_as_the_shipped_one(tmp_path, name, write):
    file = write(tmp_path, name)
    for edition in load_map(name, None).editions or ["original", "recharged"]:
        games = (robots(tmp_path, map=spec, edition=edition, players=2) for spec in (name, file))
        assert diff(*games) == {"map": (name, "mine")}


@pytest.mark.parametrize(
    ("cell", "costs"),
    [
        ("10 + 12", (10, 12)),
        ("10, 12", (10, 12)),
        ("10;12", (10, 12)),
        ("10 12", (10, 12)),
        ("10,0", (10,)),
        ("10.0", (10,)),
        ("0", (0,)),
        ("-", ()),
    ],
)
def test_a_cell_of_spaces(cell, costs):
    assert read_costs(cell) == costs


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("regions,3\nculling,\n", r"island-rules.csv, line 3: a row needs both"),
        ("regions,3\nregions,2\n", "line 3: regions is given twice"),
        ("cullng,true\n", "island-rules.csv: unknown key 'cullng'. Did you mean 'culling'"),
        ("original.cullng,true\n", "Did you mean 'culling'"),
        ("house_costs,1,2,3\n", "a cell with a comma needs quotes"),
        ("route_cap,far\n", "island-rules.csv: route_cap must be a whole number"),
    ],
)
def test_a_fault_in_a_sheet_of_rules_is_named(tmp_path, rows, cause):
    write_island(tmp_path)
    (tmp_path / "island-rules.csv").write_text(f"rule,value\n{rows}")
    with pytest.raises(InputError, match=cause):
        robots(tmp_path, map="island-cities.csv")


def test_a_file_of_rules_with_other_columns_earns_a_warning(tmp_path):
    write_island(tmp_path)
    (tmp_path / "island-rules.csv").write_text("idea,note\nculling,perhaps\n")
    with pytest.warns(PgsimWarning, match="island-rules.csv: no rules were read"):
        assert load_map("island-cities.csv", tmp_path).rules.typed == {}


def test_checking_a_map_finds_that_it_is_in_parts(tmp_path):
    file = str(tmp_path / write_csv(tmp_path, "uk-ireland"))
    assert "second_network" in ENTRY["maps"](file, None)["rules"]
    (tmp_path / "mine-rules.csv").unlink()
    with pytest.raises(InputError, match="the map mine is not connected"):
        ENTRY["maps"](file, None)


@pytest.mark.parametrize("name", ["australia", "uk-ireland"])
@pytest.mark.parametrize("sited", [0, 1])
def test_islands_without_sites_are_laid_out_apart(name, sited):
    board = load_map(name, None).board
    at = replace(board, sites=FrozenDict(list(board.sites.items())[:sited])).positions()
    links = sorted(dist(at[a], at[b]) for a, b, _ in board.links)
    for one, other in combinations(parts(board, board.regions), 2):
        assert links[len(links) // 2] < min(dist(at[a], at[b]) for a in one for b in other) < 20 * links[-1]
