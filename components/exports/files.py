"""Exports: the front as CSV, one design as JSON, a run as an archive, and a page that needs no server."""

import re
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from dash import html
from plotly.io.json import to_json_plotly

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.assets import ASSETS, PLOTLY_JS
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.explore.axes import chosen_columns
from paretoscope.components.explore.design import description_of
from paretoscope.components.explore.surface import surface
from paretoscope.components.explore.weights import front_data
from paretoscope.engine.pareto import export
from paretoscope.engine.runs import archive

STANDALONE_SCRIPTS = (
    "_scope.js",
    "view.js",
    "pick.js",
    "weights.js",
    "geometry.js",
    "marker.js",
    "plots.js",
    "gestures.js",
    "zoom.js",
)


def menu(context: Context) -> html.Details:
    items = {
        "front": "The front, as CSV",
        "selection": "All designs within the filters, as CSV",
        "design": "This design, as JSON",
        "page": "A web page that works offline",
    } | ({"archive": "The whole run, as an archive"} if context.model_class else {})
    buttons = [
        widgets.action(words, "export", {"what": what}, changes=False, css_class="menu-item")
        for what, words in items.items()
    ]
    return widgets.menu("Export", [*buttons, widgets.hint("For PNG and SVG, see a tile's options (⋯).")])


@action("export", changes=False)
def download(context: Context, values: Values) -> Reply:
    what = values["what"]
    if what == "archive":
        return _file([context.origin.title()], "zip", archive.pack(context.run))
    words = _description(context)
    if what == "page":
        return _file(words, "html", standalone_page(context).encode())
    if what == "design":
        return _design(context, words)
    front = context.front
    rows = front.optimal if what == "front" else np.flatnonzero(front.eligible)
    kind = "front" if what == "front" else "selection"
    return _file([*words, kind], "csv", export.front_csv(front, rows).encode("utf-8-sig"))


def _description(context: Context) -> list[str]:
    """The title, and all that sets the designs on screen apart from the stored ones."""
    words = [context.origin.title()]
    if context.source.is_best_known:
        words.append("best known")
    elif context.frame is not None:
        words.append(f"generation {context.frame}")
    if context.front.sampled:
        words.append("sampled")
    words += [f"what if {name} {value}" for name, value in context.what_if.items()]
    if context.is_filtered:
        words.append("filtered")
    return words


def _file(words: list[str], ending: str, content: bytes) -> Reply:
    parts = [re.sub(r"[^\w.]+", "-", part).strip("-.")[:60] for part in words]
    stem = "-".join(filter(None, parts)) or "paretoscope"
    return Reply(download=(f"{stem}.{ending}", content))


def _design(context: Context, words: list[str]) -> Reply:
    design = context.design.alone
    if edited := context.model_views.edited(context):
        design = edited.design
        words = [*words, edited.words]
    model = context.model if context.model_class else None
    records = export.front_records(design, np.array([0]), model)
    return _file([*words, "design"], "json", export.json_text(records).encode())


def standalone_page(context: Context) -> str:
    """The front's view and its λ sliders in one file, from the same scripts as the dashboard."""
    view = context.view
    drawn = surface.answer(context)
    assert drawn.figure
    clicked = context.clicked
    data: dict[str, Any] = {
        "figure": drawn.figure,
        "front": front_data(context),
        "designs": _designs_within_reach(context, drawn.figure),
        "clicked": clicked and description_of(clicked, context),
        "view": view.values_of([keys.WEIGHTS, keys.CAMERA, keys.ZOOM])
        | keys.SELECTED.to(clicked.ref if clicked else None)
        | {keys.THEME.name: view[keys.THEME]},
    }
    return Template((Path(__file__).parent / "standalone.html").read_text("utf-8")).substitute(
        title=escape(", ".join(_description(context))),
        note=escape(drawn.note or ""),
        style="".join((ASSETS / name).read_text("utf-8") for name in ("base.css", "layout.css")),
        plotly=PLOTLY_JS.read_text("utf-8"),
        scripts="".join((ASSETS / name).read_text("utf-8") for name in STANDALONE_SCRIPTS),
        data=to_json_plotly(data),  # it escapes <, > and /, so no text can end the script
    )


def _designs_within_reach(context: Context, figure: Figure) -> dict[str, Any]:
    """The names and numbers of all designs that a click or the sliders can choose, column by column."""
    front = context.front
    clickable = [trace["customdata"] for trace in figure["data"] if trace.get("customdata") is not None]
    selected = [np.nan if context.design.row is None else context.design.row] if context.clicked else []
    candidates = np.concatenate([front.optimal, selected, *clickable])
    rows = np.unique(candidates[np.isfinite(candidates)]).astype(int)
    columns = {*chosen_columns(context).values(), *(measure.name for measure in front.objectives)}
    name = next((name for name in front.columns if name not in front.numeric_columns), None)
    return {
        "rows": rows.tolist(),
        "names": front.table[name][rows].tolist() if name else [],
        "reasons": {row: front.exclusion_of(row) for row in rows[~front.eligible[rows]].tolist()},
        "values": {column: front.table[column][rows].tolist() for column in columns},
    }


PARTS = (download,)
