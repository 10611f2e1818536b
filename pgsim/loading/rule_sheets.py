"""A map's rules in a spreadsheet: a sheet of rules and values, and the spaces in its sheet of cities."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import sheets
from pgsim.loading.place_tables import read_costs
from pgsim.loading.text import parse_value
from pgsim.loading.values import ErrorCollector
from pgsim.model.forms import STEPS

RULES = sheets.Sheet({"rule": ("key", "switch"), "value": ()}, required=2, title="rules")


def read_rules(path: Path) -> dict[str, Any]:
    """The rules of a sheet, by their keys as typed."""
    rules: dict[str, Any] = {}
    with ErrorCollector() as errors:
        for place, cells in RULES.read(path):
            with errors.at(place):
                if not cells["rule"] or not cells["value"]:
                    raise InputError("a row needs both a rule and its value; write false to turn a rule off")
                value = parse_value(cells["value"])
                if rules.setdefault(cells["rule"], value) != value:
                    raise InputError(f"{cells['rule']} is given twice")
    return rules


def spaces_of(city_rows: Iterable[sheets.Row]) -> dict[str, Any]:
    """The `city_spaces` of the cities that have a cell in any Step's column, as dotted keys."""
    rules = {}
    with ErrorCollector() as errors:
        for place, cells in city_rows:
            with errors.at(place):
                if cells.keys() & STEPS:
                    rules[f"city_spaces.{cells['city']}"] = [read_costs(cells.get(step)) for step in STEPS]
    return rules
