"""A player that the user wrote in Python. Its code is run by `load` alone, when games are played."""

import ast
import hashlib
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PureWindowsPath
from types import ModuleType

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.text import read_text
from pgsim.loading.values import blame

_given_classes: dict[str, list[type]] = {}  # by name, in the order in which they were first seen


@dataclass(frozen=True)
class PythonPlayer:
    """A class in a file, or a class passed from Python."""

    class_name: str
    digest: str  # a hash of the file; for a passed class, its number among those of its name
    path: str | None = field(default=None, compare=False)
    source: str | None = field(default=None, compare=False, repr=False)  # so that workers need no file
    given: type | None = field(default=None, compare=False, repr=False)

    @classmethod
    def from_file(cls, path: Path, class_name: str) -> "PythonPlayer":
        """The named class of a file, which is read and parsed but not run."""
        source = read_text(path)
        with blame(path):
            name = names.match(class_name, _defined_names(source), "class")
        return cls(name, _digest(source.encode()), str(path.resolve()), source)

    @classmethod
    def from_class(cls, given: type) -> "PythonPlayer":
        """A class that is already loaded."""
        namesakes = _given_classes.setdefault(given.__name__, [])
        if given not in namesakes:
            namesakes.append(given)
        return cls(given.__name__, f"class {namesakes.index(given) + 1}", given=given)

    def found_near(self, folder: Path) -> "PythonPlayer":
        """This player in a project that may have moved: its unchanged file, in or above `folder` or here."""
        if self.path is None:
            return self
        steps = PureWindowsPath(self.path).parts[1:]  # which splits the paths of any system
        for base in folder.resolve(), *folder.resolve().parents, Path.cwd():
            for start in range(len(steps)):
                with suppress(InputError, OSError):
                    path = base.joinpath(*steps[start:])
                    if path.is_file() and _digest((source := read_text(path)).encode()) == self.digest:
                        return replace(self, path=str(path), source=source)
        if not Path(self.path).exists():
            raise InputError(
                f"{self.class_name} played from {self.path}, which is gone. "
                f"Put {steps[-1]}, as it was then, in or beside {folder}."
            )
        return self

    def load(self) -> type:
        """The class. For a file, this runs it, once in each process."""
        if self.given is not None:
            return self.given
        if self.path is None:
            raise InputError(f"the player {self.class_name} was a class passed from Python; pass it again")
        source = read_text(self.path) if self.source is None else self.source
        if _digest(source.encode()) != self.digest:
            raise InputError(f"{self.path} has changed since these games were played")
        found = getattr(_run(self.path, source), self.class_name, None)
        if not isinstance(found, type):
            raise InputError(f"{self.path}: {self.class_name} is not a class")
        return found


def _digest(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()[:16]


def _defined_names(source: str) -> list[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError as error:
        place = f"line {error.lineno}" if error.lineno else "this"
        raise InputError(f"{place} is not valid Python: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise InputError("the code is nested too deeply") from None
    classes = [node.name for node in nodes if isinstance(node, ast.ClassDef)]
    assigned = [
        t for node in nodes if isinstance(node, ast.Assign) and not node.col_offset for t in node.targets
    ]
    imported = [alias for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names]
    return (
        classes + [t.id for t in assigned if isinstance(t, ast.Name)] + [a.asname or a.name for a in imported]
    )


@cache
def _run(path: str, source: str) -> ModuleType:
    module = ModuleType(f"pgsim_player_{_digest(source.encode())}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    folder = str(Path(path).parent)
    sys.path.append(folder)  # for modules beside the file
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} failed as it was loaded: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(folder)
    return module
