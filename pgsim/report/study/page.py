"""The report: one page that needs no network. However large the study, it shows a bounded part of it."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from pgsim.report.charts import play_charts, study_charts
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.charts.style import COLOURS, rendered
from pgsim.report.document import Table
from pgsim.report.study import answer, scope, tables
from pgsim.study.analysis.statistics import Statistics
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import tournaments
from pgsim.study.store.result_store import ResultStore
from pgsim.words import count

MOST_CELLS = 64
MOST_ROWS = 120
SAMPLE_GAMES = 6000  # of a cell, for prices and first cities
GLYPHS = "●■▲◆▼✚✖★"  # the charts' markers, for a legend in text


@dataclass(frozen=True)
class Section:
    """A part of the page. `folded` tables open on a click."""

    heading: str
    text: str = ""
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    folded: Sequence[Table] = ()


def page(stored: ResultStore, summary: Summary) -> str:
    """The whole report as HTML."""
    return _render("page.html.jinja", stored, summary, list(_sections(stored, summary)))


def notebook_html(stored: ResultStore, summary: Summary) -> str:
    """The question, the answer and one table, for Jupyter."""
    contests = tournaments(stored, summary)
    shown = (
        [tables.ranking(contests[0])]
        if scope.is_only_tournament(stored, contests)
        else [tables.overview(stored, summary, MOST_CELLS // 4)]
    )
    return _render("notebook.html.jinja", stored, summary, [Section("", tables=shown)])


def _render(template: str, stored: ResultStore, summary: Summary, sections: Sequence[Section]) -> str:
    environment = Environment(
        loader=PackageLoader("pgsim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["picture"] = _picture
    environment.globals.update(colours=COLOURS, glyphs=GLYPHS)
    return environment.get_template(template).render(
        title=scope.title(stored),
        stored=stored,
        played=scope.played(stored),
        passages=answer.answer(stored, summary),
        caveats=answer.caveats(stored, summary),
        sections=sections,
    )


def _picture(panel: Panel) -> str:
    return "data:image/svg+xml;base64," + b64encode(rendered(panel.figure(), "svg")).decode()


def _sections(stored: ResultStore, summary: Summary) -> Iterator[Section]:
    cells = stored.cells[:MOST_CELLS]
    first = _first(len(stored.cells))
    if contests := tournaments(stored, summary)[: answer.MOST_TOURNAMENTS]:
        shown = [
            table for contest in contests for table in (tables.ranking(contest), tables.payoffs(contest))
        ]
        yield Section("The tournament", charts=[play_charts.tournament(contests)], tables=shown)
    compares = scope.arms(stored) and not scope.is_only_tournament(stored, contests)
    if compares:
        yield from _comparisons(stored, summary)
    else:
        yield Section(
            "Estimates",
            first,
            [study_charts.estimates(stored, summary, cells, None)],
            folded=[tables.estimates(stored, summary, cell) for cell in cells],
        )
    yield Section(
        "Distributions",
        first,
        [study_charts.distributions(stored, summary, cells, ["rounds", "winner_powered"])],
    )
    yield Section("Win share by first order", first, [study_charts.order(stored, summary, cells)])
    yield from _play(stored, summary)
    if compares:
        yield _populations(stored, summary)
    stopped = tables.unfinished(stored, summary, MOST_CELLS)
    yield Section("Unfinished games", scope.unfinished_sentence(summary), tables=[stopped])
    yield Section("What the figures mean", folded=[tables.glossary(summary)])


def _first(there_are: int) -> str:
    return (
        f"The first {MOST_CELLS} of {there_are:,} are shown; the CSV files have all."
        if there_are > MOST_CELLS
        else ""
    )


def _comparisons(stored: ResultStore, summary: Summary) -> Iterator[Section]:
    arms = scope.arms(stored)
    yield Section("The rules", tables=[tables.rule_differences(stored, MOST_CELLS)])
    yield Section(
        "Effects",
        _first(len(arms)),
        [study_charts.effects(stored, summary, arms[:MOST_CELLS], None)],
        folded=[tables.comparison(stored, summary, arm) for arm in arms[:MOST_CELLS]],
    )
    if summary.factorial.height:
        yield Section(
            "Main effects and interactions",
            "A main effect is one key's effect, averaged over the other compared keys.",
            [study_charts.factorial(stored, summary, ["rounds", "winner_powered"], MOST_CELLS // 2)],
            folded=[tables.factorial(stored, summary, MOST_ROWS)],
        )


def _play(stored: ResultStore, summary: Summary) -> Iterator[Section]:
    cells = scope.sample_cells(stored)
    statistics = Statistics(stored, summary, cells, SAMPLE_GAMES)
    games = min(SAMPLE_GAMES, stored.study.games)
    which = "each cell" if cells == stored.cells else f"{len(cells)} of the {len(stored.cells)} cells"
    if detail := min(games, stored.study.detail):
        charts = [
            play_charts.fuel_prices(stored, cells, statistics.fuel_prices()),
            play_charts.plant_prices(stored, cells, statistics.plant_prices()),
        ]
        yield Section("Fuel and plant prices", f"From the first {count(detail, 'game')} of {which}.", charts)
    first_cities = Statistics(stored, summary, cells[:1], games).win_by_first_city()
    if first_cities.height:
        chart = play_charts.starts(stored, cells[0], first_cities)
        yield Section("Where the players start", f"From the first {count(games, 'game')}.", [chart])


def _populations(stored: ResultStore, summary: Summary) -> Section:
    heading = "Does it hold for other players?"
    if "agreement" in summary.effects.columns:
        return Section(heading, tables=[tables.populations(stored, summary, MOST_ROWS)])
    return Section(heading, "This was not tested. A study with several populations of players would tell.")
