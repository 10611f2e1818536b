"""Makes HTML of a document, with the templates in templates/. Users' text is always escaped."""

import re
from base64 import b64encode
from collections.abc import Callable
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from pgsim.report.charts.style import COLOURS, rendered
from pgsim.report.document import Document

GLYPHS = "●■▲◆▼✚✖★"  # the charts' markers, for a legend in text


def as_page(document: Document) -> str:
    """A whole page, with its charts inside it, so that it needs no network."""
    return _render("page.html.jinja", document, is_page=True)


def as_notebook_cell(document: Document) -> str:
    """The sentences and tables, for Jupyter. There a chart is a cell of its own."""
    return _render("notebook.html.jinja", document, is_page=False)


def template_environment() -> Environment:
    """For any page of pgsim's. It escapes all text, and refuses a name that is not defined."""
    return Environment(
        loader=PackageLoader("pgsim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _render(template: str, document: Document, is_page: bool) -> str:
    environment = template_environment()
    environment.filters.update(picture=_picture, prose=_prose, kind=lambda block: type(block).__name__)
    environment.globals.update(colours=COLOURS, glyphs=GLYPHS, is_page=is_page)
    return environment.get_template(template).render(document=document)


def _prose(text: str) -> str:
    """Running text as HTML, escaped, in which a name between backticks is set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _picture(draw: Callable[[], Figure]) -> str:
    return "data:image/svg+xml;base64," + b64encode(rendered(draw(), "svg")).decode()
