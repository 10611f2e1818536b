"""The charts of the findings and of the strategy guide: one for each section."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import polars as pl

from pgsim.experiments.value.plant_forks import FIRST_ROUND, STAGES
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart, Panel
from tools.findings.figures import Figure, Source, by_source
from tools.findings.promo_worth import AT_MINIMUM, AUCTIONED, FREE
from tools.findings.studies import BALANCED, EXPERT, TRAINED

Label = Callable[[Figure], str]
Series = Sequence[Sequence[Figure]]

# In the order of their colours, which are then the same in every chart.
LEGEND = {EXPERT: "experts", BALANCED: "balanced", TRAINED: "experts trained for each arm"}
TWO_KINDS = (EXPERT, BALANCED)
LENGTH, GRID = "Length of the game", "Cities powered by the winner"
POINTS = "Gain in the chance of winning (points)"
TIPS = {
    "stay-behind": "Stay behind: leave out a house",
    "stall-step2": "Stall Step 2: stop at 6 cities",
    "stock-fuel": "Stock fuel for a second round",
    "prefer-hybrids": "A hybrid, against one fuel",
}


def charts(table: pl.DataFrame) -> Iterator[tuple[str, Chart]]:
    """Each chart, with its name."""
    sources = by_source(table)
    yield "token", _token(sources["token-by-players"])
    yield "halves", _length_and_grid(sources["token"], "estimate", [*LEGEND], "Four players on Germany.")
    culling = "What culling changes in Mégawatts on France."
    yield "culling", _length_and_grid(sources["megawatts-culling"], "effect", [*LEGEND], culling, _players)
    editions = "Differences from the original edition, with four players."
    yield "editions", _length_and_grid(sources["editions"], "effect", TWO_KINDS, editions)
    yield "boards", _length_and_grid(_by_length(sources["all-maps"]), "estimate", TWO_KINDS, "Four players.")
    yield "player-counts", _player_counts(sources["player-counts"])
    yield "first-order", _first_order(sources["player-counts"])
    yield "promos", _promos(sources)
    yield "plants", _plants(sources["plants"])
    yield "first-plants", _first_plants(sources["plants"])
    yield "cities", _cities(sources["cities"])
    yield "order", _order(sources["order"])
    yield "tips", _tips(sources)


def _name(figure: Figure) -> str:
    return figure.name


def _players(figure: Figure) -> str:
    return f"{figure.name} players"


def _plant(figure: Figure) -> str:
    return f"plant {figure.name}"


def _frame(series: Series, label: Label = _name) -> pl.DataFrame:
    rows = [
        {"label": label(figure), "series": number}
        | {name: figure[name] * wording.scale(figure.unit) for name in panels.FIGURES}
        for number, figures in enumerate(series)
        for figure in figures
    ]
    return pl.DataFrame(rows)


def _curves(
    title: str, series: Series, x: str, y: str, reference: float | None = None, part: int = 0
) -> Panel:
    """The figures against the number that is this `part` of their labels."""
    frame = _frame(series, lambda figure: figure.names[part]).with_columns(x=pl.col("label").cast(pl.Int64))
    return panels.curves(title, frame, x, y, reference=reference)


def _each(source: Source, kind: str, metric: str, *parts: str, players: Sequence[str] = TWO_KINDS) -> Series:
    return [source.each(kind, metric, *parts, players=each) for each in players]


def _chart(drawn: Sequence[Panel], note: str, players: Sequence[str] = TWO_KINDS) -> Chart:
    legend = [LEGEND.get(each, each) for each in players]
    return Chart(drawn, legend, f"{note} Bars are 95% confidence intervals, where wider than the mark.")


def _token(source: Source) -> Chart:
    arms = ["the token", "the original's two rules"]
    drawn = [
        _curves(
            title,
            [source.each("estimate", "rounds", arm, players=players) for arm in arms],
            "Players",
            "Rounds",
        )
        for players, title in {
            EXPERT: "Games between experts",
            BALANCED: "Games between balanced players",
        }.items()
    ]
    return _chart(drawn, "The length of a game of Recharged on Germany.", [f"with {arm}" for arm in arms])


def _length_and_grid(
    source: Source, kind: str, players: Sequence[str], note: str, label: Label = _name
) -> Chart:
    axis, reference = ("Change in {}", 0.0) if kind == "effect" else ("{}", None)
    drawn = [
        panels.forest(
            title,
            _frame(_each(source, kind, metric, players=players), label),
            axis.format(unit).capitalize(),
            reference,
        )
        for metric, title, unit in [("rounds", LENGTH, "rounds"), ("winner_powered", GRID, "cities")]
    ]
    return _chart(drawn, note, players)


def _by_length(source: Source) -> Source:
    """The boards from the shortest game to the longest, for experts."""
    lengths = {figure.name: figure["estimate"] for figure in source.each("estimate", "rounds")}
    return Source(sorted(source.figures, key=lambda figure: lengths[figure.name]))


def _player_counts(source: Source) -> Chart:
    drawn = [
        _curves(title, _each(source, "estimate", metric), "Players", unit)
        for metric, title, unit in [
            ("rounds", LENGTH, "Rounds"),
            ("decided_on_money", "Games decided by cash", "Per cent"),
        ]
    ]
    return _chart(drawn, "Recharged on Germany.")


def _first_order(source: Source) -> Chart:
    axes = "Place in the first order", "Games won (%)"
    drawn = [
        _curves(f"{count} players", _each(source, "order", "win", f"players={count}"), *axes, 100 / count, -1)
        for count in range(2, 7)
    ]
    return _chart(drawn, "Recharged on Germany. The grey line is an even share.")


def _promos(sources: Mapping[str, Source]) -> Chart:
    def panel(title: str, case: str, cards: Sequence[str]) -> Panel:
        series = [[sources[card].gain(case, players) for card in cards] for players in TWO_KINDS]
        return panels.forest(title, _frame(series, lambda figure: figure["source"]), POINTS, 0)

    drawn = [
        panel("Got for nothing", FREE, [*AUCTIONED, "flux", "espionage"]),
        panel("Bought at the minimum bid", AT_MINIMUM, [*AUCTIONED, "flux"]),
    ]
    return _chart(drawn, "What a card is worth to its owner, with four players.")


def _plants(source: Source) -> Chart:
    def panel(stage: str) -> Panel:
        prices = _frame(_each(source, "fair_price", "price", stage)).with_columns(
            x=pl.col("label").cast(pl.Int64)
        )
        premiums = prices.with_columns(pl.col(*panels.FIGURES) - pl.col("x"))
        return panels.curves(
            stage.capitalize(), premiums, "Plant", "Fair price less its number", reference=0, joined=False
        )

    note = "Above the grey line, a plant is worth more Elektro than its number."
    return _chart([panel(stage) for stage in STAGES], note)


def _first_plants(source: Source) -> Chart:
    drawn = [
        panels.forest(title, _frame(_each(source, kind, "price", FIRST_ROUND), _plant), "Elektro", 0)
        for kind, title in {"fair_price": "The fair price", "paid": "The price that is paid"}.items()
    ]
    return _chart(drawn, "Round 1.")


def _cities(source: Source) -> Chart:
    ranked = _frame(_each(source, "cities", "gain"))
    names = ranked["label"].unique(maintain_order=True).to_list()
    half = -(-len(names) // 2)
    drawn = [
        panels.forest(title, ranked.filter(pl.col("label").is_in(part)), POINTS, 0)
        for title, part in {"The better half": names[:half], "The worse half": names[half:]}.items()
    ]
    return _chart(drawn, "Each starting city, against one drawn at random.")


def _order(source: Source) -> Chart:
    ends = _each(source, "last_over_first", "gain")
    return _chart(
        [_curves("Being last in the order, against first", ends, "Round", "Gain (points)", 0)],
        "Four players.",
    )


def _tips(sources: Mapping[str, Source]) -> Chart:
    def panel(tip: str, title: str) -> Panel:
        gains = _frame(_each(sources[tip], "by_case", "gain"))
        label = pl.col("label").str.replace("Step ", "Step\N{NO-BREAK SPACE}")
        by_number = gains.sort(label.str.extract(r"plant (\d+)").cast(int), maintain_order=True)
        return panels.forest(title, by_number.with_columns(label), POINTS, 0)

    return _chart([panel(*tip) for tip in TIPS.items()], "To the right of the grey line, the tip helps.")
