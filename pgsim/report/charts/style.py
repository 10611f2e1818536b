"""The one style of every chart. Colours are Okabe and Ito's, and each series has its own marker too."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from pgsim.notices import warn
from pgsim.report.charts.fonts import add_fallback_fonts
from pgsim.words import listed, printable

Arguments = ParamSpec("Arguments")

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
BLACK = COLOURS.index("#000000")  # the series for a total, as no seat or stage has its colour
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK, FAINT, GRID, BAND = "#222222", "#666666", "#E4E4E4", "#ECECEC"
SEQUENTIAL, DIVERGING = "viridis", "PuOr"
FONT_SIZE = 9

# The user's settings for files, rather than for looks, which hold when the user saves a chart.
FILE_SETTINGS = re.compile(r"savefig\.(dpi|format|bbox|pad_inches)$|(pdf|ps|svg|pgf)\.")

LAYOUT_GRID = 2**20  # steps across a figure
_settings_lock = threading.RLock()  # matplotlib's settings are global


@contextmanager
def _own_style(settings: Mapping[Any, Any]) -> Iterator[None]:
    """matplotlib's defaults and these settings, whatever style the user has chosen."""
    with _settings_lock, matplotlib.style.context(["default", dict(settings)]):
        yield


def _file_settings() -> dict[Any, Any]:
    """rcParams.find_all would read the backend too, and import pyplot to choose one."""
    return {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if FILE_SETTINGS.match(key)}


class RepeatableLayout(ConstrainedLayoutEngine):
    """Rounds off the solver's last digits, which vary from run to run and would show in an SVG file."""

    def execute(self, fig: Figure) -> Any:
        """Lay the figure out, with the corners of its parts on a fine grid."""
        solved = super().execute(fig)
        parts = list(fig.subfigs)
        for part in parts:
            part.bbox_relative.set(_on_grid(part.bbox_relative))
            parts += part.subfigs
        for ax in filter(Axes.get_in_layout, fig.axes):
            ax.set_position(_on_grid(ax.get_position(original=True)))
            ax.set_in_layout(True)  # which set_position turns off
        return solved


def _on_grid(box: Bbox) -> Bbox:
    return Bbox(np.round(box.get_points() * LAYOUT_GRID) / LAYOUT_GRID)


class ShownFigure(Figure):
    """A Figure that keeps pgsim's style whenever it is drawn or saved.

    It shows itself in Jupyter without pyplot, which would keep every chart alive.
    """

    unknown_letters = ""  # that no installed font has

    def draw(self, renderer: RendererBase) -> None:
        """Ticks are made only now, and take the style that is in force."""
        with _own_style(_file_settings()), warnings.catch_warnings():
            if self.unknown_letters:  # matplotlib would warn of each
                warnings.filterwarnings(
                    "ignore", message="Glyph .* missing from|Matplotlib currently does not"
                )
            super().draw(renderer)
        if self.unknown_letters and not _leaves_text_to_viewer(renderer):
            warn(
                f"No installed font has {listed(self.unknown_letters, most=6)}, so the chart shows boxes "
                "in their place. Install a font that has them, such as one of the Noto fonts."
            )

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """Save the chart, with its own background."""
        with _own_style(_file_settings()):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def _leaves_text_to_viewer(renderer: RendererBase) -> bool:
    """Whether it writes an SVG file whose text is drawn by the browser, with the browser's fonts."""
    is_svg = isinstance(renderer, MixedModeRenderer) and hasattr(renderer, "writer")
    return is_svg and matplotlib.rcParams["svg.fonttype"] == "none"


def styled(build: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """For each function that fills a `new_figure`: it works in pgsim's style, and its text gets fonts."""

    @wraps(build)
    def build_in_style(*arguments: Arguments.args, **options: Arguments.kwargs) -> Figure:
        with _own_style({}):
            figure = build(*arguments, **options)
            assert isinstance(figure, ShownFigure)
            figure.unknown_letters = add_fallback_fonts(figure)
        return figure

    return build_in_style


def new_figure(width: float = 6.4, height: float = 4.0) -> Figure:
    """An empty chart of that size in inches, which lays itself out."""
    return ShownFigure(figsize=(width, height), dpi=110, layout=RepeatableLayout(), facecolor="white")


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
    with _own_style({"svg.fonttype": "none", "svg.hashsalt": "pgsim"}):
        figure.savefig(file, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return file.getvalue()
