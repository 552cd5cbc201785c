"""What all figures share: one template, and helpers that build plain dicts.

Dicts skip Plotly's validation, which would take longer than the rest of an answer; tests validate them.
A figure's `layout.meta` tells the browser's scripts what to do with it:

    marks        [{x, y, z?, axes?}]: columns whose values place the chosen design's marker; 0 stands for λ1
    path         [{x, y, z?, axes?}]: the marker's place at each step of a player
    frames       a restyle of the traces in `animated` for each step of a player
    parallel     [{name, low, high}]: the axes of parallel coordinates, to mark and to brush
    lasso        {columns, logs}: a lasso here filters the front
    triangle     dragging here sets the three weights
    population   whose rows a click here names; a panel adds it by itself
    shareCamera  the camera is part of the view
"""

import html
import json
import math
import re
from typing import Any

import numpy as np

from paretoscope.components.core.theme import Palette
from paretoscope.engine.pareto.front import Measure

Figure = dict[str, Any]
Trace = dict[str, Any]
FONT = 'Inter, system-ui, -apple-system, "Segoe UI", sans-serif'
TRANSPARENT = "rgba(0,0,0,0)"


def translucent(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {alpha})"


def text(words: str, most: int = 40) -> str:
    """Users' words as a label: Plotly would read tags and %{…} in them."""
    short = words if len(words) <= most else f"{words[: most - 1]}…"
    return html.escape(short, quote=False).replace("%", "&#37;")


def scene_title(label: str) -> str:
    """A label made by `text`, for a 3D axis: WebGL decodes no entities, but does read tags and %{…}."""
    return re.sub(r"(<|%(?={))", "\\1\u200b", html.unescape(label))


def on_click(*, set: dict[str, Any] | None = None, go: dict[str, Any] | None = None) -> str:
    """A point's `customdata`, to change the view or go to another. A row number there selects that design."""
    return json.dumps({"set": set, "go": go})


def label(measure: Measure) -> str:
    return text(measure.label)


def figure(palette: Palette, data: list[Trace], meta: dict[str, Any] | None = None, **layout: Any) -> Figure:
    defaults = {
        "margin": {"l": 4, "r": 8, "t": 12, "b": 4},  # with less, a top tick and the margin chase each other
        "showlegend": False,
        "template": {"layout": _template(palette)},
    }
    return {"data": data, "layout": defaults | layout | {"meta": meta or {}}}


def _template(palette: Palette) -> dict[str, Any]:
    any_axis = {
        "gridcolor": palette.line,
        "zeroline": False,
        "tickfont": {"color": palette.soft},
        "exponentformat": "SI",
    }
    axis_2d = any_axis | {
        "automargin": True,
        "linecolor": palette.faint,
        "title": {"standoff": 6},
        "ticks": "",
        "ticklabelstandoff": 4,
    }
    axis_3d = any_axis | {
        "showbackground": False,
        "showspikes": False,
        "gridcolor": palette.faint,
    }
    scene_axes = dict.fromkeys(("xaxis", "yaxis", "zaxis"), axis_3d)
    return {
        "font": {"family": FONT, "color": palette.ink},
        "paper_bgcolor": TRANSPARENT,
        "plot_bgcolor": TRANSPARENT,
        "colorway": palette.series,
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": palette.ink,
            "bordercolor": palette.ink,
            "font": {"color": palette.paper, "family": FONT},
        },
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": TRANSPARENT},
        "annotationdefaults": {"showarrow": False},
        "xaxis": axis_2d,
        "yaxis": axis_2d,
        "scene": {**scene_axes, "aspectmode": "cube", "dragmode": "turntable"},
    }


def axis(title: str = "", /, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}} | options


def hidden_axis(**options: Any) -> dict[str, Any]:
    return {"visible": False, "fixedrange": True} | options


def colour_bar(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "side": "right"},
        "thickness": 9,
        "len": 0.75,
        "outlinewidth": 0,
        "xpad": 4,
        "nticks": 5,
    } | options


