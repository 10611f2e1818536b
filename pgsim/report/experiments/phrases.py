"""What an experiment found: as frames, in words and as a chart."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from jinja2 import Template
from matplotlib.figure import Figure

from pgsim.model.setup import Setup
from pgsim.report import wording
from pgsim.report.document import Table
from pgsim.report.terminal import new_console, print_sentences, print_table
from pgsim.stats.intervals import FEWEST_DEALS
from pgsim.study.metrics.metric import SHARE
from pgsim.words import printable

HTML = """\
<div class="tex2jax_ignore mathjax_ignore"><h3>{{ finding.title }}</h3><p>{{ finding.played }}</p>
<ul>{% for sentence in finding.sentences %}<li>{{ sentence }}</li>{% endfor %}</ul>
{% for table in tables %}<p><strong>{{ table.title }}</strong></p><table>
<thead><tr>{% for header in table.headers %}<th>{{ header }}</th>{% endfor %}</tr></thead>
{% for row in table.rows %}<tr>{% for text in row %}<td>{{ text }}</td>{% endfor %}</tr>{% endfor %}
</table>{% endfor %}</div>"""


@dataclass(frozen=True, repr=False)
class Finding:
    """The answer of an experiment. `tables` has its figures by name, and `table` is the first of them.

    Win shares, and gains in them, lie on a scale of 0 to 1. A figure that was not measured is null.
    """

    title: str
    played: str
    tables: Mapping[str, pl.DataFrame]
    sentences: Sequence[str]
    _shown: Sequence[Table]
    _draw: Callable[[], Figure]
    facts: Mapping[str, Any] = field(default_factory=dict)

    @property
    def table(self) -> pl.DataFrame:
        """The main table."""
        return next(iter(self.tables.values()))

    def plot(self) -> Figure:
        """The chart."""
        return self._draw()

    def to_dict(self) -> dict[str, Any]:
        """All of it as JSON data."""
        tables = {name: table.to_dicts() for name, table in self.tables.items()}
        return {"title": self.title, **self.facts, "tables": tables, "sentences": list(self.sentences)}

    def show(self) -> None:
        """Print the tables and what they say."""
        console = new_console()
        console.print(printable(self.title), style="bold")
        console.print(printable(self.played))
        for table in self._shown:
            print_table(console, table)
        console.print()
        print_sentences(console, self.sentences)

    def __repr__(self) -> str:
        return f"<Finding: {self.title} Tables: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        page: str = Template(HTML, autoescape=True).render(finding=self, tables=self._shown)
        return page


def table_of(setup: Setup) -> str:
    """Who plays what, in a few words."""
    names = [strategy.name for strategy in setup.strategies]
    seated = f"all {names[0]}" if len(set(names)) == 1 else ", ".join(names)
    return f"{setup.edition} on {setup.map}, {setup.players} players ({seated})"


def gain(row: wording.Row | None) -> str:
    """A gain in win share for a table's cell, in percentage points."""
    if row is None:
        return wording.MISSING
    return (
        "too few" if row["low"] is None else wording.plus_minus(row, SHARE, signed=True).removesuffix(" pt")
    )


def points(row: wording.Row) -> str:
    """A gain in win share for a sentence."""
    span = wording.NO_INTERVAL if row["low"] is None else wording.interval(row, SHARE, signed=True)
    return f"{wording.estimate(row, SHARE, signed=True)} points ({span})"


def figure_of(row: wording.Row, name: str) -> wording.Row | None:
    """The estimate that a row holds as `name`, `name_low` and `name_high`, if it was measured."""
    figure = {"estimate": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]}
    return None if row[name] is None else figure


def too_few(frame: pl.DataFrame, what: str, low: str = "low") -> Iterator[str]:
    """A sentence on the rows that have no interval, if there are any."""
    if thin := frame[low].null_count():
        which = f"any of the {what}" if thin == frame.height else f"{thin} of the {frame.height} {what}"
        yield f"Too few games to judge {which}: an interval takes {FEWEST_DEALS} deals."


def rows_by(frame: pl.DataFrame, *keys: str) -> dict[Any, wording.Row]:
    """A frame's rows by one key, or by a tuple of several."""
    return {
        tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]]: row
        for row in frame.iter_rows(named=True)
    }


def sign_of(row: wording.Row) -> int:
    """1 or -1 if a row's whole interval is on that side of nothing, and otherwise 0."""
    return 0 if row["low"] is None else int(row["low"] > 0) - int(row["high"] < 0)
