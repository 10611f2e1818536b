import re
from base64 import b64decode
from html import escape

import polars as pl
import pytest
from support.findings import AWKWARD, HOSTILE, SHAKY, analysed

from pgsim.report.html import as_notebook_cell
from pgsim.report.study import brief, files, page
from pgsim.study.analysis.summary import analyse
from pgsim.study.store.result_store import ResultStore

FORMULA = "=1+2"
LONG_WORD = "Donaudampfschifffahrtsgesellschaftskapitänsmütze"

# What of the page sticks out of the window, is scrolled out of its box, or did not load.
FAULTS = """() => [...document.querySelectorAll("main *")].filter(e =>
    e.getBoundingClientRect().right > innerWidth
    || (e.clientWidth && e.scrollWidth > e.clientWidth + 1)
    || (e.tagName == "IMG" && !e.naturalWidth)).map(e => e.outerHTML.slice(0, 120))"""

# The texts of a chart that leave it or lie on each other. City names are set tight, so a touch is allowed.
TEXT_FAULTS = """() => {
    const frame = document.querySelector("svg").getBoundingClientRect();
    const texts = [...document.querySelectorAll("text")].map(e => [e.textContent, e.getBoundingClientRect()]);
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 4
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
    return texts.filter(([, a]) => a.left < frame.left - 1 || a.right > frame.right + 1
        || a.top < frame.top - 1 || a.bottom > frame.bottom + 1
        || texts.some(([, b]) => a !== b && overlap(a, b))).map(([text]) => text)}"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A study with every section, and with names that are hard to show."""
    stored, summary = analysed(
        tmp_path_factory.mktemp("report"),
        title=f"{HOSTILE} {LONG_WORD}",
        description=HOSTILE,
        game={},
        arms=[{"name": FORMULA}, {"name": HOSTILE, "end_cities": 12}],
        populations={"robots": "robot", LONG_WORD: [SHAKY]},
    )
    files.write(stored, summary)
    return stored.folder / "report.html"


def pictures(report):
    encoded = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', report.read_text(encoding="utf-8"))
    return [b64decode(picture).decode() for picture in encoded]


def test_the_page_opens_with_the_answer_and_has_every_section(report):
    text = report.read_text(encoding="utf-8")
    assert text.index("<h1>") < text.index("rounds instead of") < text.index("<figure>") < text.index("<h2>")
    assert re.findall("<h2>(.*)</h2>", text) == [
        "At a glance",
        "The rules",
        "Effects",
        "Main effects and interactions",
        "Distributions",
        "Win share by first order",
        "Fuel and plant prices",
        "Where the players start",
        "Does it hold for other players?",
        "Unfinished games",
        "What the figures mean",
        "To cite it, and to make it again",
    ]
    assert re.search(r"with pgsim [\d.]+\S*: [\d,]+ games, seed 1\..*study\.toml", text, re.DOTALL)


def test_the_users_text_stays_text(report):
    assert f"<p>{escape(HOSTILE)}</p>" in report.read_text(encoding="utf-8")
    assert not any("<script" in text for text in [report.read_text(encoding="utf-8"), *pictures(report)])
    assert any("$x^$" in picture for picture in pictures(report))
    assert set(pl.read_csv(report.with_name("estimates.csv"))["arm"]) == {f"'{FORMULA}", HOSTILE}
    assert pl.read_csv(report.with_name("effects.csv"))["estimate"].min() < 0


@pytest.mark.parametrize("width", [1280, 360])
def test_chromium_shows_it_with_no_error_request_or_overflow(report, browser, width):
    tab = browser.new_page(viewport={"width": width, "height": 800})
    events = []
    tab.on("request", lambda request: events.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        tab.on(event, lambda what: events.append(str(what)))
    tab.goto(report.as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(e => e.open = true)")
    assert tab.evaluate(FAULTS) == []
    assert events == [report.as_uri()]


def test_no_text_of_a_chart_is_cut_off_or_covered(report, browser):
    tab = browser.new_page()
    assert len(pictures(report)) > 15
    for picture in pictures(report):
        tab.set_content(picture[picture.index("<svg") :])
        assert tab.evaluate(TEXT_FAULTS) == []


@pytest.mark.parametrize("name", ["one game", "no game finishes"])
def test_an_awkward_study_has_a_report(tmp_path, name):
    text = page.page(*analysed(tmp_path, **AWKWARD[name]))
    assert re.search("There is no finished game|These games cannot tell", text)
    assert not re.search(r"[ >](nan|None|inf)[ <]", text)


def test_a_study_with_an_empty_cell_says_that_it_is_incomplete(tmp_path, unrendered_charts):
    stored, _ = analysed(tmp_path, title=HOSTILE)
    for part in stored.parts[1]:
        part.path(tmp_path, "games").unlink()
    damaged = ResultStore(tmp_path)
    summary = analyse(damaged)
    assert summary.effects["estimate"].count() == 0
    for text in (page.page(damaged, summary), as_notebook_cell(brief.for_notebook(damaged, summary))):
        assert "This study is incomplete" in text
        assert "<script" not in text
