"""The report of one game. The sentences of its rounds are made in game/chapters.py."""

from pgsim.game.story import UNNAMED, Chapter, Story, describe_mines
from pgsim.report.document import Block, Document, Paragraph, Section, Table, Topics

MOVE_NUMBERS = "[N] is the number of a move in its round, for what-if --move."


def game_document(story: Story) -> Document:
    """Who plays where, each round, and the end."""
    players = ", ".join(f"Seat {seat} {name}" for seat, name in enumerate(story.strategies))
    named = [("Players", players)] if set(story.strategies) != {UNNAMED} else []
    opening = Topics([("Regions", ", ".join(story.end.zone)), *named, ("Moves", MOVE_NUMBERS)])
    rounds = [Section(f"Round {each.round}, Step {each.step}", [_numbered(each)]) for each in story.chapters]
    body: list[Block] = [opening, *rounds, _end_table(story)]
    return Document(story.title, body=body, answer=[Paragraph(story.outcome, "strong")])


def _numbered(chapter: Chapter) -> Topics:
    """A round's lines, each led by the moves that it tells. An aside keeps its indent."""
    lines = list(chapter.lines)
    for index, moves in chapter.moves.items():
        topic, sentence = lines[index]
        numbers = f"{moves[0]}-{moves[-1]}" if len(moves) > 1 else moves[0]
        lines[index] = topic, f"{'  ' * sentence.startswith(' ')}[{numbers}] {sentence.lstrip()}"
    return Topics(lines)


def _end_table(story: Story) -> Table:
    ranked = sorted(
        story.end.companies, key=lambda c: (story.powered[c.seat], c.money, c.cities), reverse=True
    )
    rows = []
    for company in ranked:
        figures = story.powered[company.seat], company.money, company.cities, company.capacity
        cards = [*(str(plant.card) for plant in company.plants), *describe_mines(company), *company.promos]
        rows.append(
            [f"Seat {company.seat}", story.strategies[company.seat], *map(str, figures), ", ".join(cards)]
        )
    headers = "", "Player", "Powered", "Cash", "Cities", "Capacity", "Plants"
    return Table("The end" if story.winners else "As it stands", headers, rows, range(2, 6))
