"""Every block of a document reaches the terminal, the page and Jupyter."""

from html import escape

import pytest
from support.findings import HOSTILE

import pgsim
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.document import Document, Folded, Listing, Paragraph, Passage, Section, Table, Topics
from pgsim.report.html import as_notebook_cell, as_page
from pgsim.report.terminal import show

STYLES = ("plain", "note", "strong", "warning", "verbatim")
BLOCKS = {
    **{style: Paragraph(HOSTILE, style) for style in STYLES},
    "passage": Passage("", [HOSTILE]),
    "topics": Topics([("Fuel", HOSTILE)]),
    "table": Table("Arms", ["Name", "Games"], [[HOSTILE, "1"]]),
    "listing": Listing("", ["name", "meaning"], [["mine", HOSTILE]]),
    "folded": Folded([Table(HOSTILE, ["Name", "Games"], [["mine", "1"]])]),
    "section": Section(HOSTILE, []),
}


@pytest.fixture
def printed(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    return lambda document: show(document) or capsys.readouterr().out


@pytest.mark.parametrize("block", BLOCKS.values(), ids=BLOCKS)
def test_each_block_shows_the_users_text_as_text(block, printed):
    document = Document("Title", body=[Section("Part", [block])])
    assert HOSTILE in printed(document)
    for html in (as_page(document), as_notebook_cell(document)):
        assert escape(HOSTILE) in html
        assert "<script" not in html


def test_the_answer_ends_the_terminal_and_opens_the_html(printed):
    empty = Table("Nothing", ["a", "b"], [])
    document = Document("Question", "Games", [empty, Paragraph("Detail")], [Passage("", ["Answer"])])
    assert printed(document) == "Question\nGames\n\nDetail\n\n- Answer\n"
    for html in (as_page(document), as_notebook_cell(document)):
        assert html.index("Answer") < html.index("Detail")
        assert "Nothing" not in html


def test_only_the_page_has_the_charts(printed):
    chart = Chart([Panel("Prices", lambda ax: ax.plot([1, 2]))])
    document = Document(body=[chart], draw=chart.figure)
    assert as_page(document).count("<img") == 2
    assert "<img" not in as_notebook_cell(document)
    assert printed(document) == ""


def test_a_game_is_told_in_jupyter_to_its_end():
    html = pgsim.play({"strategies": "robot", "round_limit": 2})._repr_html_()
    assert "stopped after round 2" in html
    assert html.index("Round 1, Step 1") < html.index("Round 2, Step 1") < html.index("As it stands")
