"""The page, from its template. A sentence that interprets is printed only while its figures bear it out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tools.findings import runs
from tools.findings.figures import Figure, by_study
from tools.findings.measure import SCHEMA


@dataclass(frozen=True)
class Page:
    """The text, the figures that it rests on, and the readings that they do and do not support."""

    text: str
    figures: pl.DataFrame
    told: list[str]
    withheld: list[str]


def every(figures: Sequence[Figure], quality: str, *bound: float) -> bool:
    """Whether there are figures, and all have a quality such as "falls", or "above" a bound."""
    found = [getattr(figure, quality) for figure in figures]
    return bool(found) and all(test(*bound) if bound else test for test in found)


def write_page(table: pl.DataFrame) -> Page:
    """Fill the template from the table of `measure`."""
    studies = by_study(table)
    told: list[str] = []
    withheld: list[str] = []

    def reading(*conditions: bool, caller: Callable[[], str]) -> str:
        text = " ".join(caller().split())
        (told if all(conditions) else withheld).append(text)
        return f"- {text}\n" if all(conditions) else ""

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.globals.update(studies=studies, runs=runs, reading=reading, every=every)
    text = re.sub(r"\n{3,}", "\n\n", environment.get_template("page.md.jinja").render()).strip() + "\n"
    asked = [figures.rows[at] for figures in studies.values() for at in sorted(figures.asked)]
    return Page(text, pl.DataFrame(asked, schema=SCHEMA), told, withheld)
