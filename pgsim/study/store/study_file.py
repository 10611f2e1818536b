"""study.toml: a study file in the results that makes them again, with copies of the files that it names."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import tomli_w

from pgsim.disk import write_atomically, writing
from pgsim.loading.catalogue import DATA
from pgsim.loading.house_rules import is_house_rule
from pgsim.loading.names import find
from pgsim.loading.networks import network_table
from pgsim.loading.text import read_toml
from pgsim.loading.values import as_list, is_list
from pgsim.model.strategy import Strategy
from pgsim.notices import warn
from pgsim.study.keys import KEYS
from pgsim.study.spec import Study
from pgsim.study.store.networks import NETWORKS
from pgsim.version import __version__

STUDY_FILE = "study.toml"
COPIES = "study-files"
HEADING = "# Written by pgsim"
NO_FILE = "YOUR_FILE.py"


def write_study_file(folder: Path, study: Study, inputs: Sequence[Path], games: int | None) -> None:
    """`inputs` are the files that planning the study read. `games` a cell, if known, replace `precision`."""
    path = folder / STUDY_FILE
    if path.exists() and not (path.is_file() and path.read_bytes().startswith(HEADING.encode())):
        warn(f"{path} is not pgsim's and is left as it is, so it may not make these results again.")
        return
    own = [file for file in inputs if not file.is_relative_to(DATA) and file.anchor == study.folder.anchor]
    writer = _Writer(study, own)
    settings = writer.settings(games) | _copy(folder.resolve(), study.folder, own)
    lines = [
        f"{HEADING} {__version__}, and written anew by each run into this folder.",
        f"# To make the same games again:  pgsim run {STUDY_FILE} --out OTHER",
        *(f"# {note}" for note in writer.notes),
        "",
        *_lines(settings),
    ]
    write_atomically(path, "\n".join([*lines, ""]).encode())


def _copy(folder: Path, home: Path, files: Sequence[Path]) -> dict[str, str]:
    """Copy the files, placed to each other as they are. Returns the key that leads to them."""
    copies = folder / COPIES
    if any(file.is_relative_to(folder / kept) for file in files for kept in (COPIES, NETWORKS)):
        earlier = read_toml(folder / STUDY_FILE) if (folder / STUDY_FILE).exists() else {}
        return {"files": earlier.get("files", COPIES)}  # the study is running on the folder's own copies
    shutil.rmtree(copies, ignore_errors=True)
    if not files:
        return {}
    root = Path(os.path.commonpath([home, *files]))
    for file in [*files, *_imported_beside(files)]:
        with writing(copies), suppress(FileNotFoundError):
            write_atomically(copies / file.relative_to(root), file.read_bytes())
    with writing(copies):
        (copies / home.relative_to(root)).mkdir(parents=True, exist_ok=True)
    return {"files": (COPIES / home.relative_to(root)).as_posix()}


def _imported_beside(files: Sequence[Path]) -> Iterator[Path]:
    """The loaded modules that lie beside a Python file of the study's."""
    for folder in {file.parent for file in files if file.suffix.lower() == ".py"}:
        for name, module in list(sys.modules.items()):
            top, path = name.partition(".")[0], Path(getattr(module, "__dict__", {}).get("__file__") or "")
            if top != "pgsim" and (path == folder / f"{top}.py" or path.is_relative_to(folder / top)):
                yield path


