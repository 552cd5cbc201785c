"""Trade-offs: flat views of any front, which share the selection and the filters."""

from functools import partial
from typing import Any

import numpy as np

from components import figures, widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.explore.axes import (
    AXIS_KEYS,
    Axis,
    axis_of,
    chosen_columns,
    default_columns,
    drawn_note,
    thinned,
    visible,
)
from components.explore.surface import points
from components.figures import Figure, Palette, Trace
from components.panel import FRONT, Answer, Panel, panel, region
from engine.errors import SettingsError, UserError
from engine.pareto.front import Front

MOST_DOTS, MOST_LINES = 1500, 500
SHADES, DENSITY_BINS = 8, 40


def _projection(context: Context, keys: str) -> Answer:
    columns, front, palette = chosen_columns(context), context.front, context.palette
    if not set(keys) <= columns.keys():
        raise UserError("With a third axis, chosen under Axes, there is another projection here.")
    whole = context.source.front
    axes = [axis_of(context, columns[key], [whole], dominated=True, key=key) for key in keys]
    groups = [
        (np.flatnonzero(whole.eligible & ~front.eligible), palette.line),
        (front.dominated, palette.faint),
        (front.optimal, palette.series[0]),
    ]
    traces = [
        points(front, thinned(visible(front, rows, axes), MOST_DOTS), axes, {"color": colour}, 0.9)
        for rows, colour in groups
    ]
    names = [axis.column for axis in axes]
    meta = {
        "marks": [dict(zip("xy", names, strict=True))],
        "lasso": {"columns": names, "logs": [axis.log for axis in axes]},
    }
    figure = figures.figure(
        palette, traces, meta, xaxis=axes[0].layout(), yaxis=axes[1].layout(), dragmode="lasso"
    )
    return Answer(
        figure, note=drawn_note(sum(len(trace["x"]) for trace in traces), int(whole.eligible.sum()))
    )


PROJECTIONS = tuple(
    Panel(
        f"projection-{keys}",
        partial(_projection, keys=keys),
        (*FRONT, *AXIS_KEYS),
        title,
        "Blue designs are on the front. Draw a loop to keep only those inside.",
        height=17,
    )
    for keys, title in (("xy", "From above"), ("xz", "From the front"), ("yz", "From the side"))
)


@panel(
    "parallel",
    FRONT,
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
    shades = (axes[0].share(front.table[axes[0].column][rows]) * SHADES).clip(0, SHADES - 1).astype(int)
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
            for end, limit in enumerate(context.view.ranges[axis.column])
        }
        for x, axis in enumerate(axes)
        if axis.column in context.view.ranges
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


def _density_controls(context: Context) -> list[Any]:
    try:
        names = {name: context.front.measure(name).label for name in context.front.numeric_columns}
    except UserError:
        return []
    menus = [
        widgets.select(words, f"density_{key}", names, default)
        for words, key, default in zip(("Across", "Up"), "xy", default_columns(context), strict=False)
    ]
    return [*menus, widgets.switch("Front only", "density_front")]


@panel(
    "density",
    [*FRONT, "density_*"],
    "Density",
    "Where the designs crowd, over any two columns.",
    controls=_density_controls,
    span=4,
)
def density(context: Context) -> Figure:
    front, view = context.front, context.view
    columns = [
        view.option(f"density_{key}", default, front.numeric_columns)
        for key, default in zip("xy", default_columns(context), strict=False)
    ]
    everyone = not view.option("density_front", False)
    axes = [axis_of(context, column, [context.source.front, front], everyone) for column in columns]
    traces = density_traces(
        context.palette, front, np.flatnonzero(front.eligible) if everyone else front.optimal, axes
    )
    return figures.figure(
        context.palette,
        traces,
        {"marks": [dict(zip("xy", columns, strict=True))]},
        xaxis=axes[0].layout(showgrid=False),
        yaxis=axes[1].layout(showgrid=False),
    )


