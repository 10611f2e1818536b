"""A review's page, as data and in a browser."""

import json
import re

import pytest
from support.reviews import cut, first, made_up, recorded

import pgsim
from pgsim.game.simulator import PROMOS
from pgsim.loading.setup import resolve_setup
from pgsim.report.review.layout import lay_out
from pgsim.report.review.page import review_page

MARKUP = "</script><!--<img src=x onerror=alert(1)>{{ 7 * 7 }} & {0}"
OVERFLOW = "() => document.documentElement.scrollWidth - innerWidth"


class Subsidy(pgsim.HouseRule):
    def after_round(self, table):
        table.pay(table.order[-1], 5)


TABLES = [
    ({"players": 2}, "puts a house of the Trust in"),
    ({"map": "japan", "players": 5}, "starting a second network"),
    ({"map": "australia", "players": 3}, "sells uranium from"),
    ({"map": "korea", "players": 6, "promos": ["flux", "espionage", *PROMOS]}, "in the north"),
    ({"map": "middle-east", "edition": "original", "players": 3}, "banned in Step 1"),
    ({"edition": "deluxe", "players": 3, "house_rules": [Subsidy()]}, "The house rule Subsidy pays 5 to"),
]


@pytest.fixture(scope="module")
def review():
    record = recorded()
    mistakes = [(*first(record, 3, "buy"), "buy", "buy 2 coal"), (2, 9, 2, "bid 22", "pass")]
    return made_up(record, mistakes, names=(MARKUP, "Bo", "Cleo", "Dev"))


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a review's page. Afterwards it must have made no request and raised no error."""
    file, tab, events = tmp_path / "review.html", browser.new_page(), []
    tab.on("request", lambda request: events.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        tab.on(event, lambda what: events.append(str(what)))

    def open_page(review, width=1280, anchor=""):
        file.write_text(review_page(review), encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(file.as_uri() + anchor)
        return tab

    yield open_page
    tab.close()
    assert set(events) == {file.as_uri()}


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page)[1])


def frames_of(data):
    frame = {}
    return [frame := frame | change for change in data["changes"]]


@pytest.mark.parametrize(("settings", "words"), TABLES, ids=[words for _, words in TABLES])
def test_the_frames_agree_with_the_record(settings, words):
    record = recorded(**settings)
    page = review_page(made_up(record))
    frames = {(frame["round"], frame["move"]): frame for frame in frames_of(data_of(page))}
    assert len(frames) == sum(len(entry["moves"]) + 1 for entry in record["rounds"])
    for round, entry in enumerate(record["rounds"][:-1], 1):
        frame, after = frames[round, len(entry["moves"])], entry["after"]
        assert frame["onSale"] + frame["future"] == list(map(str, after["market"]))
        assert all(after["fuel"][fuel] == tokens for fuel, (tokens, _) in frame["fuel"].items())
        for seat in range(record["players"]):
            assert frame[f"cash{seat}"] == after["money"][seat]
            assert frame[f"stock{seat}"] == after["stock"][seat]
            assert frame[f"plants{seat}"] == list(map(str, after["plants"][seat]))
    assert any(words in f"{frame['text']} {frame['news']}" for frame in frames.values())
    assert not any("Seat " in frame["text"] + frame["news"] for frame in frames.values())
    assert len(page.encode()) < 200_000


@pytest.mark.parametrize("name", ["germany", "japan", "bremen", "uk-ireland"])
def test_no_city_covers_another(name):
    board = resolve_setup({"map": name}).board
    places, (width, height) = lay_out(board, {city: city for city in board.cities})
    assert all(0 < x < width and 0 < y < height for x, y in places.values())
    for city, (x, y) in places.items():
        assert [other for other, at in places.items() if abs(at[0] - x) < 58 and abs(at[1] - y) < 38] == [
            city
        ]


def test_the_keys_step_through_the_game(review, opened):
    tab, rounds = opened(review), review.record["rounds"]

    def after(*keys):
        for key in keys:
            tab.keyboard.press(key)
        return tab.inner_text("#where")

    assert after("ArrowLeft", "ArrowUp", "p") == "Round 1, start"
    assert after("ArrowRight", "ArrowRight", "ArrowLeft") == "Round 1, move 1"
    assert tab.inner_text("#sentence") == "Dev offers plant 3 (2 oil → 1) at 1."
    assert after("ArrowDown", "PageDown", "PageUp") == "Round 2, start"
    assert tab.locator(".house").count() == sum(rounds[0]["after"]["cities"])
    assert sorted(map(int, tab.locator(".cash").all_inner_texts())) == sorted(rounds[0]["after"]["money"])
    assert after("n") == "Round 2, move 8"
    assert "Chose to bid 22 for plant 21. Better: drop out of the bidding" in tab.inner_text("#verdict")
    assert "bids 21 for plant 21" in tab.inner_text("#auction")
    assert after("n", "n", "p") == "Round 2, move 8"
    assert after("End", "ArrowRight") == f"Round {len(rounds)}, move {len(rounds[-1]['moves'])}"
    assert "The game is over." in tab.inner_text("#next")
    assert after("Home") == "Round 1, start"
    assert tab.locator(".house").count() == 0
    assert tab.is_hidden("#verdict")


def test_a_phone_has_buttons_and_names_stay_text(review, opened):
    tab = opened(review, width=360, anchor="#round-2-move-3")
    tab.get_by_label("Next move").click()
    assert tab.inner_text("#where") == "Round 2, move 4"
    tab.click("[data-mistake='1']")
    assert tab.inner_text("#where") == "Round 2, move 8"
    tab.click("#chart", position={"x": 300, "y": 12})
    assert int(re.search(r"\d+", tab.inner_text("#where"))[0]) > 6
    tab.locator(".mistake").first.click()
    assert "(20.0 points). Chose to buy no fuel. Better: buy 2 coal." in tab.inner_text("#verdict")
    tab.click("#enlarge")
    assert tab.evaluate(OVERFLOW) == 0
    assert all(MARKUP in tab.inner_text(part) for part in ("#legend", "#companies"))
    assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 2)


def test_a_boards_names_stay_text(opened):
    board = resolve_setup({}).board
    record = cut(recorded(), 2, 0)
    record["board"] = {"regions": dict(board.regions), "links": board.links}
    text = json.dumps(record | {"map": "<b>mine"}).replace("Dortmund", "</script><b>").replace("red", "<b>")
    tab = opened(made_up(json.loads(text)))
    tab.keyboard.press("End")
    assert "</script><b>" in tab.locator("#map .name").all_text_contents()
    assert "<b>" in tab.inner_text("#regions")
    assert "<b>mine" in tab.inner_text("h1")


@pytest.mark.parametrize("table", [0, 3, 4])
def test_other_tables_are_shown_round_by_round(opened, table):
    record = recorded(**TABLES[table][0])
    tab = opened(made_up(record))
    for _ in record["rounds"]:
        tab.keyboard.press("ArrowDown")
    assert "The game is over." in tab.inner_text("#next")
    assert tab.locator(".company").count() == record["players"] + (record["players"] == 2)
    assert "No mistake is confirmed" in tab.inner_text("#mistakes")


def test_a_record_with_no_move_has_a_page(opened):
    tab = opened(made_up(cut(recorded(), 1, 0)))
    assert "The record stops in round 1. Dev is to offer a plant or pass." in tab.inner_text("header")
    assert tab.locator("#buttons :enabled").count() == 0
    assert tab.locator("#market .plant").count() == 8
