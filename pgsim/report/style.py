"""The one style of every chart. Colours are Okabe and Ito's, and each series has its own marker too."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pgsim.words import printable

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK, FAINT, GRID, BAND = "#222222", "#666666", "#E4E4E4", "#ECECEC"
SEQUENTIAL, DIVERGING = "viridis", "PuOr"
FONT_SIZE = 9


class ShownFigure(Figure):
    """A Figure that shows itself in Jupyter without pyplot, which would keep every chart alive."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def new_figure(width: float = 6.4, height: float = 4.0) -> Figure:
    """An empty chart of that size in inches, which lays itself out."""
    return ShownFigure(figsize=(width, height), dpi=110, layout="constrained", facecolor="white")


def style_axes(ax: Axes, title: str = "", x: str = "", y: str = "") -> None:
    """Quiet axes with a light grid, a title and labels."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(FAINT)
    ax.tick_params(labelsize=FONT_SIZE, color=FAINT, labelcolor=INK)
    ax.grid(color=GRID, linewidth=0.7)
    ax.set_axisbelow(True)
    # A given y spares matplotlib a search for room, which is a third of the time to draw a small chart.
    ax.set_title(plain(title), loc="left", y=1, fontsize=FONT_SIZE + 1, fontweight="bold", color=INK)
    ax.set_xlabel(plain(x), fontsize=FONT_SIZE, color=INK)
    ax.set_ylabel(plain(y), fontsize=FONT_SIZE, color=INK)


def series_style(series: int) -> dict[str, Any]:
    """The colour and marker of the nth series."""
    return {
        "color": COLOURS[series % len(COLOURS)],
        "marker": MARKERS[series % len(MARKERS)],
        "markersize": 4.5,
    }


def plain(text: object) -> str:
    """The user's text, which matplotlib is not to read as mathematics."""
    return printable(text).replace("$", r"\$")


def wrapped(text: str, width: int, lines: int) -> str:
    """`text` in at most so many lines. What must go is cut from the middle, as labels differ at the ends."""
    parts = textwrap.wrap(text.replace(" = ", "\xa0=\xa0"), width, break_long_words=False)
    if max(map(len, parts), default=0) > width:  # a key cannot stay with its value
        parts = textwrap.wrap(text, width)
    if len(parts) > lines:
        parts = [*parts[: lines - 1], "…" + text[-(width - 1) :]]
    return "\n".join(parts).replace("\xa0", " ")


def rendered(figure: Figure, kind: str) -> bytes:
    """The figure as "png" or "svg". The same chart always gives the same bytes."""
    file = io.BytesIO()
    with quiet_fonts(), rc_context({"svg.fonttype": "none", "svg.hashsalt": "pgsim"}):
        figure.savefig(file, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return file.getvalue()


@contextmanager
def quiet_fonts() -> Iterator[None]:
    """No warning for a letter that matplotlib's font lacks: in a page, the browser draws the text."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield
