"""A player that the user wrote in Python. Its code is run by `load` alone, when games are played."""

import ast
import hashlib
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType

from pgsim.errors import InputError
from pgsim.files import names
from pgsim.files.text import read_text
from pgsim.files.values import blame
from pgsim.model.fingerprint import fingerprint


@dataclass(frozen=True)
class PythonPlayer:
    """A class in a file, or a class passed from Python. Two are equal if their code is."""

    class_name: str
    digest: str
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
        ancestry = [base for base in given.__mro__[:-1] if not base.__module__.startswith("pgsim.")]
        return cls(given.__name__, _digest(b"".join(map(fingerprint, ancestry))), given=given)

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
        raise InputError(f"line {error.lineno} is not valid Python: {error.msg}") from None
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
