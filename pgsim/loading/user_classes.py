"""Reads players and house rules that users wrote in Python. Only `load_class` runs their code."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from os.path import relpath
from pathlib import Path, PureWindowsPath
from types import ModuleType

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.catalogue import resolve_path
from pgsim.loading.text import read_text
from pgsim.loading.values import error_context
from pgsim.model.user_class import UserClass

BASE = "base_strategy"  # the attribute of a class that names the strategy which it inherits
USUAL_BASE = "balanced"

_FILE_AND_CLASS = re.compile(r"(?P<file>.+\.py)\s*(?::(?P<name>[^:]*))?", re.IGNORECASE)
_given_classes: dict[str, list[type]] = {}  # by name, in the order in which they were first seen


def user_class(spec: object, folder: Path | None, what: str) -> UserClass | None:
    """That of a class or of "file.py:Class"; None for anything else. `what` is "Player" or "Rule"."""
    if isinstance(spec, type):
        return given_class(spec)
    if not isinstance(spec, str | Path) or not (typed := _FILE_AND_CLASS.fullmatch(str(spec).strip())):
        return None
    if not typed["name"]:
        raise InputError(f"name the {what.lower()}'s class too, as in {typed['file']}:My{what}")
    return class_from_file(resolve_path(typed["file"], folder), typed["name"])


def class_from_file(path: Path, class_name: str) -> UserClass:
    """The named class of a file, which is read and parsed but not run."""
    source = read_text(path)
    with error_context(path):
        name = names.match(class_name, _defined_names(source), "class")
    return UserClass(name, _digest(source.encode()), str(path.resolve()), source)


def given_class(given: type) -> UserClass:
    """A class that is already loaded."""
    namesakes = _given_classes.setdefault(given.__name__, [])
    if given not in namesakes:
        namesakes.append(given)
    return UserClass(given.__name__, f"class {namesakes.index(given) + 1}", given=given)


def named_from(code: UserClass, other_file: Path) -> str:
    """How another file names it: by a relative path, so that the project can move."""
    file = Path(str(code.path))
    with suppress(ValueError):  # on another drive
        file = Path(relpath(file, other_file.resolve().parent))
    return f"{file.as_posix()}:{code.class_name}"


def find_moved(code: UserClass, folder: Path) -> UserClass:
    """A class in a project that may have moved: its unchanged file, in or above `folder` or here."""
    if code.path is None:
        return code
    steps = PureWindowsPath(code.path).parts[1:]  # which splits the paths of any system
    for base in folder.resolve(), *folder.resolve().parents, Path.cwd():
        for start in range(len(steps)):
            with suppress(InputError, OSError):
                path = base.joinpath(*steps[start:])
                if path.is_file() and _digest((source := read_text(path)).encode()) == code.digest:
                    return replace(code, path=str(path), source=source)
    if not Path(code.path).exists():
        raise InputError(
            f"{code.class_name} played from {code.path}, which is gone. "
            f"Put {steps[-1]}, as it was then, in or beside {folder}."
        )
    return code


def load_class(code: UserClass) -> type:
    """The class. For a file, this runs it, once in each process."""
    if code.given is not None:
        return code.given
    if code.path is None:
        raise InputError(f"{code.class_name} was a class passed from Python; pass it again")
    source = read_text(code.path) if code.source is None else code.source
    if _digest(source.encode()) != code.digest:
        raise InputError(f"{code.path} has changed since these games were played")
    found = getattr(_run(code.path, source), code.class_name, None)
    if not isinstance(found, type):
        raise InputError(f"{code.path}: {code.class_name} is not a class")
    if getattr(found, BASE, USUAL_BASE) != _written_base(source, code.class_name):
        raise InputError(
            f"{code.path}: pgsim reads {BASE} without running the file. Write it out in the class "
            f'{code.class_name} itself, as in {BASE} = "expert".'
        )
    return found


def base_of(player: UserClass) -> object:
    """The strategy that a class inherits, as its author named it. No file is run."""
    if player.source is None:
        return getattr(player.given, BASE, USUAL_BASE)
    return _written_base(player.source, player.class_name)


@cache
def _written_base(source: str, class_name: str) -> object:
    """The literal in a class, or else in the first of its parents in the same file that has one."""
    written: dict[str, object] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef):
            inherited = [written[name] for name in map(ast.unparse, node.bases) if name in written]
            if found := [*_assigned_bases(node), *inherited]:
                written[node.name] = found[0]
    return written.get(class_name, USUAL_BASE)


def _assigned_bases(node: ast.ClassDef) -> Iterator[object]:
    for line in reversed(node.body):
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
            targets = line.targets if isinstance(line, ast.Assign) else [line.target]
            if BASE in map(ast.unparse, targets):
                with suppress(ValueError, TypeError):  # it is no literal, which `load_class` refuses
                    yield ast.literal_eval(line.value)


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
