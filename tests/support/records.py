"""Where the records for tests are, and a way to spoil them."""

import copy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "tests" / "game" / "samples" / "records-format-1.jsonl"


def outside(*path):
    """A file of reference material, which is kept beside the repository and not in it."""
    found = ROOT.parent.joinpath("shared", *path)
    if not found.exists():
        pytest.skip(f"the reference material is not beside this checkout ({'/'.join(path)})")
    return found


def places(value, path=()):
    """The path to everything inside a record, with what is there."""
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in inside:
        yield (*path, key), item
        yield from places(item, (*path, key))


def changed(value, path, new):
    """A copy with something else at the path, or nothing for `...`."""
    key, *deeper = path
    value = copy.copy(value)
    if deeper:
        value[key] = changed(value[key], deeper, new)
    elif new is ...:
        del value[key]
    else:
        value[key] = new
    return value
