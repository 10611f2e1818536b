"""Charts look the same under any style of the user's, and no letter is lost in silence."""

import io

import matplotlib.style
import pytest
from matplotlib import font_manager

from pgsim.notices import PgsimWarning
from pgsim.report.charts import fonts
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.charts.style import rendered

pytestmark = pytest.mark.filterwarnings("error")


def chart(label):
    def draw(ax):
        ax.plot([1, 2], [3, 4])
        ax.set_xticks([1, 2], [label, "Essen"])

    return Chart([Panel("Title", draw, 2)], note="Note").figure()


def saved(figure):
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


@pytest.mark.parametrize("style", ["dark_background", "ggplot"])
@pytest.mark.parametrize("save", [saved, lambda figure: rendered(figure, "png")], ids=["savefig", "command"])
def test_the_users_style_changes_no_chart_and_is_kept(style, save):
    expected = save(chart("Kiel"))
    with matplotlib.style.context(style):
        before = dict(matplotlib.rcParams.find_all("color"))
        assert save(chart("Kiel")) == expected
        assert dict(matplotlib.rcParams.find_all("color")) == before


def test_a_letter_is_taken_from_another_font():
    figure = chart("\N{CIRCLED LATIN CAPITAL LETTER A}")  # matplotlib's STIX has it, and DejaVu Sans has not
    assert len(figure.axes[0].get_xticklabels()[0].get_fontfamily()) > 1
    rendered(figure, "png")


def test_letters_that_no_font_has_are_named_where_they_show_as_boxes(monkeypatch):
    monkeypatch.setattr(fonts, "_font_files", lambda: [font_manager.findfont(fonts.OWN_FONT)])
    figure = chart("서울")
    assert "서울" in rendered(figure, "svg").decode()
    with pytest.warns(PgsimWarning, match="No installed font has 서 and 울"):
        rendered(figure, "png")
