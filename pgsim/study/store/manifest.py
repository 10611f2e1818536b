"""manifest.json: the resolved study that a folder of results holds."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pgsim.disk import write_atomically
from pgsim.errors import InputError
from pgsim.loading.stored import setup_from_description
from pgsim.model.diff import diff
from pgsim.model.house_rule import HouseRuleSpec
from pgsim.model.limits import MAX_CELLS, MAX_GAMES, MAX_SEED
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.study.keys import MAX_RETUNINGS
from pgsim.study.labels import Label
from pgsim.study.plan import Cell, compared_keys
from pgsim.study.spec import Study
from pgsim.version import __version__

FORMAT = 1
MANIFEST = "manifest.json"
SECOND_OPINION = "second-opinion"  # a folder of results inside the study's

WithCode = TypeVar("WithCode", Strategy, HouseRuleSpec)


class DamagedManifest(InputError):
    """A manifest that cannot be read, as opposed to one that is too new."""


class StoredStudy(BaseModel):
    """What results remember of their study, apart from its cells. A new field needs a default."""

    model_config = ConfigDict(frozen=True)

    name: str
    title: str
    description: str
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)]  # a cell; with `precision`, as far as it has got
    detail: Annotated[int, Field(ge=0)]
    compare: tuple[str, ...]
    across: tuple[str, ...]
    populations: tuple[str, ...]
    precision: float | dict[str, float] | None
    smallest_effects: dict[str, float]
    retune: int  # the games that each cell's players are tuned with; 0 if they are not
    command: str
    training_games: int = 0  # the same for learned players; 0 if none is trained
    retunings: Annotated[int, Field(ge=1, le=MAX_RETUNINGS)] = 1
    metrics: dict[str, dict[str, str | float]] = {}  # as in [metrics]; checked like those before any use
    python_metrics: dict[str, str] = {}  # the table of each polars expression, of which no more is stored

    @property
    def adds_detail_metrics(self) -> bool:
        """Whether a metric that the user added reads the rounds or the auctions, or may."""
        tables = [each.get("table", "games" if "value" in each else "") for each in self.metrics.values()]
        return not {*tables, *self.python_metrics.values()} <= {"games", "seats"}


class StoredCell(BaseModel):
    """A cell as the study asked for it, and with its players retuned once they are."""

    index: int
    keys: dict[str, Label | None]
    arm: str
    group: int
    population: str | None
    baseline: int
    setup: dict[str, Any]
    retuned: dict[str, Any] | None = None
    later_retunings: list[list[dict[str, Any]]] = []  # the strategies of each but the first
    tuning_warnings: list[str] = []

    def asked(self) -> Setup:
        """Its set-up before any retuning."""
        return setup_from_description(self.setup)

    def retunings(self) -> list[Setup]:
        """The set-ups that have been retuned so far."""
        if self.retuned is None:
            return []
        later = [self.retuned | {"strategies": strategies} for strategies in self.later_retunings]
        return [setup_from_description(described) for described in (self.retuned, *later)]

    def add_retuning(self, setup: Setup) -> None:
        """Keep one more."""
        if self.retuned is None:
            self.retuned = setup.describe()
        else:
            self.later_retunings.append([strategy.describe() for strategy in setup.strategies])

    def cell(self) -> Cell:
        """The cell as its first deal is played."""
        setup = setup_from_description(self.retuned or self.setup)
        return Cell(self.index, self.keys, self.arm, self.group, self.population, self.baseline, setup)


class Manifest(BaseModel):
    """Everything that decides a folder's rows."""

    format: int
    pgsim_version: str  # which played the first games
    later_versions: list[str] = []  # which added to them
    warnings: list[str] = []  # of the latest run
    second_opinion_games: Annotated[int, Field(ge=0, le=MAX_GAMES)] = 0  # a cell; 0 if it has none
    guessed: bool = Field(default=False, exclude=True)  # from a study, for games whose own is lost
    study: StoredStudy
    cells: Annotated[list[StoredCell], Field(min_length=1, max_length=MAX_CELLS)]

    @property
    def versions(self) -> list[str]:
        """Every version of pgsim that played some of the games."""
        return [self.pgsim_version, *self.later_versions]

    def set_games(self, games: int) -> None:
        """Set how many games each cell should have."""
        self.study = self.study.model_copy(update={"games": games})

    def write(self, folder: Path) -> None:
        """Save it, readable at the top and with one line for each cell."""
        head = json.dumps(self.model_dump(exclude={"cells"}), indent=2).removesuffix("\n}")
        cells = ",\n".join(f"    {json.dumps(cell.model_dump())}" for cell in self.cells)
        write_atomically(folder / MANIFEST, f'{head},\n  "cells": [\n{cells}\n  ]\n}}\n'.encode())

    def change_since(self, old: "Manifest") -> str | None:
        """Why games played for this cannot join those played for `old`, or None if they can."""
        for key in "seed", "detail", "retune", "retunings":
            if (was := getattr(old.study, key)) != (now := getattr(self.study, key)):
                return f"{key} was {was} and is now {now}"
        if [(cell.keys, cell.group) for cell in self.cells] != [
            (cell.keys, cell.group) for cell in old.cells
        ]:
            return "it varied other keys or values"
        for before, after in zip(old.cells, self.cells, strict=True):
            played, asked = before.asked(), after.asked()
            played = _with_passed_classes(played, asked)
            if played != asked:
                changed = ", ".join(list(diff(played, asked))[:5]) or "settings"
                return f"cell {after.index} differed in {changed}"
        if (was := old.study.training_games) != (now := self.study.training_games):
            return f"its players were trained with {was:,} games, and are now to be with {now:,}"
        return None


