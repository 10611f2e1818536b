"""The sections of a study's report.html. However large the study, they show a bounded part of it."""

from collections.abc import Iterator

from pgsim.report.charts import play_charts, study_charts, sweep_charts
from pgsim.report.charts.chart import Chart
from pgsim.report.document import Block, Document, Folded, Paragraph, Section, Table, Topics
from pgsim.report.html import as_page
from pgsim.report.study import answer, checks, glance, opinion_sentences, scope, sweeps, tables
from pgsim.report.study.lead import Lead
from pgsim.study.analysis.statistics import Statistics
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import tournaments
from pgsim.study.store.result_store import ResultStore
from pgsim.study.store.study_file import STUDY_FILE
from pgsim.words import count

MOST_CELLS = 64
MOST_ROWS = 120
MOST_OPEN_ROWS = 30  # a longer table opens on a click
SAMPLE_GAMES = 6000  # of a cell, for prices and first cities

INTERVALS = (
    "A 95% confidence interval is the range that the games leave open: of many such intervals, 95 in 100 "
    "hold the true value. Simultaneous intervals are wider, so that all of them hold at once with 95% "
    "confidence. Variants are played on the same deals (the regions, the first order and the deck), so a "
    "difference is often known better than the two figures that it comes from."
)
WHERE_FIGURES_ARE = "Every figure is in estimates.csv and effects.csv, beside this page."
SECOND_OPINION = (
    "As a second opinion, tables of `expert`, the learned player, played some of the same deals. "
    "second_opinion.csv has every metric."
)
CORNERS = "The chart shows the corners of the grid; the CSV files have every cell."
UNTESTED = "This was not tested. A second opinion, or several populations of players, would tell."
VERDICTS = {
    "Effect": "the difference is not zero, after Holm’s adjustment over all the study’s effects.",
    "No effect that matters": "an equivalence test shows it to be less than the smallest effect of interest.",
    "Inconclusive": "neither was shown. That is no evidence that nothing changed.",
}


def page(stored: ResultStore, summary: Summary) -> str:
    """The whole report as HTML."""
    lead = answer.answer(stored, summary)
    opening: list[Block] = [
        *answer.opening(stored, lead),
        *_main_chart(stored, summary, lead),
        *checks.briefly(stored, summary, lead),
    ]
    body: list[Block] = [
        *map(Paragraph, stored.study.description.split("\n\n")),
        *_sweeps(stored, summary, lead),
        *_sections(stored, summary, lead),
    ]
    played = f"{scope.played(stored)} {scope.caveat(stored, summary)}"
    return as_page(Document(scope.title(stored), played, body, opening))


def _main_chart(stored: ResultStore, summary: Summary, lead: Lead) -> list[Chart]:
    """The picture of what the answer says."""
    if not scope.has_finished_games(summary):
        return []
    contests = tournaments(stored, summary)
    if scope.is_only_tournament(stored, contests):
        return [play_charts.tournament(contests[:1])]
    metrics = [summary.metrics[name] for name in lead.metrics(2)]
    match sweeps.swept_keys(stored):
        case [key]:
            return [sweep_charts.sweep(stored, summary, metrics, key)]
        case [down, across]:
            return [sweep_charts.grid(stored, summary, metrics, across, down)]
        case [down, across, *_]:
            return [sweep_charts.grid(stored, summary, metrics[:1], across, down)]
    cells = glance.main_cells(stored, summary, lead)
    if scope.arms(stored):
        return [study_charts.before_and_after(stored, summary, cells, lead.metrics(2))]
    return [study_charts.distributions(stored, summary, cells, lead.metrics(2))]


def _sweeps(stored: ResultStore, summary: Summary, lead: Lead) -> Iterator[Section]:
    """Each numeric key to scale, for the metrics that the opening chart has not shown in that way."""
    keys = sweeps.numeric_keys(stored)
    is_opening = len(sweeps.swept_keys(stored)) == 1
    metrics = [summary.metrics[name] for name in (lead.metrics(6)[2:] if is_opening else lead.metrics(2))]
    if keys and metrics and scope.has_finished_games(summary):
        yield Section("Trends", [sweep_charts.sweep(stored, summary, metrics, key) for key in keys])


