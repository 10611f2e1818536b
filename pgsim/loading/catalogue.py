"""Finds an edition, map, deck or strategy: among the shipped ones by name, or as the user's own file."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.text import read_toml

DATA = Path(__file__).parent.parent / "data"
MAX_LIKE_DEPTH = 10


@dataclass(frozen=True)
class Catalogue:
    """One kind of material, whose shipped files are in one folder of the package."""

    noun: str
    folder: Path
    formats: str = "a TOML file"

    def names(self) -> tuple[str, ...]:
        """The shipped names, in alphabetical order."""
        return _shipped_names(self.folder)

    def path(self, name: object) -> Path:
        """The file of a shipped name."""
        return self.folder / f"{names.match(name, self.names(), self.noun)}.toml"

    def locate(self, spec: object, folder: Path | None) -> Path:
        """A shipped name's file, or else the user's own, which a relative path seeks in `folder`."""
        if isinstance(spec, os.PathLike):
            return resolve_path(spec, folder)
        if isinstance(spec, str) and not names.find(spec, self.names()):
            path = resolve_path(spec, folder)
            for candidate in (path, Path(f"{path}.toml")):
                if spec.strip() and os.path.exists(candidate):  # noqa: PTH110 (never raises)
                    return candidate
            if path.suffix or "/" in spec:
                raise InputError(f"there is no {self.noun} file {str(path)!r}")
        return self.path(spec)

    def ships(self, path: Path) -> bool:
        """Whether a file is one of the package's."""
        return path.parent == self.folder

    def read(self, path: Path) -> dict[str, Any]:
        """A TOML file's table, which the caller must not change. A shipped one is read only once."""
        return read_shipped(path) if self.ships(path) else read_toml(path, self.formats)

    def own_name(self, name: object) -> str:
        """The name of the user's own material, which never passes for a shipped one's."""
        tidy = names.new_name(name, f"the {self.noun}'s name")
        return f"{tidy} (own)" if names.find(tidy, self.names()) else tidy

    def name_of(self, path: Path) -> str:
        """The name that a file's material goes by."""
        return path.stem if self.ships(path) else self.own_name(path.stem[: names.MAX_NAME_LENGTH - 6])


EDITIONS = Catalogue("edition", DATA / "editions")
MAPS = Catalogue("map", DATA / "maps", "a TOML file, a workbook (.xlsx) or CSV files of cities and links")
DECKS = Catalogue("deck", DATA / "plants", "a TOML file, a workbook (.xlsx) or a CSV file")
PRESETS = Catalogue("strategy", DATA / "strategies", "a TOML file or file.py:Class")


def resolve_path(spec: str | os.PathLike[str], folder: Path | None) -> Path:
    """A path as typed in a file that lies in `folder`, perhaps on Windows: with \\ or in another case."""
    path = (folder or Path()) / os.path.expanduser(os.fspath(spec).strip().replace("\\", "/"))  # noqa: PTH111
    try:
        if not path.exists():
            alike = [
                other for other in path.parent.iterdir() if names.fold(other.name) == names.fold(path.name)
            ]
            return alike[0] if len(alike) == 1 else path
    except (OSError, ValueError):
        pass  # whoever opens the path reports it
    return path


def check_like_depth(depth: int) -> None:
    """Refuse a chain of `like` that does not end."""
    if depth > MAX_LIKE_DEPTH:
        raise InputError(f"`like` goes round in a circle, or through more than {MAX_LIKE_DEPTH} files")


@cache
def _shipped_names(folder: Path) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in folder.glob("*.toml")))


@cache
def read_shipped(path: Path) -> dict[str, Any]:
    """One of the package's own TOML files, which the caller must not change."""
    return tomllib.loads(path.read_text(encoding="utf-8"))
