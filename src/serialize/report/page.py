"""The page itself: the template, filled with its assets and its data."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import zlib
from collections.abc import Iterable
from importlib.resources import files

import jinja2

from ...analysis.model import Model
from ...smells import Settings
from ..display import one_line
from .data import report_data

SCRIPTS = ("elements.js", "book.js", "map.js", "overview.js", "flow.js", "panels.js", "main.js")
"""They run as one module, in this order."""

NOTEBOOK_HEIGHT = 620
"""Pixels: about twenty rows of the map, which leaves the notebook's next cell in sight."""


def report_html(
    model: Model, title: str = "Workbook", *, reveal: Iterable[str] = (), settings: Settings | None = None
) -> str:
    """A whole document. Of hidden sheets it holds the outlines alone, unless `reveal` names them."""
    data = json.dumps(report_data(model, reveal, settings), separators=(",", ":"), allow_nan=False)
    style, script = _asset("page.css"), "\n".join(map(_asset, SCRIPTS))
    template = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(_asset("page.html"))
    return template.render(
        title=one_line(title),
        data=base64.b64encode(zlib.compress(data.encode())).decode(),  # small, and never taken for markup
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def map_html(model: Model) -> str:
    """The page as a fragment for a notebook. A sandboxed frame keeps the two from each other's styles and scripts."""
    return (
        f'<iframe title="Map of the workbook" sandbox="allow-scripts" srcdoc="{html.escape(report_html(model))}" '
        f'style="box-sizing: border-box; width: 100%; height: {NOTEBOOK_HEIGHT}px; border: 1px solid #ccc"></iframe>'
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    """As a Content-Security-Policy names the one script or style that it lets through."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
