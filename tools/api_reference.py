"""Write docs/api.md from the docstrings of the public names: python -m tools.api_reference"""

import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pgsim

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
OPENING = """\
<!-- Written by `python -m tools.api_reference` from the docstrings. -->
# Python reference

These are all of pgsim's public names. Each keeps working in later releases, and anything else may change.
The [tutorial](tutorial.md) shows the first steps, and the [glossary](glossary.md) explains the words.

Several functions share these arguments:

| Argument | Meaning |
|---|---|
| `seed` | Decides the deals and the players' luck. The same seed gives the same games |
| `jobs` | How many cores play. The default is all of them |
| `scheduler` | The address of a Dask scheduler, whose cluster then plays instead |"""
SETTINGS = ("Metric", "Study")  # users make these and pass them on, so only their arguments are public


def call(name: str, function: Callable[..., Any]) -> str:
    """Its parameters and their defaults, without the annotations."""
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return f"{name}{inspect.Signature(plain)}"


def members(public: type) -> Iterator[str]:
    """A list item for each documented method and property of the class's own. Like ones share an item."""
    by_docstring: dict[str, list[str]] = {}
    for name, member in vars(public).items():
        if not name.startswith("_") and hasattr(member, "__get__") and member.__doc__:
            is_method = inspect.isfunction(member) and member.__name__ == name
            shown = call(name, member) if is_method else name
            by_docstring.setdefault(" ".join(member.__doc__.split()), []).append(f"`{shown}`")
    return (f"- {', '.join(names)}: {docstring}" for docstring, names in by_docstring.items())


def section(name: str) -> list[str]:
    """The paragraphs on one name."""
    public = getattr(pgsim, name)
    is_called = name in SETTINGS or not inspect.isclass(public)
    return [
        f"### {name}",
        f"`pgsim.{call(name, public)}`" if is_called else "",
        inspect.getdoc(public) or "",
        "" if is_called else "\n".join(members(public)),
    ]


def page() -> str:
    """The functions, then the classes."""
    classes = sorted(name for name in pgsim.__all__ if inspect.isclass(getattr(pgsim, name)))
    functions = sorted(set(pgsim.__all__) - set(classes))
    paragraphs = [OPENING]
    for title, names in (("Functions", functions), ("Classes", classes)):
        paragraphs += [f"## {title}", " · ".join(f"[{name}](#{name.lower()})" for name in names)]
        paragraphs += [paragraph for name in names for paragraph in section(name)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
