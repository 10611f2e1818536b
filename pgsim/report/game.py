"""How `play` and `show` tell a game: as a story in the terminal, and as a picture."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from pgsim.cli.outputs import write_picture

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

    from pgsim.game.records.files import Record
    from pgsim.game.story import Story
    from pgsim.model.board import Board

SEAT_COLOURS = ("blue", "red", "green", "magenta", "yellow", "cyan")  # the picture's, as a terminal has them
TOPIC_WIDTH = 12


def draw_game(path: Path, record: "Record", board: "Board") -> None:
    """Write the picture of a game."""
    from pgsim.game.story import tell
    from pgsim.report.charts.picture import picture

    write_picture(path, picture(tell(record), board))


def print_game(record: "Record") -> None:
    """Tell a game, round by round."""
    from pgsim.game.story import tell
    from pgsim.report.terminal import new_console

    console, story = new_console(), tell(record)
    console.print(story.title, style="bold")
    _print_topic(console, "Regions", [", ".join(story.end.zone)])
    _print_topic(
        console, "Players", [", ".join(f"Seat {s} {name}" for s, name in enumerate(story.strategies))]
    )
    for chapter in story.chapters:
        console.print(f"\nRound {chapter.round}, Step {chapter.step}", style="bold")
        for topic, lines in groupby(chapter.lines, lambda line: line[0]):
            _print_topic(console, topic, [sentence for _, sentence in lines])
    _print_end(console, story)


def _print_topic(console: "Console", topic: str, sentences: list[str]) -> None:
    from pgsim.report.terminal import wrap_words

    for place, sentence in enumerate(sentences):
        margin = f"  {'' if place else topic}".ljust(TOPIC_WIDTH)
        width = max(console.width, 3 * TOPIC_WIDTH)
        line = _coloured(wrap_words(sentence, width, margin, " " * (TOPIC_WIDTH + 2)))
        line.stylize("dim", 0, None if sentence.startswith(" ") else TOPIC_WIDTH)
        console.print(line)


def _coloured(sentence: str) -> "Text":
    from rich.text import Text

    text = Text(sentence)
    for seat, colour in enumerate(SEAT_COLOURS):
        text.highlight_words([f"Seat {seat}"], colour)
    return text


def _print_end(console: "Console", story: "Story") -> None:
    from pgsim.report.document import Table
    from pgsim.report.terminal import print_table, wrap_words

    ranked = sorted(
        story.end.companies, key=lambda c: (story.powered[c.seat], c.money, c.cities), reverse=True
    )
    rows = []
    for company in ranked:
        figures = story.powered[company.seat], company.money, company.cities, company.capacity
        cards = [*(str(plant.card) for plant in company.plants), *company.promos]
        rows.append(
            [f"Seat {company.seat}", story.strategies[company.seat], *map(str, figures), ", ".join(cards)]
        )
    headers = "", "Strategy", "Powered", "Cash", "Cities", "Capacity", "Plants"
    print_table(console, Table("The end", headers, rows, range(2, 6)), _coloured)
    console.print()
    console.print(_coloured(wrap_words(story.outcome, console.width)), style="bold")
