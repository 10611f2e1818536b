"""The report of one game. The sentences of its rounds are made in game/story.py."""

from pgsim.game.story import Story, describe_mines
from pgsim.report.document import Block, Document, Paragraph, Section, Table, Topics


def game_document(story: Story) -> Document:
    """Who plays where, each round, and the end."""
    players = ", ".join(f"Seat {seat} {name}" for seat, name in enumerate(story.strategies))
    opening = Topics([("Regions", ", ".join(story.end.zone)), ("Players", players)])
    rounds = [
        Section(f"Round {each.round}, Step {each.step}", [Topics(each.lines)]) for each in story.chapters
    ]
    body: list[Block] = [opening, *rounds, _end_table(story)]
    return Document(story.title, body=body, answer=[Paragraph(story.outcome, "strong")])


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
    headers = "", "Strategy", "Powered", "Cash", "Cities", "Capacity", "Plants"
    return Table("The end", headers, rows, range(2, 6))
