"""A study as its author wrote it, checked and with the defaults filled in."""

import html
import os
import shlex
from contextlib import AbstractContextManager
from itertools import product
from pathlib import Path

from pgsim.errors import InputError
from pgsim.loading.catalogue import resolve_path
from pgsim.loading.text import read_toml
from pgsim.loading.values import ErrorCollector, error_context
from pgsim.notices import add_to_collections, collect_warnings
from pgsim.study.keys import (
    DEFAULT_TRAINING_GAMES,
    KEYS,
    StudyKeys,
    covers,
    read_key,
    retuning_games,
    top_level,
)
from pgsim.study.labels import one_line
from pgsim.study.shipped import find_study


class Study(StudyKeys):
    """A question to put to the game: what is compared, on what, and with how many games.

    Give a study file or a shipped study's name, the keys of a study file as keywords, or both.
    A keyword replaces the file's key of that name.

        Study("discount-token", games=10_000)
        Study(games=10_000, game={"map": "italy", "players": 5}, compare={"start_money": [50, 60]})
    """

    def __init__(self, source: "str | os.PathLike[str] | Study | None" = None, /, **settings: object) -> None:
        self._origin: str | None = None
        with ErrorCollector() as errors:
            self._changes = top_level(settings, errors)
        self._written: dict[str, object] = {}
        self._file_warnings: list[str] = []
        self.source: Path | None = None
        self._home = Path.cwd()
        self._take_source(source)
        self.name = self.source.stem if self.source else "study"
        with self.naming_file():
            with ErrorCollector() as errors:
                self._written = top_level(self._written, errors)
                for key in KEYS:
                    setattr(self, key, errors.read(read_key, key, self.given))
            self._check_each_key_is_set_once()
            self._check_needed_keys()
        self.title = self.title or self.name
        self.folder = resolve_path(self.files, self._home).resolve() if self.files else self._home

    @property
    def given(self) -> dict[str, object]:
        """The keys that the file and the keywords set, as they were written."""
        return self._written | self._changes

    def _take_source(self, source: object) -> None:
        """Read a study file, or take over what another Study has read."""
        if isinstance(source, Study):
            self._origin, self._written = source._origin, source._written
            self._changes = source._changes | self._changes
            self.source, self._home = source.source, source._home
            self._file_warnings = source._file_warnings
            for sentence in self._file_warnings:  # shown when the file was read; a run's results keep them
                add_to_collections(sentence)
        elif isinstance(source, str | os.PathLike):
            self._origin = os.fspath(source)
            self.source = find_study(source)
            self._home = self.source.resolve().parent
            with collect_warnings() as self._file_warnings:
                self._written = read_toml(self.source)
        elif source is not None:
            raise InputError("A study is a file, a shipped study's name, or a Study made from keywords.")

    def _check_needed_keys(self) -> None:
        if self.retunings > 1 and not self.retune:
            raise InputError("retunings counts the tunings that `retune` makes. Add retune = true.")
        if self.games is None and self.precision is None and not self.balance:
            raise InputError(
                "Say how many games each cell gets, such as games = 10_000, or give a precision."
            )

    def _check_each_key_is_set_once(self) -> None:
        varied = [*product(["[compare]"], self.compare), *product(["[across]"], self.across)]
        if self.populations:
            varied.append(("[populations]", "strategies"))
        fixed = [("[game]", key) for key in self.game]  # which an arm may overrule
        fixed += [("[[arms]]", key) for arm in self.arms.values() for key in arm]
        for one, other in product(varied, varied + fixed):
            if one != other and covers(one[1], other[1]):
                raise InputError(f"{other[1]} is set by both {one[0]} and {other[0]}. Keep one of them.")

    @property
    def training_games(self) -> int:
        """What `retune` trains a learned player with: its number, or else a default of training's own."""
        return retuning_games(self.given.get("retune", 0), "retune", DEFAULT_TRAINING_GAMES)

    def naming_file(self) -> AbstractContextManager[None]:
        """Put the study file's name before any mistake found inside."""
        return error_context(self._origin)

    @property
    def command(self) -> str:
        """What to type to get the same results again."""
        if self._origin is None or set(self._changes) - {"games", "seed", "second_opinion"}:
            return f"pgsim.run({self!r})"
        games = [] if self.games is None else ["--games", str(self.games)]
        experts = ["--second-opinion", one_line(self.second_opinion)] * ("second_opinion" in self._changes)
        return shlex.join(["pgsim", "run", self._origin, *games, "--seed", str(self.seed), *experts])

    def __repr__(self) -> str:
        origin = [] if self._origin is None else [repr(self._origin)]
        changes = [f"{key}={value!r}" for key, value in self._changes.items()]
        return f"pgsim.Study({', '.join(origin + changes)})"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{key}</th><td style='text-align:left'>{html.escape(one_line(value))}</td></tr>"
            for key in KEYS
            if key not in ("title", "description")
            and (key != "retunings" or self.retune)
            and (value := getattr(self, key))
        )
        return (
            f"<h4>{html.escape(self.title)}</h4><p>{html.escape(self.description)}</p><table>{rows}</table>"
        )