def _with_passed_classes(played: Setup, asked: Setup) -> Setup:
    """A class passed from Python has no file to compare. Only its games can show that it has changed."""
    return replace(
        played,
        strategies=_with_passed_code(played.strategies, asked.strategies),
        house_rules=_with_passed_code(played.house_rules, asked.house_rules),
    )


def _with_passed_code(played: Sequence[WithCode], asked: Sequence[WithCode]) -> tuple[WithCode, ...]:
    found = list(played)
    for index, (old, new) in enumerate(zip(played, asked, strict=False)):
        if old.python and new.python and not (old.python.path and new.python.path):
            found[index] = replace(old, python=new.python)
    return tuple(found)


def new_manifest(study: Study, cells: Sequence[Cell], games: int) -> Manifest:
    """The manifest of a study that has not been played yet."""
    copied = {key: getattr(study, key) for key in StoredStudy.model_fields if key != "python_metrics"}
    copied["metrics"] = {each.name: each.describe() for each in study.metrics if each.is_data}
    copied["python_metrics"] = {each.name: each.table for each in study.metrics if not each.is_data}
    own = {"compare": compared_keys(study), "across": [*study.across], "populations": [*study.populations]}
    if not any(each.traits.adapts_by == "training" for cell in cells for each in cell.setup.strategies):
        copied["training_games"] = 0
    return Manifest(
        format=FORMAT,
        pgsim_version=__version__,
        study=StoredStudy.model_validate(copied | own | {"games": games}),
        cells=[StoredCell.model_validate(vars(cell) | {"setup": cell.setup.describe()}) for cell in cells],
    )


def read_manifest(folder: Path) -> Manifest:
    """Read a folder's manifest. No other file is opened, and no code is run."""
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} holds no results of pgsim's: {cause}.")
    try:
        content = json.loads(path.read_bytes())
        newer = content["format"] > FORMAT
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise DamagedManifest(f"{path} is damaged, or is not pgsim's.") from error
    if newer:
        raise InputError(
            f"{path} is in results format {content['format']}, from pgsim {content.get('pgsim_version')}. "
            f"This is pgsim {__version__}, which reads up to format {FORMAT}. Upgrade pgsim."
        )
    try:
        manifest = Manifest.model_validate(content)
        _check_cells(manifest)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise DamagedManifest(f"{path} is damaged at {place}.") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise DamagedManifest(f"{path} is damaged in its cells.") from error
    return manifest


def _check_cells(manifest: Manifest) -> None:
    arms = sum(cell.group == 0 for cell in manifest.cells) or 1
    baseline = manifest.cells[0].baseline
    if not 0 <= baseline < arms:
        raise ValueError("baseline")
    if not {*manifest.study.compare, *manifest.study.across} <= manifest.cells[0].keys.keys():
        raise ValueError("keys")
    for index, stored in enumerate(manifest.cells):
        cell = stored.cell()
        in_place = (cell.index, cell.group, cell.baseline) == (
            index,
            index // arms,
            index - index % arms + baseline,
        )
        if len(stored.retunings()) > manifest.study.retunings:
            raise ValueError(index)
        if not in_place or cell.keys.keys() != manifest.cells[0].keys.keys():
            raise ValueError(index)
