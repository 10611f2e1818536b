"""The pages, from their templates. A claim is printed only while the figures bear it out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pgsim.loading.setup import as_setup
from tools.findings import experiments, studies
from tools.findings.figures import Figure, by_source

RESULT = re.compile(r"(?<=<!-- Written by `make findings` -->\n).*(?=<!-- End -->)", re.DOTALL)


@dataclass(frozen=True)
class Pages:
    """The two pages and the README's result, with the claims that the figures do and do not support."""

    findings: str
    strategy: str
    result: str
    told: list[str]
    withheld: list[str]


def every(figures: Sequence[Figure], test: str, *bounds: float) -> bool:
    """Whether there are figures, and all pass a test of `Figure`, such as being "above" 0."""
    return bool(figures) and all(getattr(figure, test)(*bounds) for figure in figures)


def write_pages(table: pl.DataFrame) -> Pages:
    """Fill the templates from the table of figures."""
    told: list[str] = []
    withheld: list[str] = []

    def claim(*conditions: bool, caller: Callable[[], str]) -> str:
        text = caller()
        (told if all(conditions) else withheld).append(" ".join(text.split()))
        return text if all(conditions) else ""

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.globals.update(
        sources=by_source(table),
        deck=as_setup(None).plants,
        studies=studies,
        experiments=experiments,
        claim=claim,
        every=every,
    )
    findings, strategy, result = (
        re.sub(r"\n{3,}", "\n\n", environment.get_template(f"{name}.md.jinja").render()).strip() + "\n"
        for name in ("findings", "strategy", "result")
    )
    return Pages(findings, strategy, result, told, withheld)


def with_result(readme: str, result: str) -> str:
    """The README, with this text between its two marks."""
    before, after = RESULT.split(readme)
    return before + result + after
