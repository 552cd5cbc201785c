"""The paper's views of a whole front: the density map, feasibility, and the path of optima."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from dash import html

from paretoscope.components.ageing import acceptable
from paretoscope.components.ageing.acceptable import REGENERATION_AXIS, AcceptableMap
from paretoscope.components.ageing.chosen import CRITICAL, settings_of
from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import drawn_note, thinned
from paretoscope.engine.ageing.analysis import Logistic, fit_logistic
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import Rule, path_of_optima
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.table import take

FRONT_ONLY = Key[bool]("map_front", False)
CRITICAL_VALUES = np.linspace(0.01, 0.5, 50).round(2).tolist()
MOST_SAMPLED = 1500


def _map_controls(context: Context) -> list[html.Div | html.Button]:
    slider = widgets.slider("Acceptable error", CRITICAL, CRITICAL_VALUES)
    return [slider] if _is_grid(context) else [slider, widgets.switch("Front only", FRONT_ONLY)]


def _is_grid(context: Context) -> bool:
    """Whether there is a design for each cell of C and ρ."""
    return settings_of(context).method == "exact" or context.source.is_best_known


@panel(
    "map",
    "Density map",
    "Where designs with an acceptable error lie: fewer links need faster regrowth.",
    controls=_map_controls,
    height=18,
)
def density_map(context: Context) -> Figure:
    front = _filtered_front(context)
    critical = context.view[CRITICAL]
    if not (front.table["error"][front.eligible] < critical).any():
        advice = "Raise the acceptable error, or evolve for longer."
        raise UserError(f"No design has an error below {critical:g}. {advice}")
    # From the stored designs, so that the axis stands still under replay and filters.
    steady = context.source if context.source.is_best_known else context.stored()
    most_links = np.quantile(steady.front.table["connections"], 0.998)
    up = acceptable.connections_axis(most_links + 1)
    return figures.figure(
        context.palette,
        acceptable.map_traces(map_of(context), up, context.palette),
        {"marks": [{"x": "regeneration", "y": "connections"}]},
        xaxis=REGENERATION_AXIS.layout(showgrid=False),
        yaxis=up.layout(showgrid=False),
    )


def map_of(context: Context) -> AcceptableMap:
    critical = context.view[CRITICAL]
    if _is_grid(context):
        return acceptable.least_errors(context.front, critical)
    return acceptable.acceptable_designs(context.front, critical, context.view[FRONT_ONLY])


def _filtered_front(context: Context) -> Front:
    front = context.front
    if not front.eligible.any():
        raise UserError("Every design is filtered out.")
    return front


@dataclass(frozen=True)
class Feasibility:
    rows: np.ndarray  # the optimal designs that are drawn
    errors: np.ndarray
    shares: np.ndarray
    optimal_count: int
    fit: Logistic | None
    critical: float
    error_label: str


@panel(
    "feasibility",
    "Error against feasibility",
    "Feasibility is the share of steps at which every input still reaches the output.",
    height=18,
)
def feasibility(context: Context) -> Answer:
    record = feasibility_of(_filtered_front(context), context.model_as(AgeingModel), context.view[CRITICAL])
    return draw_feasibility(record, context.palette)


def feasibility_of(front: Front, model: AgeingModel, critical: float) -> Feasibility:
    """A front that lacks feasibility is sampled now, and then the fit has only the drawn designs."""
    table = front.table
    rows = thinned(front.optimal, MOST_SAMPLED)
    errors = table["error"][rows]
    if "feasibility" in table:
        shares = table["feasibility"][rows]
        fit = fit_logistic(table["error"][front.optimal], table["feasibility"][front.optimal])
    else:
        shares = model.score(take(table, rows), np.random.default_rng(0))["feasibility"]
        fit = fit_logistic(errors, shares)
    label = figures.label(front.measure("error"))
    return Feasibility(rows, errors, shares, len(front.optimal), fit, critical, label)


def draw_feasibility(record: Feasibility, palette: Palette) -> Answer:
    marker = {"size": 4.5, "color": palette.series[0], "opacity": 0.6}
    hover = "Error %{x:.3f}<br>Feasibility %{y:.0%}<extra></extra>"
    traces = [figures.dots(record.errors, record.shares, marker, customdata=record.rows, hovertemplate=hover)]
    note = drawn_note(len(record.rows), record.optimal_count)
    if record.fit:
        errors = np.linspace(0, record.errors.max(), 80)
        traces.append(figures.line(errors, record.fit.at(errors), palette.ink, 1.5, hoverinfo="skip"))
        note = f"The logistic fit has its midpoint at ε = {record.fit.midpoint:.3f}. {note}"
    figure = figures.figure(
        palette,
        traces,
        {"marks": [{"x": "error", "y": "feasibility"}]},
        xaxis=figures.axis(record.error_label),
        yaxis=figures.axis("Feasibility", tickformat=".0%", range=[-0.04, 1.04]),
        shapes=[figures.rule(palette, x=record.critical)],
    )
    return Answer(figure, note=note)


@dataclass(frozen=True)
class Optima:
    """The best design for each weight of the error, λ1."""

    error_weights: np.ndarray
    rows: np.ndarray
    errors: np.ndarray


@panel(
    "optima",
    "The optimum against λ₁",
    "The error of the best design, with the other weights as they are now. "
    "A cliff is a jump to a very different design.",
    height=18,
)
def optima(context: Context) -> Answer:
    front = _filtered_front(context)
    weights = context.weights
    error_weights = np.linspace(0, max(context.weight_limits[0], weights[0]), 251)
    path = optima_of(front, weights, error_weights, context.normalize, context.view[keys.RULE])
    clicked = context.clicked
    place = clicked and place_on(path, clicked.row)
    figure = figures.figure(
        context.palette,
        [optima_trace(path, context.palette)],
        {"marks": [{"x": 0, "y": "error"}], "path": place and [place]},
        xaxis=figures.axis("Weight of error λ₁"),
        yaxis=figures.axis(figures.label(front.measure("error")), rangemode="tozero"),
    )
    return Answer(figure, note="The clicked design is not on this path." if clicked and not place else "")


def place_on(path: Optima, row: int | None) -> dict[str, float] | None:
    """The middle of the stretch where a design wins, if it does."""
    (steps,) = np.nonzero(path.rows == row)
    if len(steps) == 0:
        return None
    middle = steps[len(steps) // 2]
    return {"x": path.error_weights[middle], "y": path.errors[middle]}


def optima_of(
    front: Front,
    weights: Sequence[float],
    error_weights: np.ndarray,
    normalize: bool = False,
    rule: Rule = "sum",
) -> Optima:
    """Each of `error_weights` takes the place of the first of `weights`."""
    rows = path_of_optima(front, weights, error_weights, normalize, rule)
    return Optima(error_weights, rows, front.table["error"][rows])


def optima_trace(path: Optima, palette: Palette) -> Trace:
    hover = "λ₁ %{x:.3~g}: error %{y:.3f}<extra></extra>"
    trace = figures.line(
        path.error_weights, path.errors, palette.series[0], 2.5, customdata=path.rows, hovertemplate=hover
    )
    trace["line"]["shape"] = "hv"
    return trace
