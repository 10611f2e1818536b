"""The page of a review: one file, with its data, style and scripts inside it."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment

from pgsim.experiments.review.result import Review
from pgsim.game.records.turns import Turn, Turns
from pgsim.game.story import describe_outcome
from pgsim.report.charts.style import COLOURS
from pgsim.report.html import template_environment
from pgsim.report.review.brief import title
from pgsim.report.review.frames import Frames
from pgsim.report.review.material import board_data, fuel_tracks
from pgsim.report.review.mistakes import POINTS, summary, worded_mistakes
from pgsim.report.review.timeline import Timeline

SCRIPTS = ("elements", "chart", "board", "table", "steps")  # each uses only those before it

# The charts' markers as SVG paths, about 12 wide around the origin. The last is the Trust's.
MARKERS = (
    "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0z",
    "M-5-5h10v10h-10z",
    "M0-6.5L6.5 5.5h-13z",
    "M0-7L6.5 0L0 7L-6.5 0z",
    "M0 6.5L6.5-5.5h-13z",
    "M-2.3-6h4.6v3.7h3.7v4.6h-3.7v3.7h-4.6v-3.7h-3.7v-4.6h3.7z",
    "M-3-6L0-3L3-6L6-3L3 0L6 3L3 6L0 3L-3 6L-6 3L-3 0L-6-3z",
)


def review_page(review: Review) -> str:
    """The HTML. It makes no request, and its policy lets no script run but its own."""
    game, frames, turns = Turns(review.record, review.setup), Frames(review.names), []
    for turn in game:
        frames.add(turn, game.match.actor)
        turns.append(turn)
    script = "\n".join(_source(f"{name}.js") for name in SCRIPTS)
    page = _environment().get_template("review/page.html.jinja")
    text = page.render(
        title=title(review),
        outcome=describe_outcome(game.match, review.names),
        summary=summary(review),
        points=POINTS,
        mistakes=worded_mistakes(review, turns),
        seed=review.seed,
        data=_data(review, turns, frames),
        style=_source("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return text.encode(errors="replace").decode()  # JSON can hold half a character, which no file can


def _data(review: Review, turns: list[Turn], frames: Frames) -> dict[str, Any]:
    timeline, view = Timeline(turns), turns[0].after
    chances = [timeline.chances(review, seat) for seat in range(review.setup.players)]
    places = review.mistakes.select("round", "move", "seat").iter_rows()
    return {
        "names": review.names,
        "colours": COLOURS,
        "markers": MARKERS,
        "hasTrust": view.rules.trust and review.setup.players == 2,
        "board": board_data(view),
        "tracks": fuel_tracks(view),
        "plants": frames.plants,
        "houses": frames.houses,
        "changes": frames.changes,
        "chances": [[(at, *(round(100 * x, 1) for x in row)) for at, *row in rows] for rows in chances],
        "mistakes": [{"at": timeline.before(round, move), "seat": seat} for round, move, seat in places],
    }


def _environment() -> Environment:
    environment = template_environment()
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _source(name: str) -> str:
    return (files("pgsim.report") / "templates" / "review" / name).read_text(encoding="utf-8")
