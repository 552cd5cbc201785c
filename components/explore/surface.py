"""The front itself: a surface in three dimensions, or a staircase in two."""

from typing import Any

import numpy as np

from paretoscope.components.core import figures, keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.model_views import BENEATH
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.explore import axes as axes_
from paretoscope.components.explore.axes import Axis, hover, thinned, visible
from paretoscope.components.explore.surface_controls import (
    COLOUR,
    SHOW_DOMINATED,
    SHOW_EXCLUDED,
    SHOW_KNEES,
    STYLE,
    controls,
    default_colour,
)
from paretoscope.components.explore.traces import MOST_VERTICES, excluded_marker, mesh_of, points
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.pareto.knees import knees
from paretoscope.engine.words import counted

MOST_POINTS, MOST_DOMINATED = 3000, 2500
knees_of = cached(4)(knees)


@panel(
    "surface",
    "The Pareto front",
    "No design on it can improve in one objective without losing in another. "
    "Click a design to choose it; drag to look around.",
    controls=controls,
)
def surface(context: Context) -> Answer:
    front, view, palette = context.front, context.view, context.palette
    others = {
        key: context.at(keys.RUN.to(key) | keys.SAMPLED.to(front.sampled)) for key in view[keys.OVERLAY]
    }
    if any(other.model_class != context.model_class for other in others.values()):
        raise UserError("Only runs of the same model can be overlaid.")
    dominated = view.choice(SHOW_DOMINATED, (False, True), len(front.objectives) == 1)
    fronts = [*axes_.steady_fronts(context), *(other.front for other in others.values())]
    excluded = view[SHOW_EXCLUDED] and not front.eligible.all()
    if excluded:
        fronts.append(axes_.unconstrained(context.source.front))
    axes = [
        axes_.axis_of(context, column, fronts, dominated, key)
        for key, column in axes_.chosen_columns(context).items()
    ]
    columns = [axis.column for axis in axes]
    rows = visible(front, front.optimal, axes)

    traces = _front_traces(context, rows, axes, plain=bool(others))
    layers: dict[str, tuple[np.ndarray, dict[str, Any]]] = {}
    if excluded:
        layers["Excluded"] = (
            visible(front, _excluded_rows(context, dominated), axes),
            excluded_marker(palette, axes),
        )
    if dominated:
        layers["Dominated"] = (visible(front, front.dominated, axes), {"color": palette.faint})
    traces += [
        points(front, thinned(some, MOST_DOMINATED), axes, marker, name=name)
        for name, (some, marker) in layers.items()
        if len(some)
    ]
    for index, other in enumerate(others.values()):
        trace = points(
            other.front,
            thinned(other.front.optimal, MOST_POINTS),
            axes,
            {"color": palette.series[index + 1]},
            name=figures.text(other.origin.title()),
        )
        traces.append(trace | {"customdata": None})
    if view[SHOW_KNEES]:
        traces.append(
            points(
                front,
                knees_of(front),
                axes,
                {"color": palette.ink, "symbol": "diamond"},
                2,
                name="Knee points",
            )
        )
    if pins := [row for row in view[keys.PINS] if row < len(front)]:
        numbered = {
            "mode": "markers+text",
            "text": [str(number + 1) for number in range(len(pins))],
            "textposition": "top center",
        }
        traces.append(
            points(
                front, np.array(pins), axes, {"color": palette.ink, "symbol": "square"}, 1.6, name="Pinned"
            )
            | numbered
        )

    meta = {"marks": [dict(zip("xyz", columns, strict=False))], "shareCamera": True}
    layout: dict[str, Any] = {"xaxis": axes[0].layout(), "yaxis": axes[1].layout()}
    if len(axes) == 3:
        scenery = context.model_views.extra_traces(
            context, columns, {axis.column: axis.value(np.arange(2)).tolist() for axis in axes}
        )
        if any(trace.get("meta") == BENEATH for trace in scenery):
            traces = [trace | {"opacity": 0.3} for trace in traces]
        traces += scenery
        scene = {f"{key}axis": axis.scene_layout() for key, axis in zip("xyz", axes, strict=True)} | {
            "camera": _camera(front, columns),
            "aspectmode": "manual",
            "aspectratio": {"x": 1.1, "y": 1.1, "z": 0.9},
        }
        layout = {"scene": scene, "margin": dict.fromkeys("lrtb", 0), "legend": {"yanchor": "top"}}
    return Answer(
        figures.figure(palette, traces, meta, showlegend=True, **layout), note=_note(context, len(rows))
    )


