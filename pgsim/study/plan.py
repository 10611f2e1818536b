"""A study's cells: every combination of what it varies, each resolved to a game that can be played."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, product

from pgsim.errors import InputError
from pgsim.loading.editions import load_edition
from pgsim.loading.house_rules import FIELD_PREFIX, field_value
from pgsim.loading.maps import load_map
from pgsim.loading.setup import DEFAULT_EDITION, house_rule_names, resolve_setup
from pgsim.loading.values import error_context
from pgsim.model.limits import MAX_CELLS, MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.notices import warn
from pgsim.study.baseline import baseline_place
from pgsim.study.keys import STRATEGY_PREFIX, covers
from pgsim.study.labels import Label, distinct, label, may_be_one_list, of_one_type, one_line
from pgsim.study.rule_fields import RuleFields
from pgsim.study.seating import Seating
from pgsim.study.spec import Study

COMMON_MAP = "germany"


@dataclass(frozen=True)
class Cell:
    """One arm of the comparison, for one combination of [across] and one population."""

    index: int
    keys: dict[str, Label | None]  # what is varied, as it appears in the columns of results
    arm: str
    group: int  # the cells that are compared with each other
    population: str | None
    baseline: int  # the index of the cell that the group's others are compared with
    setup: Setup

    def whole_deals(self, games: int) -> int:
        """A number of games, rounded up so that each deal is played in every rotation."""
        return -(-games // self.setup.rotations) * self.setup.rotations


def baseline_first(group: Iterable[Cell]) -> list[Cell]:
    """A group's baseline, and then its other arms in their order."""
    return sorted(group, key=lambda cell: cell.index != cell.baseline)


def compared_keys(study: Study) -> tuple[str, ...]:
    """The columns that tell the arms of a group apart."""
    return (*(["arm"] if study.arms else []), *study.compare)


def plan(study: Study) -> list[Cell]:
    """Resolve every cell, so that any mistake is found before the first game."""
    axes = _axes(study)
    with study.naming_file():
        _check_size(study, math.prod(map(len, axes.values())))
        picks = [
            dict(zip(axes, pick, strict=True)) for pick in product(*(range(len(a)) for a in axes.values()))
        ]
        seating, fields = Seating(study.strategies, study.folder), RuleFields()
        choices = [{key: axes[key][at] for key, at in pick.items()} for pick in picks]
        setups = [_setup(study, chosen, seating, fields) for chosen in choices]
        seating.check_all_used()
        fields.check_all_used()
        columns = _columns(study, picks, setups)
        labels = [{key: column[index] for key, column in columns.items()} for index in range(len(setups))]
        arms = math.prod(len(axes[key]) for key in compared_keys(study))
        baseline = baseline_place(study, labels[:arms], choices[:arms])
    for key, values in (study.across | study.compare).items():
        if may_be_one_list(key, values, setups[0]):
            written = json.dumps(values, default=str)
            kind = "arms" if key in study.compare else "settings"
            warn(
                f"{key} = {written} is played as {len(values)} {kind}, each with one of these. "
                f"If it is meant as one value, write {key} = [{written}], and the other values beside it."
            )
    cells = []
    for index, (keys, setup) in enumerate(zip(labels, setups, strict=True)):
        population = str(keys["population"]) if study.populations else None
        group = index // arms
        cells.append(
            Cell(index, keys, _arm_label(study, keys), group, population, group * arms + baseline, setup)
        )
    return cells


def _axes(study: Study) -> dict[str, list[object]]:
    """Everything that varies, slowest first, so that a group's cells are neighbours."""
    populations: dict[str, list[object]] = {"population": [*study.populations]} if study.populations else {}
    arms: dict[str, list[object]] = {"arm": [*study.arms]} if study.arms else {}
    return populations | study.across | arms | study.compare


def _check_size(study: Study, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"The study has {cells:,} cells, and the limit is {MAX_CELLS:,}. Vary fewer values.")
    if (games := cells * (study.games or 0)) > MAX_GAMES:
        raise InputError(f"The study has {games:,} games in all, and the limit is {MAX_GAMES:,}.")


def _setup(study: Study, chosen: Mapping[str, object], seating: Seating, fields: RuleFields) -> Setup:
    varied = {key: value for key, value in chosen.items() if key not in ("population", "arm")}
    arm = study.arms.get(str(chosen.get("arm")), {})
    common = {key: value for key, value in study.game.items() if not any(covers(own, key) for own in arm)}
    settings = common | arm | varied
    parameters = {key: settings.pop(key) for key in list(settings) if key.startswith(STRATEGY_PREFIX)}
    with error_context(chosen and f"where {one_line(chosen)}"):
        if "strategies" in settings:
            settings["strategies"] = seating.spell_out(settings["strategies"])
        if "map" not in settings and _varies_edition(study) and _plays_on_common_map(study, settings):
            settings["map"] = COMMON_MAP
        if given := {key: settings.pop(key) for key in list(settings) if key.startswith(FIELD_PREFIX)}:
            rules = house_rule_names(settings, study.folder)
            settings |= fields.applying(given, rules, str(chosen.get("arm")), arm)
        setup = resolve_setup(settings, study.folder)
        if study.populations:
            setup = seating.populate(setup, study.populations[str(chosen["population"])])
        return seating.vary(setup, parameters)


def _varies_edition(study: Study) -> bool:
    return "edition" in {*study.compare, *study.across, *chain.from_iterable(study.arms.values())}


def _plays_on_common_map(study: Study, settings: Mapping[str, object]) -> bool:
    """Editions are compared on one board where they can be, so that only the rules differ."""
    edition = load_edition(settings.get("edition", DEFAULT_EDITION), study.folder)
    return edition.plays_on(load_map(COMMON_MAP, None))


def _columns(study: Study, picks: list[dict[str, int]], setups: list[Setup]) -> dict[str, list[Label | None]]:
    """Each varied key's label in each cell."""
    columns: dict[str, list[Label | None]] = {}
    for key, values in _axes(study).items():
        if key in ("population", "arm"):
            columns[key] = [str(values[pick[key]]) for pick in picks]
        else:
            a_setup = {
                pick[key]: setup
                for pick, setup in zip(picks, setups, strict=True)
                if not key.startswith(FIELD_PREFIX) or field_value(setup.house_rules, key) is not None
            }
            labels = distinct(
                key,
                [label(key, value, a_setup.get(at, setups[0])) for at, value in enumerate(values)],
                values,
            )
            columns[key] = [labels[pick[key]] for pick in picks]
    arms = [study.game | arm for arm in study.arms.values()]
    for key in dict.fromkeys(key for arm in study.arms.values() for key in arm):
        columns[key] = of_one_type(
            [label(key, arms[pick["arm"]].get(key), setup) for pick, setup in zip(picks, setups, strict=True)]
        )
    return columns


def _arm_label(study: Study, keys: Mapping[str, Label | None]) -> str:
    return ", ".join(
        str(keys[key]) if key == "arm" else f"{key} = {one_line(keys[key])}" for key in compared_keys(study)
    )