def _sections(stored: ResultStore, summary: Summary, lead: Lead) -> Iterator[Section]:
    is_grid = len(sweeps.swept_keys(stored)) > 1
    charted = sweeps.corners(stored) if is_grid else stored.cells
    cells = charted[:MOST_CELLS]
    first = Paragraph(CORNERS) if is_grid and charted == cells else _first(len(charted))
    if contests := tournaments(stored, summary)[: answer.MOST_TOURNAMENTS]:
        shown = [
            table
            for contest in contests
            for table in (tables.ranking(stored, contest), tables.payoffs(contest))
        ]
        rest = contests[1:] if scope.is_only_tournament(stored, contests) else contests
        yield Section("The tournament", [*([play_charts.tournament(rest)] if rest else []), *shown])
    compares = scope.arms(stored) and not scope.is_only_tournament(stored, contests)
    if compares:
        if not sweeps.swept_keys(stored):
            yield Section("At a glance", [glance.table(stored, summary, lead)])
        yield from _comparisons(stored, summary, is_grid)
    else:
        in_full = _folded([tables.estimates(stored, summary, cell) for cell in stored.cells[:MOST_CELLS]])
        yield Section("Estimates", [first, study_charts.estimates(stored, summary, cells, None), in_full])
    spread = study_charts.distributions(stored, summary, cells, scope.HEADLINES)
    yield Section("Distributions", [first, spread])
    yield Section("Win share by first order", [first, study_charts.order(stored, summary, cells)])
    yield from _play(stored, summary)
    if compares or summary.second_opinion.height:
        yield Section("Does it hold for other players?", _other_players(stored, summary))
    stopped = tables.unfinished(stored, summary, MOST_CELLS)
    yield Section("Unfinished games", [Paragraph(scope.unfinished_sentence(summary)), stopped])
    glossary = Folded([tables.glossary(summary)])
    yield Section("What the figures mean", [glossary, Paragraph(INTERVALS), Topics(list(VERDICTS.items()))])
    if not stored.records:
        yield Section("To cite it, and to make it again", _citation(stored))


def _citation(stored: ResultStore) -> list[Block]:
    reference = (
        f"“{scope.title(stored)}” A simulation study of Power Grid with pgsim {stored.version}: "
        f"{count(stored.games, 'game')}, seed {stored.study.seed}."
    )
    again = (
        f"Publish {STUDY_FILE}, from the folder of this page, with it: `pgsim run {STUDY_FILE}` plays the "
        "same games again. They were first played with:"
        if (stored.folder / STUDY_FILE).is_file()
        else "The games were played with:"
    )
    return [
        Paragraph(reference, "verbatim"),
        Paragraph(again),
        Paragraph(stored.study.command, "verbatim"),
        Paragraph(WHERE_FIGURES_ARE, "note"),
    ]


def _other_players(stored: ResultStore, summary: Summary) -> list[Block]:
    blocks: list[Block] = []
    if summary.second_opinion.height:
        blocks += [
            Paragraph(SECOND_OPINION),
            *opinion_sentences.disagreements(stored, summary),
            tables.second_opinion(stored, summary, MOST_ROWS),
        ]
    if "agreement" in summary.effects.columns:
        blocks.append(tables.populations(stored, summary, MOST_ROWS))
    return blocks or [Paragraph(UNTESTED)]


def _first(there_are: int) -> Paragraph:
    cut = f"The first {MOST_CELLS} of {there_are:,} are shown; the CSV files have all."
    return Paragraph(cut if there_are > MOST_CELLS else "")


def _folded(in_full: list[Table]) -> Folded:
    return Folded(in_full, f"Every metric, in {len(in_full)} tables", is_open=len(in_full) == 1)


def _comparisons(stored: ResultStore, summary: Summary, is_grid: bool) -> Iterator[Section]:
    """A grid's heat maps have shown its effects, so here it has only their tables."""
    yield Section("The rules", [_folded_if_long(tables.rule_differences(stored, MOST_CELLS))])
    arms = scope.arms(stored)
    charts = [] if is_grid else [study_charts.effects(stored, summary, arms[:MOST_CELLS], None)]
    in_full = [tables.comparison(stored, summary, arm) for arm in arms[:MOST_CELLS]]
    yield Section("Effects", [_first(len(arms)), *charts, _folded(in_full)])
    if summary.factorial.height:
        text = Paragraph("A main effect is one key's effect, averaged over the other compared keys.")
        charts = (
            [] if is_grid else [study_charts.factorial(stored, summary, scope.HEADLINES, MOST_CELLS // 2)]
        )
        terms = _folded_if_long(tables.factorial(stored, summary, MOST_ROWS))
        yield Section("Main effects and interactions", [text, *charts, terms])


def _folded_if_long(table: Table) -> Table | Folded:
    return Folded([table]) if len(table.rows) > MOST_OPEN_ROWS else table


def _play(stored: ResultStore, summary: Summary) -> Iterator[Section]:
    cells = scope.sample_cells(stored)
    statistics = Statistics(stored, summary, cells, SAMPLE_GAMES)
    games = min(SAMPLE_GAMES, stored.study.games)
    which = "each cell" if cells == stored.cells else f"{len(cells)} of the {len(stored.cells)} cells"
    if detail := min(games, stored.study.detail):
        charts = [play_charts.fuel_prices(statistics), play_charts.plant_prices(statistics)]
        sample = Paragraph(f"From the first {count(detail, 'game')} of {which}.")
        yield Section("Fuel and plant prices", [sample, *charts])
    first_cell = Statistics(stored, summary, cells[:1], games)
    if (first_cities := first_cell.win_by_first_city()).height:
        chart = play_charts.starts(first_cell, first_cities)
        yield Section(
            "Where the players start", [Paragraph(f"From the first {count(games, 'game')}."), chart]
        )
