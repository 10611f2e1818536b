"""Find a study: a file, or one that comes with pgsim."""

import os
import re
from pathlib import Path

from pgsim.errors import InputError
from pgsim.loading.names import match
from pgsim.loading.text import read_text

_PACKAGE = Path(__file__).parent.parent


def shipped_studies() -> dict[str, Path]:
    """The studies that come with pgsim, by name: a wheel's own copies, or else the checkout's."""
    for folder in _PACKAGE / "data" / "studies", _PACKAGE.parent / "studies":
        if found := {path.stem: path for path in sorted(folder.glob("*.toml"))}:
            return found
    return {}


def files_beside(study: Path) -> list[Path]:
    """The Python files that a shipped study names, which a copy of it needs too."""
    if study not in shipped_studies().values():
        return []
    return [study.with_name(name) for name in sorted(set(re.findall(r'"(\w+\.py):', read_text(study))))]


def find_study(name: str | os.PathLike[str]) -> Path:
    """The file that a path or a shipped study's name means. A file of the user's comes first."""
    path = Path(name).expanduser()
    for candidate in path, Path(f"{path}.toml"):
        if candidate.is_file():
            return candidate
    shipped = shipped_studies()
    if path.suffix or len(path.parts) != 1:
        raise InputError(f"{name}: there is no such study file. The shipped studies: {', '.join(shipped)}.")
    return shipped[match(path.name, shipped, "study")]
