"""Exports: the front as CSV, one design as JSON, a run as an archive, and a page that needs no server."""

import re
from html import escape
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from dash import html
from plotly.io.json import to_json_plotly

from components import widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.explore.surface import surface
from components.explore.weights import front_data
from engine.pareto import export
from engine.runs import archive

ASSETS = Path(__file__).parents[1] / "assets"
PLOTLY_JS = Path(str(resources.files("plotly") / "package_data" / "plotly.min.js"))
STANDALONE_SCRIPTS = ("view.js", "pick.js", "weights.js", "marker.js", "plots.js")


def menu(context: Context) -> html.Details:
    items = {
        "front": "The front, as CSV",
        "selection": "All designs within the filters, as CSV",
        "design": "This design, as JSON",
        "page": "A web page that works offline",
    } | ({"archive": "The whole run, as an archive"} if context.model_name else {})
    buttons = [
        widgets.action(words, "export", {"what": what}, changes=False, look="menu-item")
        for what, words in items.items()
    ]
    return widgets.menu("Export", [*buttons, widgets.hint("For PNG and SVG, point at a figure.")])


@action("export", changes=False)
def download(context: Context, values: Values) -> Reply:
    what = values["what"]
    stem = re.sub(r"[^\w.]+", "-", context.job.title()).strip("-.")[:60] or "paretoscope"
    if what == "archive":
        return Reply(download=(f"{stem}.zip", archive.pack(context.run)))
    stem += "".join(f"-what-if-{name}-{value}" for name, value in context.view.what_if.items())
    front, model = context.front, context.source.model
    if what == "page":
        return Reply(download=(f"{stem}.html", standalone_page(context).encode()))
    if what == "design":
        genome = (lambda row: model.genome(front.table, row)) if model else None
        return Reply(
            download=(
                f"{stem}-design.json",
                export.json_text(export.front_records(front, np.array([context.row]), genome)).encode(),
            )
        )
    rows = front.optimal if what == "front" else np.flatnonzero(front.eligible)
    return Reply(
        download=(
            f"{stem}-{'front' if what == 'front' else 'selection'}.csv",
            export.front_csv(front, rows).encode("utf-8-sig"),
        )
    )


def standalone_page(context: Context) -> str:
    """The front's view and its λ sliders in one file, from the same scripts as the dashboard."""
    view = context.view
    drawn = surface.draw(context)
    data: dict[str, Any] = {
        "figure": drawn.figure,
        "front": front_data(context),
        "view": {"theme": view.theme, "weights": view.weights, "camera": view.camera},
    }
    imagined = "".join(f", what if {name} = {value}" for name, value in view.what_if.items())
    return Template((Path(__file__).parent / "standalone.html").read_text("utf-8")).substitute(
        title=escape(context.job.title() + imagined),
        note=escape(drawn.note or ""),
        style="".join((ASSETS / name).read_text("utf-8") for name in ("base.css", "layout.css")),
        plotly=PLOTLY_JS.read_text("utf-8"),
        scripts="".join((ASSETS / name).read_text("utf-8") for name in STANDALONE_SCRIPTS),
        data=to_json_plotly(data),  # it escapes <, > and /, so no text can end the script
    )