def density_traces(
    palette: Palette, front: Front, rows: np.ndarray, axes: list[Axis], scale: bool = True
) -> list[Trace]:
    """A map of counts. A click on a cell chooses the design in it that is best in the first objective."""
    rows = visible(front, rows, axes)
    edges = [_edges(front.table[axis.column], axis) for axis in axes]
    cells = [
        np.digitize(front.table[axis.column][rows], edge[1:-1])
        for axis, edge in zip(axes, edges, strict=True)
    ]
    counts, best = np.zeros((2, len(edges[1]) - 1, len(edges[0]) - 1))
    np.add.at(counts, (cells[1], cells[0]), 1)
    best[:] = np.nan
    order = np.argsort(-front.costs[rows, 0], kind="stable")
    best[cells[1][order], cells[0][order]] = rows[order]
    counts[counts == 0] = np.nan
    look = {
        "colorscale": figures.even_scale(palette.heat[1:]),
        "zmin": 1,
        "zmax": max(2, np.nanquantile(counts, 0.98)) if len(rows) else 2,
        "showscale": scale,
        "colorbar": figures.colour_bar("Designs"),
    }
    return [
        {
            "type": "heatmap",
            "x": edges[0],
            "y": edges[1],
            "z": counts,
            "customdata": best,
            "hoverongaps": False,
            "hovertemplate": "%{z} designs<extra></extra>",
        }
        | look
    ]


def _edges(values: np.ndarray, axis: Axis) -> np.ndarray:
    """Whole numbers get cells of whole widths, or stripes would appear."""
    low, high = axis.range
    if values.dtype.kind not in "iu":
        return np.linspace(low, high, DENSITY_BINS + 1)
    width = np.ceil((high - low) / DENSITY_BINS)
    return np.arange(np.floor(low) - 0.5, high + width, width)


@region(
    "filters",
    ["run", "ranges", "lasso", "state", "filter_column"],
    "Filters",
    "Ranges act as constraints: the front and the best design are found again within them.",
)
def filters(context: Context) -> Any:
    front, view = context.source.front, context.view
    extra = view.option("filter_column", "", ["", *front.numeric_columns])
    names = list(
        dict.fromkeys([*(measure.name for measure in front.objectives), *view.ranges, *filter(None, [extra])])
    )
    boxes = []
    for number, name in enumerate(names):
        for end, (words, limit) in enumerate(
            zip(
                (f"{front.measure(name).label}: from", "to"), view.ranges.get(name, (None, None)), strict=True
            )
        ):
            boxes.append(
                widgets.field(
                    words,
                    f"limit-{number}-{end}",
                    "" if limit is None else limit,
                    placeholder="any",
                    help=f"{name}: {('least', 'most')[end]}",
                )
            )
    others = {"": "Another column…"} | {name: front.measure(name).label for name in front.numeric_columns}
    buttons = widgets.row(
        widgets.action("Apply", "filter", {"columns": names}, changes=False, primary=True),
        widgets.setter("Clear all" + " and the loop" * bool(view.lasso), {"ranges": None, "lasso": None})
        if view.ranges or view.lasso
        else None,
        widgets.select("", "filter_column", others),
    )
    return widgets.form([widgets.grid(boxes), buttons], key=f"{names} {view.ranges}")


@action("filter", changes=False)
def apply_filters(context: Context, values: Values) -> Reply:
    ranges = {}
    for number, name in enumerate(values["columns"]):
        limits = [_limit(values, f"limit-{number}-{end}") for end in range(2)]
        if limits != [None, None]:
            ranges[name] = limits
    return Reply(patch={"ranges": ranges or None, "selected": None})


def _limit(values: Values, name: str) -> float | None:
    text = str(values.get(name, "")).strip()
    try:
        if not text or np.isfinite(float(text)):
            return float(text) if text else None
    except ValueError:
        pass
    raise SettingsError({name: f"{text!r:.40} is not a number. Write decimals with a point."})


PANELS = (*PROJECTIONS, parallel, density, filters)
