"""What a class does, as bytes that change when it is edited.

A class typed in a notebook has no source file, so this reads bytecode.
"""

import dis
import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType


def fingerprint(player: type) -> bytes:
    """A class's settings and code, with the constants, functions and classes of its module that it uses."""
    return b"".join(_parts(player, player.__module__, set()))


def _parts(value: object, module: str, seen: set[int]) -> Iterator[bytes]:
    if isinstance(value, int | float | str | tuple | list | dict):
        yield repr(value).encode()
    elif isinstance(value, property):
        yield from _parts(value.fget, module, seen)
    elif id(value) not in seen and getattr(value, "__module__", None) == module:
        seen.add(id(value))
        for inner in _members(value) if isinstance(value, type) else _workings(value):
            yield from _parts(inner, module, seen)


def _members(owner: type) -> Iterator[object]:
    for name, member in sorted(vars(owner).items()):
        if inspect.isfunction(member) or not name.startswith("__"):
            yield from (name, getattr(member, "func", member))  # `func` is a cached property's


def _workings(value: object) -> Iterator[object]:
    """A function's code, and what it takes from outside. A list or dict there may be a mere tally."""
    yield getattr(value, "__wrapped__", None)  # a static or class method, or a decorated function
    if isinstance(value, FunctionType):
        yield from (_bytecode(value.__code__), value.__defaults__, value.__kwdefaults__)
        yield from (used for used in _used_by(value) if not isinstance(used, list | dict))


def _used_by(function: FunctionType) -> Iterator[object]:
    yield from map(function.__globals__.get, _global_names(function.__code__))
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it has no value yet
            yield cell.cell_contents


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _global_names(inner)


def _bytecode(code: object) -> str:
    if not inspect.iscode(code):
        return repr(sorted(map(repr, code)) if isinstance(code, frozenset) else code)
    return "".join([code.co_code.hex(), repr(code.co_names), *map(_bytecode, code.co_consts)])
