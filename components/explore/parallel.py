"""Parallel coordinates, on which a brush sets a filter."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.legible import shortened
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis, axis_of, drawn_note, merit, shares_along, thinned
from paretoscope.engine.pareto.front import Measure

MOST_LINES = 500
SHADES = 8


@dataclass(frozen=True)
class Lines:
    rows: np.ndarray
    heights: np.ndarray  # (design, axis), from 0 to 1


@dataclass(frozen=True)
class ParallelCoordinates:
    objectives: tuple[Measure, ...]
    axes: list[Axis]
    filtered_out: Lines  # on the front, were it not for the filters
    by_shade: list[Lines]  # the front, from the worst to the best in the first objective
    brushes: dict[int, tuple[float, float]]  # the heights that a range keeps, by the number of its axis
    total: int  # the designs on the front, drawn or not


def parallel_of(context: Context) -> ParallelCoordinates:
    front = context.front
    whole = context.source.front
    axes = [axis_of(measure, [whole, front], padding=0) for measure in front.objectives]

    def lines(rows: np.ndarray) -> Lines:
        return Lines(rows, shares_along(front, rows, axes).round(4))

    drawn = thinned(front.optimal, MOST_LINES)
    shades = merit(front, drawn, axes[0], SHADES)
    filtered_out = np.setdiff1d(whole.optimal, front.optimal)
    ranges = context.view[keys.RANGES]
    brushes = {x: _brush(axis, *ranges[axis.column]) for x, axis in enumerate(axes) if axis.column in ranges}
    return ParallelCoordinates(
        front.objectives,
        axes,
        filtered_out=lines(thinned(filtered_out, MOST_LINES // 2)),
        by_shade=[lines(drawn[shades == shade]) for shade in range(SHADES)],
        brushes=brushes,
        total=len(front.optimal),
    )


def _brush(axis: Axis, least: float | None, most: float | None) -> tuple[float, float]:
    limits = np.array([-np.inf if least is None else least, np.inf if most is None else most])
    bottom, top = axis.share(limits).clip(0, 1).tolist()
    return bottom, top


def draw_parallel(plot: ParallelCoordinates, palette: Palette) -> Answer:
    traces = [_trace(plot.filtered_out, palette.line)]
    for shade, lines in enumerate(plot.by_shade):
        traces.append(_trace(lines, palette.shade(shade / (SHADES - 1))))
    poles = [_upright(x, 0, 1, palette.soft, width=1) for x in range(len(plot.axes))]
    brushes = [_upright(x, bottom, top, palette.ink, width=6) for x, (bottom, top) in plot.brushes.items()]
    scales = [{"name": axis.column, "low": axis.range[0], "high": axis.range[1]} for axis in plot.axes]
    figure = figures.figure(
        palette,
        traces,
        {"parallel": scales},
        xaxis=_names_axis(plot.objectives, palette),
        yaxis={"visible": False, "range": [-0.16, 1.16]},
        annotations=_end_labels(plot.axes, palette),
        shapes=[*poles, *brushes],
        dragmode="select",
        selectdirection="d",
    )
    drawn = sum(len(lines.rows) for lines in plot.by_shade)
    return Answer(figure, note=drawn_note(drawn, plot.total))


def _trace(lines: Lines, colour: str) -> Trace:
    axis_count = lines.heights.shape[1]
    across = np.broadcast_to(np.arange(axis_count), lines.heights.shape)
    return figures.line(
        figures.broken(across),
        figures.broken(lines.heights),
        figures.translucent(colour, 0.45),
        width=1,
        customdata=np.repeat(lines.rows, axis_count + 1),  # the gap after a line counts as a point
        hoverinfo="none",
        mode="lines+markers",
        marker={"size": 3},
    )


def _upright(x: int, bottom: float, top: float, colour: str, width: float) -> dict[str, Any]:
    stroke = {"color": colour, "width": width}
    return {"type": "line", "x0": x, "x1": x, "y0": bottom, "y1": top, "line": stroke}


def _end_labels(axes: list[Axis], palette: Palette) -> list[dict[str, Any]]:
    labels = []
    for x, axis in enumerate(axes):
        low, high = (widgets.shown(end, axis.digits) for end in axis.range)
        common = {"x": x, "font": {"color": palette.soft}}
        labels.append(common | {"y": 0, "text": low, "yshift": -18})
        labels.append(common | {"y": 1, "text": high, "yshift": 18})
    return labels


def _names_axis(objectives: tuple[Measure, ...], palette: Palette) -> dict[str, Any]:
    count = len(objectives)
    labels = shortened([measure.label for measure in objectives], most=60 // max(count, 3) + 8)
    names = [
        f"{figures.text(label)} ↑" if measure.maximise else figures.text(label)
        for measure, label in zip(objectives, labels, strict=True)
    ]
    return {
        "tickvals": list(range(count)),
        "ticktext": names,
        "range": [-0.4, count - 0.6],
        "showgrid": False,
        "showline": False,
        "ticklabeloverflow": "allow",
        "tickfont": {"color": palette.ink},
    }


@panel(
    "parallel",
    "Parallel coordinates",
    "Each line is a design of the front. Drag a box along an axis to keep only that range.",
    span=6,
    height=17,
)
def parallel(context: Context) -> Answer:
    return draw_parallel(parallel_of(context), context.palette)
