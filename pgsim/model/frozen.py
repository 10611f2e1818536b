"""A dictionary that cannot change, so that set-ups can be shared, hashed and pickled."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any, NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """A read-only dict. Unlike MappingProxyType it has a hash and survives pickling."""

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Set-ups and boards are keys of caches. It is not pickled, as each process hashes text anew."""
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("this table is read-only; change a copy made with dict()")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def as_json(value: Any) -> Any:
    """Frozen data, dataclasses included, as the lists and dicts of JSON."""
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    return list(map(as_json, value)) if isinstance(value, list | tuple) else value


def leaves(table: Mapping[Any, Any], *path: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each value in nested tables, with the keys that lead to it."""
    for key, value in table.items():
        inner = (*path, str(key))
        yield from leaves(value, *inner) if isinstance(value, Mapping) else [(inner, value)]
