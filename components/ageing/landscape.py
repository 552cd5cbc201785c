"""The paper's views of a whole front: the density map, feasibility, and the path of optima."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from paretoscope.components.ageing.design import CRITICAL, critical_error
from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import Axis, drawn_note, thinned
from paretoscope.components.explore.density import density_traces
from paretoscope.engine.ageing.analysis import fit_logistic
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import ACCEPTABLE_ERROR
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import path_of_optima
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.table import take

FRONT_ONLY = Key[bool]("map_front", False)
MOST_SAMPLED = 1500
RHO = Axis("regeneration", "Regeneration ρ", False, [0, 1.005])


def map_traces(context: Context, links: Axis, scale: bool = True) -> list[Trace]:
    """Acceptable designs over ρ and C. An exact front lies on a grid, so its least error is drawn instead."""
    front, palette, critical = context.front, context.palette, critical_error(context)
    if context.model_as(AgeingModel).settings.method != "exact":
        rows = front.optimal if context.view[FRONT_ONLY] else np.flatnonzero(front.eligible)
        return density_traces(
            palette, front, rows[front.table["error"][rows] < critical], [RHO, links], scale
        )
    rates, counts = (np.unique(front.table[name]) for name in ("regeneration", "connections"))
    least = np.minimum.accumulate(
        front.table["error"].reshape(len(counts), len(rates))
    )  # with at most C links
    cells = {"x": rates, "y": counts, "z": least.round(4)}
    look = {
        "colorscale": palette.merit_scale(maximise=False),
        "zmin": 0,
        "zmax": 0.5,
        "showscale": scale,
        "colorbar": figures.colour_bar("Least error"),
    }
    edge = {
        "contours": {"start": critical, "end": critical, "size": 1, "coloring": "none"},
        "line": {"color": "#ffffff", "width": 2},
        "hoverinfo": "skip",
    }
    owners = np.arange(len(front)).reshape(least.shape)
    return [
        {"type": "heatmap", "customdata": owners, "hovertemplate": "ρ %{x}, C %{y}: %{z}<extra></extra>"}
        | cells
        | look,
        {"type": "contour"} | cells | edge,
    ]


def _map_controls(context: Context) -> list[Any]:
    slider = widgets.slider(
        "Acceptable error",
        CRITICAL,
        np.linspace(0.01, 0.5, 50).round(2).tolist(),
        ACCEPTABLE_ERROR,
        "inline",
    )
    return [
        slider,
        None
        if getattr(context.run.settings(), "method", "") == "exact"
        else widgets.switch("Front only", FRONT_ONLY),
    ]


@panel(
    "map",
    "Connections against regeneration",
    "Where designs with an acceptable error lie: fewer links need faster regrowth.",
    controls=_map_controls,
    height=18,
)
def density_map(context: Context) -> Figure:
    front, critical = context.front, critical_error(context)
    if not (front.table["error"][front.eligible] < critical).any():
        raise UserError(
            f"No design has an error below {critical:g}. Raise the acceptable error, or evolve for longer."
        )
    most = np.quantile(context.stored().front.table["connections"], 0.998)
    links = Axis("connections", "Connections C", False, [0, most + 1])
    meta = {"marks": [{"x": "regeneration", "y": "connections"}]}
    return figures.figure(
        context.palette,
        map_traces(context, links),
        meta,
        xaxis=RHO.layout(showgrid=False),
        yaxis=links.layout(showgrid=False),
    )


@panel(
    "feasibility",
    "Error against feasibility",
    "Feasibility is the share of steps at which every input still reaches the output.",
    height=18,
)
def feasibility(context: Context) -> Answer:
    front, palette = context.front, context.palette
    rows = thinned(front.optimal, MOST_SAMPLED)
    sample = take(front.table, rows)
    stored = "feasibility" in sample
    shares = (sample if stored else context.model_as(AgeingModel).score(sample, np.random.default_rng(0)))[
        "feasibility"
    ]
    traces = [
        figures.dots(
            sample["error"],
            shares,
            {"size": 4.5, "color": palette.series[0], "opacity": 0.6},
            customdata=rows,
            hovertemplate="Error %{x:.3f}<br>Feasibility %{y:.0%}<extra></extra>",
        )
    ]
    note = drawn_note(len(rows), len(front.optimal))
    if (
        fit := fit_logistic(front.table["error"][front.optimal], front.table["feasibility"][front.optimal])
        if stored
        else fit_logistic(sample["error"], shares)
    ):
        errors = np.linspace(0, sample["error"].max(), 80)
        traces.append(figures.line(errors, fit.at(errors), palette.ink, 1.5, hoverinfo="skip"))
        note = f"The logistic fit has its midpoint at ε = {fit.midpoint:.3f}. {note}"
    layout = {
        "xaxis": figures.axis(figures.label(front.measure("error"))),
        "yaxis": figures.axis("Feasibility", tickformat=".0%", range=[-0.04, 1.04]),
    }
    meta = {"marks": [{"x": "error", "y": "feasibility"}]}
    return Answer(
        figures.figure(
            palette, traces, meta, shapes=[figures.rule(palette, x=critical_error(context))], **layout
        ),
        note=note,
    )


def optima_trace(
    front: Front, weights: Sequence[float], first: np.ndarray, colour: str, **options: Any
) -> Trace:
    rows = path_of_optima(front, weights, first, **options)
    trace = figures.line(
        first,
        front.table["error"][rows],
        colour,
        2.5,
        customdata=rows,
        hovertemplate="λ₁ %{x:.3~g}: error %{y:.3f}<extra></extra>",
    )
    trace["line"]["shape"] = "hv"
    return trace


@panel(
    "optima",
    "The best design's error against λ₁",
    "With the other weights as they are now. A cliff is a jump to a very different design.",
    height=18,
)
def optima(context: Context) -> Figure:
    if len(context.front.optimal) == 0:
        raise UserError("Every design is filtered out.")
    weights, palette = context.weights, context.palette
    first = np.linspace(0, max(context.weight_limits[0], weights[0]), 251)
    trace = optima_trace(
        context.front,
        weights,
        first,
        palette.series[0],
        normalize=context.normalize,
        rule=context.view[keys.RULE],
    )
    return figures.figure(
        palette,
        [trace],
        {"marks": [{"x": 0, "y": "error"}]},
        xaxis=figures.axis("Weight of error λ₁"),
        yaxis=figures.axis(figures.label(context.front.measure("error")), rangemode="tozero"),
    )
