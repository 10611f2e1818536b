"""Stories of games with mines, second networks, outages, gluts and bans."""

import re

import pytest
from matplotlib.text import Annotation
from support.tables import LATER_MAPS

from pgsim.game.simulator import Simulator
from pgsim.game.story import tell
from pgsim.loading.setup import resolve_setup
from pgsim.report.charts.picture import picture

WORDS = {
    "first_pass_removes": "the first to pass",
    "planned_market": "the planned market has no room",
    "step1_banned": "banned in Step 1",
    "step2_by_card": "which brings Step 2",
    "glut": "A glut: the oil",
    "uranium_mines": "sells uranium from",
    "outage": "there is an outage",
    "second_network": "starting a second network",
    "full_zone": "The zone is full",
}


def games_on(board, **settings):
    return Simulator(resolve_setup({"map": board, "players": 3, **settings}))


def words(story):
    return "\n".join(sentence for chapter in story.chapters for _, sentence in chapter.lines)


def total(pattern, text):
    return sum(map(int, re.findall(pattern, text)))


@pytest.mark.parametrize("board", LATER_MAPS)
def test_the_story_agrees_with_the_engines_own_accounts(board):
    games = games_on(board)
    text, rows = words(tell(games.record(1, 0))), games.play(1, 0, 1)
    for seat in range(3):
        account = {name: column[seat] for name, column in rows.seats.items()}
        houses = "".join(re.findall(rf"Seat {seat} builds.*", text))
        assert total(rf"Seat {seat} buys \d.*? for (\d+)", text) == account["spent_fuel"]
        assert total(r"\((\d+)", houses) == account["spent_cities"]
        assert total(rf"Seat {seat} (?:(?:powers|sells) .*? earns|is paid) (\d+)", text) == account["income"]
    for counter, phrase in WORDS.items():
        assert text.count(phrase) == rows.games[f"fired_{counter}"][0], counter


def test_turns_of_one_token_are_told_in_a_line_a_seat_and_plants_with_what_they_burn():
    story = tell(games_on("india").record(1, 0))
    for chapter in story.chapters:
        assert sum(topic == "Fuel" and " buys " in line for topic, line in chapter.lines) == 3
    assert "6 (2 garbage → 1)" in words(story)


def test_a_ban_at_the_set_up_is_told_before_the_market():
    first = tell(games_on("middle-east", edition="original").record(1, 0)).chapters[0]
    assert first.lines[0][0] == "Set-up"
    assert first.lines[0][1].startswith("Plant 6 leaves the game: it is banned in Step 1. Plant 13 enters")


def test_the_picture_does_not_join_a_seats_two_networks():
    games = games_on("uk-ireland")
    story = tell(games.record(1, 0))
    axes = picture(story, games.setup.board).axes[0]
    lines = [text for text in axes.texts if isinstance(text, Annotation) and not text.get_text()]
    companies = story.end.companies
    assert any(company.has_second_network for company in companies)
    assert len(lines) == sum(company.cities - 1 - company.has_second_network for company in companies)