class _Writer:
    """Turns a study's values into TOML's, and notes what a file cannot hold."""

    def __init__(self, study: Study, files: Sequence[Path]) -> None:
        self._study, self._files = study, files
        self.notes: dict[str, None] = {}
        if files:
            self._note(f"The files that the study names are copied to {COPIES}/. A file that one of those")
            self._note("names by its full path, or that Python code opens, is still read where it lies.")

    def _note(self, line: str) -> None:
        self.notes[line] = None

    def settings(self, games: int | None) -> dict[str, Any]:
        study = self._study
        given = {key: getattr(study, key) for key in KEYS if key in study.given or key in ("seed", "detail")}
        given |= {key: study.given[key] for key in ("retune",) if key in given}  # true is no one number
        given["arms"] = [{"name": name, **arm} for name, arm in study.arms.items()]
        given["metrics"] = {each.name: _metric(each.describe()) for each in study.metrics if each.is_data}
        if games is not None:
            given["games"] = games
            if given.pop("precision", None):
                self._note("The study asked for a precision. `games` is where it stopped.")
        self._leave_out_expressions(given)
        texts = {key: given.pop(key) for key in ("title", "description", "metrics") if given.get(key)}
        kept = {key: value for key, value in given.items() if key != "files" and value not in ({}, [])}
        return texts | {key: self._plain(value) for key, value in kept.items()}

    def _leave_out_expressions(self, given: dict[str, Any]) -> None:
        lost = [each.name for each in self._study.metrics if not each.is_data]
        for name in lost:
            self._note(f"LEFT OUT: the metric {name} is a polars expression, which a file cannot hold.")
            self._note("The games are the same without it. To keep it, write it in SQL under [metrics].")
        for key in "smallest_effects", "precision":
            if isinstance(given.get(key), dict):
                given[key] = {name: size for name, size in given[key].items() if not find(name, lost)}

    def _plain(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): self._plain(item) for key, item in value.items()}
        if is_list(value):
            return [self._plain(item) for item in as_list(value)]
        if isinstance(value, str | os.PathLike):
            return self._relative(os.fspath(value))
        value = value.item() if hasattr(value, "dtype") else value  # numpy's
        if value is None or isinstance(value, bool):
            return bool(value)
        if isinstance(value, Real):
            return int(value) if isinstance(value, Integral) else float(value)
        return self._object(value)

    def _relative(self, text: str) -> str:
        """A full path to one of the copied files, as a path that leads to the copy."""
        file, colon, name = text.rpartition(":") if ".py:" in text.lower() else (text, "", "")
        path = Path(os.path.expanduser(file.strip()))  # noqa: PTH111 (never raises)
        named = (each for each in self._files if path in (each, each.parent, each.with_suffix("")))
        if not any(named):
            return text
        return f"{Path(os.path.relpath(path, self._study.folder)).as_posix()}{colon}{name}"

    def _object(self, value: Any) -> Any:
        if isinstance(value, Strategy):
            table = {"name": value.name, "kind": value.kind, "parameters": dict(value.parameters)}
            table |= {"network": network_table(value.network)} if value.network else {}
            if code := value.python:
                file = f"{code.path}:{code.class_name}" if code.path else self._class(code.class_name)
                table["python"] = file
            return self._plain(table)
        if is_house_rule(type(value)):
            return {"rule": self._class(type(value).__name__), **self._plain(vars(value))}
        return self._class(value.__name__) if isinstance(value, type) else str(value)

    def _class(self, name: str) -> str:
        self._note(f"NOT COMPLETE: {name} is a class passed from Python, which a file cannot hold.")
        self._note(f"Save the class in a file, and put that file's path in place of {NO_FILE} below.")
        return f"{NO_FILE}:{name}"


def _metric(table: dict[str, Any]) -> object:
    return table["value"] if list(table) == ["value"] else table or True


def _lines(settings: Mapping[str, Any]) -> Iterator[str]:
    """tomli_w would put a table's values before its inner tables, and their order numbers the cells."""
    tables = {key: value for key, value in settings.items() if len(KEYS[key]) > 2}  # those with a heading
    yield from (_pair(key, value) for key, value in settings.items() if key not in tables)
    for key, value in tables.items():
        for table in as_list(value):
            yield from ["", KEYS[key][2], *(_pair(*item) for item in table.items())]


def _pair(key: str, value: object) -> str:
    return f"{tomli_w.dumps({key: 0}).strip().removesuffix(' = 0')} = {_inline(value)}"


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(*item) for item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"value": value}).strip().removeprefix("value = ")