def line(x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid", **options: Any) -> Trace:
    stroke = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": stroke} | options


def dots(x: Any, y: Any, marker: dict[str, Any], **options: Any) -> Trace:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker} | options


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str, **options: Any) -> Trace:
    """The area between two curves."""
    there_and_back = np.concatenate([x, x[::-1]])
    heights = np.concatenate([low, high[::-1]])
    fill = {
        "fill": "toself",
        "fillcolor": translucent(colour, 0.17),
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return line(there_and_back, heights, colour, width=0) | fill | options


def rule(palette: Palette, x: float | None = None, y: float | None = None, words: str = "") -> dict[str, Any]:
    """A dotted line across a plot, as a shape: upright at `x`, or level at `y`."""
    if x is None:
        place = {"yref": "y", "y0": y, "y1": y, "xref": "x domain", "x0": 0, "x1": 1}
        anchors = {"xanchor": "right", "yanchor": "bottom"}
    else:
        place = {"xref": "x", "x0": x, "x1": x, "yref": "y domain", "y0": 0, "y1": 1}
        anchors = {"xanchor": "left", "yanchor": "top"}
    caption = {"text": words, "textposition": "end", "textangle": 0, "font": {"color": palette.soft}}
    stroke = {"color": palette.soft, "width": 1, "dash": "dot"}
    return {"type": "line", "line": stroke, "label": caption | anchors, **place}


def broken(strokes: np.ndarray) -> np.ndarray:
    """Rows of points as one line with a gap after each row."""
    return np.column_stack([strokes, np.full(len(strokes), np.nan)]).ravel()


def steady_range(values: np.ndarray, log: bool = False, padding: float = 0.03) -> list[float]:
    """An axis range, in the axis's own units, that leaves out wild outliers."""
    values = np.asarray(values, dtype=float)
    if log:
        values = np.log10(values[values > 0])
    values = values[np.isfinite(values)]
    if len(values) == 0:
        return [0.0, 1.0]
    values = _without_outliers(values)
    low = float(values.min())
    high = float(values.max())
    margin_of_one_value = abs(low) / 10 or 0.5
    margin = padding * (high - low) if high > low else margin_of_one_value
    return [low - margin, high + margin]


def _without_outliers(values: np.ndarray) -> np.ndarray:
    """An outlier lies further from the middle 80% of the values than 100 times their spread."""
    low = np.quantile(values, 0.1, method="higher")
    high = np.quantile(values, 0.9, method="lower")  # of two values, the lesser
    spread = high - low if high > low else max(abs(high), 1e4)
    reach = 100 * spread
    return values[(values >= min(low, high) - reach) & (values <= max(low, high) + reach)]


class Grid:
    """Small multiples: collects the traces and axes of subplots, row by row."""

    def __init__(
        self, count: int, columns: int | None = None, gaps: tuple[float, float] = (0.15, 0.35)
    ) -> None:
        self.columns = columns or count
        self.rows = math.ceil(count / self.columns)
        self.gaps = gaps  # between columns and between rows, as shares of a cell
        self.data: list[Trace] = []
        self.layout: dict[str, Any] = {
            "annotations": [],
            "shapes": [],
            "margin": {"l": 4, "r": 8, "t": 22, "b": 4},
        }
        self.count = 0  # of the subplots added so far

    def add(
        self,
        title: str,
        traces: list[Trace],
        x: dict[str, Any],
        y: dict[str, Any],
        shapes: list[dict[str, Any]] | None = None,
    ) -> list[str]:
        """Add the next subplot, and return the names of its axes. Its `shapes` refer to x and y."""
        row, column = divmod(self.count, self.columns)
        self.count += 1
        number = str(self.count) if self.count > 1 else ""  # Plotly's axes are x, x2, x3, …
        x_name = f"x{number}"
        y_name = f"y{number}"
        across = _domain(column, self.columns, self.gaps[0])
        up = _domain(self.rows - 1 - row, self.rows, self.gaps[1])
        if "scaleanchor" in y:
            y = y | {"scaleanchor": x_name}
        self.layout[f"xaxis{number}"] = x | {"domain": across, "anchor": y_name}
        self.layout[f"yaxis{number}"] = y | {"domain": up, "anchor": x_name}
        self.data += [trace | {"xaxis": x_name, "yaxis": y_name} for trace in traces]
        for shape in shapes or []:
            xref = shape.get("xref", "x").replace("x", x_name)
            yref = shape.get("yref", "y").replace("y", y_name)
            self.layout["shapes"].append(shape | {"xref": xref, "yref": yref})
        above = {"xref": f"{x_name} domain", "yref": f"{y_name} domain", "x": 0.5, "y": 1}
        self.layout["annotations"].append({"text": title, "yanchor": "bottom", **above})
        return [x_name, y_name]

    def figure(self, palette: Palette, meta: dict[str, Any] | None = None, **layout: Any) -> Figure:
        defaults = dict(self.layout)
        if layout.get("showlegend"):  # above the subplots' titles
            defaults["legend"] = {"y": 1, "yref": "container", "yanchor": "top"}
            defaults["margin"] = self.layout["margin"] | {"t": 52}
        return figure(palette, self.data, meta, **(defaults | layout))


def _domain(index: int, count: int, gap: float) -> list[float]:
    """The part of a figure's width or height that one of so many subplots takes."""
    step = 1 / (count - gap)
    return [index * step, min(1.0, (index + 1 - gap) * step)]
