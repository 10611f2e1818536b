"""The report of `pgsim advise`."""

from collections.abc import Iterator
from functools import partial

import polars as pl
from matplotlib.figure import Figure

from pgsim.experiments.advice.moves import Advice
from pgsim.game.mix import MIX
from pgsim.model.plant import Card
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart
from pgsim.report.document import Document, Passage, Table
from pgsim.report.experiments.phrases import PLUS_MINUS, figure_of, gain, unforeseen, who_plays, win_share
from pgsim.report.experiments.position import MIX_NOTE, describe_turn, position_table
from pgsim.words import count, joined


def advice_document(found: Advice) -> Document:
    """The position, the best few moves, and what to do."""
    position = found.position
    notes = [*position.assumed, MIX_NOTE, *unforeseen(position.setup)]
    return Document(
        describe_turn(found.match, position.names),
        f"{who_plays(position.setup, MIX)}: each move is played on {count(found.games, 'time')}, "
        f"with seed {found.seed}.",
        [position_table(found.match.view(), position.names), _table(found.moves)],
        [Passage("", [*_sentences(found), *notes])],
        partial(_chart, found.moves),
    )


def _words(row: wording.Row) -> str:
    """With the basket that a single token is the start of."""
    move, basket = str(row["move"]), row.get("basket")
    return f"{move}, towards {basket}" if basket and move != f"buy {basket}" else move


def _chance(row: wording.Row) -> wording.Row:
    return {**row, "estimate": row["win_share"]}


def _table(moves: pl.DataFrame) -> Table:
    rows = [
        [_words(row), win_share(_chance(row)), gain(figure_of(row, "loss")).removeprefix("+")]
        for row in moves.iter_rows(named=True)
    ]
    return Table(
        "The best moves", ["Move", "Chance of winning", "Points behind the best"], rows, range(1, 3), [0]
    )


def _sentences(found: Advice) -> Iterator[str]:
    best, *others = found.moves.to_dicts()
    lead = "The best move found is" if others else "The only move worth a thought is"
    yield f'{lead} "{_words(best)}", with {_with_article(best["win_share"])} chance of winning.'
    if close := [f'"{_words(row)}"' for row in others if row["loss_low"] is None or row["loss_low"] <= 0]:
        yield f"The playouts cannot tell it from {joined(close)}."
    if found.card is not None:
        yield _limit(found, found.card)
    yield f"{PLUS_MINUS} It covers the luck of the playouts, and not how far these players are from people."


def _with_article(share: float) -> str:
    percent = f"{share:.0%}"
    return f"{'an' if percent.startswith(('8', '11', '18')) else 'a'} {percent}"


def _limit(found: Advice, card: Card) -> str:
    name = f"plant {card}" if isinstance(card, int) else f"the {card.replace('-', ' ')}"
    if (lot := found.match.view().auction) and found.limit == lot.price:
        return f"It is not worth paying {lot.price + 1} for {name}."
    if not lot and len(found.match.view().waiting) == 1:
        return f"Nobody else may bid, so {name} costs {found.limit}."
    return f"Pay no more than about {found.limit} for {name}."


def _chart(moves: pl.DataFrame) -> Figure:
    labels = pl.Series(list(map(_words, moves.iter_rows(named=True))))
    frame = panels.scaled(moves.rename({"win_share": "estimate"}), 100).with_columns(label=labels)
    return Chart([panels.forest("The best moves", frame, "Chance of winning (%)")]).figure()
