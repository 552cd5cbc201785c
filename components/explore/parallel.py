"""Parallel coordinates, on which a brush sets a filter."""

import numpy as np

from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.explore.axes import (
    axis_of,
    drawn_note,
    merit,
    thinned,
)

MOST_LINES, SHADES = 500, 8


@panel(
    "parallel",
    "Parallel coordinates",
    "Each line is a design of the front. Drag a box along an axis to keep only that range.",
    span=6,
    height=17,
)
def parallel(context: Context) -> Answer:
    front, whole, palette = context.front, context.source.front, context.palette
    axes = [axis_of(context, measure.name, [whole, front], padding=0) for measure in front.objectives]

    def lines(rows: np.ndarray, colour: str) -> Trace:
        heights = np.column_stack([axis.share(front.table[axis.column][rows]) for axis in axes]).round(4)
        across, owners = np.broadcast_to(np.arange(len(axes)), heights.shape), np.repeat(rows, len(axes) + 1)
        return figures.line(
            figures.broken(across),
            figures.broken(heights),
            figures.translucent(colour, 0.45),
            1,
            customdata=owners,
            hoverinfo="none",
            mode="lines+markers",
            marker={"size": 3},
        )

    rows = thinned(front.optimal, MOST_LINES)
    shades = merit(front, rows, axes[0], SHADES)
    traces = [lines(thinned(np.setdiff1d(whole.optimal, front.optimal), MOST_LINES // 2), palette.line)]
    traces += [lines(rows[shades == shade], palette.shade(shade / (SHADES - 1))) for shade in range(SHADES)]
    ends = [
        {
            "x": x,
            "y": y,
            "text": widgets.shown(float(axis.range[y])),
            "yshift": 24 * y - 12,
            "font": {"color": palette.soft},
        }
        for x, axis in enumerate(axes)
        for y in (0, 1)
    ]
    poles = [
        {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": {"color": palette.soft, "width": 1}}
        for x in range(len(axes))
    ]
    brushes = [
        {"type": "line", "x0": x, "x1": x, "line": {"color": palette.ink, "width": 6}}
        | {
            f"y{end}": end if limit is None else float(np.clip(axis.share(np.array(limit)), 0, 1))
            for end, limit in enumerate(context.view[keys.RANGES][axis.column])
        }
        for x, axis in enumerate(axes)
        if axis.column in context.view[keys.RANGES]
    ]
    names = [
        figures.text(measure.label, 60 // max(len(axes), 3) + 6) + " ↑" * measure.maximise
        for measure in front.objectives
    ]
    meta = {"parallel": [{"name": axis.column, "low": axis.range[0], "high": axis.range[1]} for axis in axes]}
    across = {
        "tickvals": list(range(len(axes))),
        "ticktext": names,
        "range": [-0.3, len(axes) - 0.7],
        "showgrid": False,
        "showline": False,
        "tickfont": {"color": palette.ink},
    }
    figure = figures.figure(
        palette,
        traces,
        meta,
        xaxis=across,
        yaxis={"visible": False, "range": [-0.1, 1.1]},
        annotations=ends,
        shapes=[*poles, *brushes],
        dragmode="select",
        selectdirection="d",
    )
    return Answer(figure, note=drawn_note(len(rows), len(front.optimal)))
