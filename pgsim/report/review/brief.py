"""A review in short, for the terminal and Jupyter."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pgsim.experiments.review.result import Review
from pgsim.game.records.turns import Turn, Turns
from pgsim.game.story import describe_outcome
from pgsim.report.document import Block, Document, Paragraph, Passage
from pgsim.report.review.mistakes import POINTS, Mistake, summary, worded_mistakes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FEW = 5  # mistakes


def review_document(review: Review, path: Path | None) -> Document:
    """The costliest few decisions, and where the page is if one was written."""
    game = Turns(review.record, review.setup)
    turns = list(game)
    mistakes = worded_mistakes(review, turns)
    answer: list[Block] = [Paragraph(summary(review), "strong")]
    if mistakes:
        heading = f"The {FEW} costliest" if len(mistakes) > FEW else ""
        sentences = [_sentence(mistake, review.names) for mistake in mistakes[:FEW]]
        answer += [Passage(heading, sentences), Paragraph(POINTS, "note")]
    if path:
        answer.append(Paragraph(f"To step through the game, open {path}"))
    played = f"{describe_outcome(game.match, review.names)} The playouts have seed {review.seed}."
    return Document(title(review), played, answer=answer, draw=partial(_figure, review, turns))


def title(review: Review) -> str:
    """Which game this is."""
    setup = review.setup
    return f"Review: {setup.edition} on {setup.map}, {setup.players} players"


def _sentence(mistake: Mistake, names: Sequence[str]) -> str:
    return (
        f"Round {mistake.round}, move {mistake.move}: {names[mistake.seat]} chose to {mistake.played}. "
        f"Better: {mistake.better}. It cost {mistake.cost} points ({mistake.interval})."
    )


def _figure(review: Review, turns: Sequence[Turn]) -> "Figure":
    from pgsim.report.review.chart import chances_chart  # matplotlib takes a while to import

    return chances_chart(review, turns).figure()