def _excluded_rows(context: Context, dominated: bool) -> np.ndarray:
    """All that a file or a condition rules out. What a range or a loop cuts off is drawn as it was."""
    whole = context.source.front
    is_drawn = ~whole.where(*context.view[keys.WHERE]).eligible
    is_drawn[whole.optimal] = True
    return np.flatnonzero(~context.front.eligible & (is_drawn | dominated))


def _camera(front: Front, columns: list[str]) -> dict[str, Any]:
    """From the side on which the surface faces up."""
    x, y, z = (front.measure(column).sign for column in columns)
    return {
        "eye": {"x": 1.5 * x * z, "y": 1.28 * y * z, "z": 0.72},
        "center": {"x": 0, "y": 0, "z": -0.17},
        "up": {"x": 0, "y": 0, "z": 1},
    }


def _front_traces(context: Context, rows: np.ndarray, axes: list[Axis], plain: bool) -> list[Trace]:
    """With `plain`, in one colour and with a name, to tell it from overlaid runs."""
    front, palette = context.front, context.palette
    column = context.view[COLOUR]
    column = (
        column if column in front.numeric_columns else default_colour(context)
    )  # what-if has no feasibility
    values, few = front.table[column], thinned(rows, MOST_POINTS)
    low, high = axes_.axis_of(context, column, [*axes_.steady_fronts(context), front], padding=0).range
    measure = front.measure(column)
    colours = {
        "colorscale": palette.merit_scale(measure.maximise or measure not in front.objectives),
        "cmin": low,
        "cmax": high,
        "colorbar": figures.colour_bar(figures.label(measure), len=0.5),
    }
    if plain:
        return [
            points(front, few, axes, {"color": palette.series[0]}, name=figures.text(context.origin.title()))
        ]
    style = context.view[STYLE]
    sheet = _sheet(front, thinned(rows, MOST_VERTICES), axes, values, colours) if style != "points" else None
    if len(axes) == 2 and sheet:
        sheet["line"] = {"color": palette.faint, "width": 2, "shape": sheet["line"]["shape"]}
    cloud = points(front, few, axes, colours | {"color": values[few]}, showlegend=False)
    if sheet and len(axes) == 3 and (style == "surface" or len(rows) > MOST_POINTS):
        return [sheet | {"showscale": True, "opacity": 1}]
    return [sheet, cloud] if sheet else [cloud]


def _sheet(
    front: Front, rows: np.ndarray, axes: list[Axis], values: np.ndarray, colours: dict[str, Any]
) -> Trace | None:
    """What joins the designs, if the axes are just the objectives."""
    if {axis.column for axis in axes} != {measure.name for measure in front.objectives} or len(rows) < len(
        axes
    ):
        return None
    if len(axes) == 2:
        rows = rows[np.argsort(front.table[axes[0].column][rows])]
        step = "vh" if front.measure(axes[0].column).maximise else "hv"
        return points(
            front,
            rows,
            axes,
            {},
            mode="lines",
            line={"shape": step},
            hoverinfo="skip",
            hovertemplate=None,
            showlegend=False,
        )
    mesh = mesh_of(front, rows, axes)
    light = {"ambient": 0.85, "diffuse": 0.3, "specular": 0.03, "fresnel": 0}
    return mesh and mesh | colours | {
        "intensity": values[rows],
        "showscale": False,
        "opacity": 0.6,
        "lighting": light,
        "customdata": rows,
        "hovertemplate": hover(axes),
    }


def _note(context: Context, on_axes: int) -> str:
    front, view, count = context.front, context.view, len(context.front.optimal)
    if count == 0:
        return front.describe_exclusions()
    within = " within the filters" if context.is_filtered else ""
    parts = [f"{count:,} of {counted(int(front.eligible.sum()), 'design')}{within} are on the front."]
    if view[keys.FRAME] is not None:  # a snapshot may hold the front alone
        parts = [f"In generation {view[keys.FRAME]:,}, the front{within} has {counted(count, 'design')}."]
    if context.source is not context.on_show:
        parts.insert(0, "What if: scored again, not evolved.")
    elif front.sampled:
        parts.insert(0, "Sampled scores.")
    if context.is_filtered:
        parts.append(front.describe_exclusions())
    if on_axes < count:
        parts.append(f"{count - on_axes:,} lie beyond the axes.")
    if on_axes > MOST_POINTS:
        parts.append("The picture is thinned; picks use all.")
    return " ".join(parts)
