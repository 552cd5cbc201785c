"""What all figures share: one template, and helpers that build plain dicts.

Dicts skip Plotly's validation, which would take longer than the rest of an answer; tests validate them.
A figure's `layout.meta` tells the browser's scripts what to do with it:

    marks        [{x, y, z?, axes?}]: columns whose values place the chosen design's marker; 0 stands for λ1
    path         [{x, y, z?, axes?}]: the marker's place at each step of a player
    frames       a restyle of the traces in `animated` for each step of a player
    parallel     [{name, low, high}]: the axes of parallel coordinates, to mark and to brush
    lasso        {columns, logs}: a lasso here filters the front
    triangle     dragging here sets the three weights
    shareCamera  the camera is part of the view
"""

import html
import json
import re
from typing import Any

import numpy as np

from paretoscope.components.core.theme import Palette
from paretoscope.engine.pareto.front import Measure

Figure = dict[str, Any]
Trace = dict[str, Any]
FONT = 'Inter, system-ui, -apple-system, "Segoe UI", sans-serif'


def translucent(colour: str, alpha: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), alpha)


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
    axis = {
        "gridcolor": palette.line,
        "zeroline": False,
        "tickfont": {"color": palette.soft},
        "exponentformat": "SI",
    }
    flat = axis | {
        "automargin": True,
        "linecolor": palette.faint,
        "title": {"standoff": 6},
        "ticks": "",
        "ticklabelstandoff": 4,
    }
    deep = axis | {"showbackground": False, "showspikes": False, "gridcolor": palette.faint, "nticks": 6}
    template = {
        "font": {"family": FONT, "color": palette.ink},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "colorway": palette.series,
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": palette.ink,
            "bordercolor": palette.ink,
            "font": {"color": palette.paper, "family": FONT},
        },
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"},
        "annotationdefaults": {"showarrow": False},
        "xaxis": flat,
        "yaxis": flat,
        "scene": {"xaxis": deep, "yaxis": deep, "zaxis": deep, "aspectmode": "cube", "dragmode": "turntable"},
    }
    defaults = {
        "margin": {"l": 4, "r": 8, "t": 12, "b": 4},  # with less, a top tick and the margin chase each other
        "showlegend": False,
        "template": {"layout": template},
    }
    return {"data": data, "layout": defaults | layout | {"meta": meta or {}}}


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
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": {"color": colour, "width": width, "dash": dash},
    } | options


def dots(x: Any, y: Any, marker: dict[str, Any], **options: Any) -> Trace:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker} | options


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str, **options: Any) -> Trace:
    outline = {"x": np.concatenate([x, x[::-1]]), "y": np.concatenate([low, high[::-1]])}
    style = {
        "fill": "toself",
        "fillcolor": translucent(colour, 0.17),
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return line(None, None, colour, 0) | outline | style | options


def rule(palette: Palette, x: float | None = None, y: float | None = None, words: str = "") -> dict[str, Any]:
    """A dashed line across a plot, as a shape."""
    across = {"xref": "x", "x0": x, "x1": x, "yref": "y domain", "y0": 0, "y1": 1}
    along = {"yref": "y", "y0": y, "y1": y, "xref": "x domain", "x0": 0, "x1": 1}
    caption = {"text": words, "textposition": "end", "textangle": 0, "font": {"color": palette.soft}}
    caption |= (
        {"xanchor": "right", "yanchor": "bottom"} if x is None else {"xanchor": "left", "yanchor": "top"}
    )
    return {"type": "line", "line": {"color": palette.soft, "width": 1, "dash": "dot"}, "label": caption} | (
        along if x is None else across
    )


def broken(strokes: np.ndarray) -> np.ndarray:
    """Rows of points as one line with a gap after each row."""
    return np.column_stack([strokes, np.full(len(strokes), np.nan)]).ravel()


def steady_range(values: np.ndarray, log: bool = False, padding: float = 0.03) -> list[float]:
    """An axis range, in the axis's own units, that leaves out wild outliers."""
    values = np.asarray(values, dtype=float)
    values = np.log10(values[values > 0]) if log else values
    values = values[np.isfinite(values)]
    if len(values) == 0:
        return [0.0, 1.0]
    low, high = np.quantile(values, 0.1, method="higher"), np.quantile(values, 0.9, method="lower")
    reach = 100 * (high - low if high > low else max(abs(high), 1e4))
    values = values[(values >= min(low, high) - reach) & (values <= max(low, high) + reach)]
    margin = padding * np.ptp(values) if np.ptp(values) else abs(values[0]) / 10 or 0.5
    return [float(values.min() - margin), float(values.max() + margin)]


class Grid:
    """Small multiples: collects the traces and axes of subplots, row by row."""

    def __init__(
        self, count: int, columns: int | None = None, gaps: tuple[float, float] = (0.15, 0.35)
    ) -> None:
        self.columns = columns or count
        self.rows = -(-count // self.columns)
        self.gaps = gaps
        self.data: list[Trace] = []
        self.layout: dict[str, Any] = {
            "annotations": [],
            "shapes": [],
            "margin": {"l": 4, "r": 8, "t": 22, "b": 4},
        }
        self.count = 0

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
        number = str(self.count) if self.count > 1 else ""
        across, up = (
            _domain(column, self.columns, self.gaps[0]),
            _domain(self.rows - 1 - row, self.rows, self.gaps[1]),
        )
        y = y | ({"scaleanchor": f"x{number}"} if "scaleanchor" in y else {})
        self.layout |= {
            f"xaxis{number}": x | {"domain": across, "anchor": f"y{number}"},
            f"yaxis{number}": y | {"domain": up, "anchor": f"x{number}"},
        }
        self.data += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in traces]
        for shape in shapes or []:
            self.layout["shapes"].append(
                shape | {f"{name}ref": name + number + shape.get(f"{name}ref", name)[1:] for name in "xy"}
            )
        self.layout["annotations"].append(
            {
                "text": title,
                "xref": f"x{number} domain",
                "yref": f"y{number} domain",
                "x": 0.5,
                "y": 1,
                "yanchor": "bottom",
            }
        )
        return [f"x{number}", f"y{number}"]

    def figure(self, palette: Palette, meta: dict[str, Any] | None = None, **layout: Any) -> Figure:
        legend = (
            {
                "showlegend": True,
                "legend": {"y": 1, "yref": "container", "yanchor": "top"},
                "margin": self.layout["margin"] | {"t": 52},
            }
            if layout.pop("showlegend", False)
            else {}
        )
        return figure(palette, self.data, meta, **(self.layout | legend | layout))


def _domain(index: int, count: int, gap: float) -> list[float]:
    step = 1 / (count - gap)
    return [index * step, min(1.0, (index + 1 - gap) * step)]
