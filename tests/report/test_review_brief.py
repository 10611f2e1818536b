"""A review's short text, its wording of moves, and its chart."""

from pathlib import Path

import pytest
from support.reviews import cut, first, made_up, recorded

from pgsim.report import terminal
from pgsim.report.html import as_notebook_cell
from pgsim.report.review.brief import review_document


@pytest.fixture(scope="module")
def record():
    return cut(recorded(), 3, 4)


def printed(capsys, review, path=None):
    terminal.show(review_document(review, path))
    return " ".join(capsys.readouterr().out.split())


def test_it_tells_the_costliest_few_and_where_the_page_is(record, capsys):
    mistakes = [(2, 9 + 2 * n, 2, f"bid {22 + 2 * n}", "pass") for n in range(6)]
    text = printed(capsys, made_up(record, mistakes), Path("game.html"))
    assert "6 mistakes are confirmed" in text
    assert (
        "- Round 2, move 9: Cleo chose to bid 22 for plant 21. Better: drop out of the bidding for plant 21. "
        "It cost 20.0 points (17.0 to 23.0)."
    ) in text
    assert text.count("Better:") == 5
    assert text.endswith("open game.html")


def test_it_says_so_if_there_is_no_mistake(record, capsys):
    text = printed(capsys, made_up(record))
    assert "No mistake is confirmed in the" in text
    assert "open" not in text


@pytest.mark.parametrize(
    ("verb", "typed", "words"),
    [
        ("offer", "offer 9 12", "offer plant 9 at 12"),
        ("offer", "offer 9; bid 11; bid 13; pass", "offer plant 9, then bid 13, then pass"),
        ("offer", "scrap 4 1 coal", "scrap plant 4 and give up 1 coal"),
        ("buy", "buy 2 coal 1 oil north", "buy 2 coal and 1 oil in the north"),
        ("build", "build Essen; build Kiel new; pass", "build in Essen and Kiel (a second network)"),
        ("build", "pass", "build nothing"),
        ("fire", "fire 4 10 4 coal", "fire plants 4 and 10 with 4 coal"),
        ("fire", "sell 11", "sell from mine 11"),
        ("offer", "bid up to 30 at most", "bid up to 30 at most"),
        ("offer", "stop at 30", "stop at 30"),
    ],
)
def test_moves_are_in_the_games_words(record, capsys, verb, typed, words):
    review = made_up(record, [(*first(record, 1, verb), "pass", typed)])
    assert f"Better: {words}. It cost" in printed(capsys, review)


def test_the_chart_has_each_seats_chances_and_the_mistakes(record):
    review = made_up(record, [(2, 9, 2, "bid 22", "pass")], names=("<b>", "$x^$", "Cleo", "Dev"))
    document = review_document(review, None)
    [ax] = document.figure().axes
    assert list(ax.lines[3].get_ydata()) == pytest.approx(
        list(100 * review.chances.filter(seat=3)["win_share"])
    )
    assert [text.get_text() for text in ax.texts] == ["1"]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["1", "2", "3"]
    assert "<b>" not in as_notebook_cell(document)
