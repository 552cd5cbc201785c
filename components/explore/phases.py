"""Phases: which design wins for every mix of three weights, and which designs never do."""

import numpy as np

from paretoscope.components.core import figures, keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.explore.axes import axis_of, chosen_columns, drawn_note, merit, thinned
from paretoscope.components.explore.traces import points
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import terms
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.pareto.phases import Phases, phases

CORNERS = np.array([[0.5, np.sqrt(0.75)], [0, 0], [1, 0]])  # as in assets/marker.js
SHADES, MOST_DOTS = 40, 2500
BORDER = "#12161f"  # dark in both themes, since most of the triangle is light
JUMPS = ((0.1, 1.5), (0.25, 3.5))  # from this share of an objective's range on, a border of this width


@cached(4)
def _phases(front: Front, normalize: bool, limits: tuple[float, ...]) -> "Phases":
    return phases(terms(front, normalize) * limits)


def phases_of(context: Context) -> "Phases":
    """A mix is in units of the sliders' lengths, so that objectives of any size share the triangle."""
    if len(context.front.objectives) != 3 or len(context.front.optimal) == 0:
        raise UserError("The phase diagram needs a front of three objectives.")
    return _phases(context.front, context.normalize, tuple(context.weight_limits))


@panel(
    "phases",
    "Phase diagram",
    "Each place is a mix of the three sliders, coloured by the design that wins there. "
    "Lines are abrupt jumps. Drag in it.",
    span=3,
    height=26,
)
def triangle(context: Context) -> Answer:
    found, front, palette = phases_of(context), context.front, context.palette
    first = front.objectives[0]
    colour = axis_of(context, first.name, [front], padding=0)
    shades = merit(front, front.optimal, colour, SHADES)
    outlines: dict[int, list[np.ndarray]] = {}
    gap = np.full((1, 3), np.nan)
    for winner, corners in found.regions.items():
        outlines.setdefault(shades[winner], []).extend([corners, corners[:1], gap])
    traces = []
    for shade, parts in outlines.items():
        fill = palette.shade((shade + 0.5) / SHADES)
        x, y = (CORNERS.T @ np.concatenate(parts).T).round(4)
        traces.append(figures.line(x, y, fill, 0.6, fill="toself", fillcolor=fill))
    scaled = terms(front, normalize=True)
    jumps = np.abs(scaled[found.neighbours[:, 0]] - scaled[found.neighbours[:, 1]]).max(axis=1, initial=0)
    for least, width in ((0, 0.25), *JUMPS):
        ends = found.borders[jumps >= least] @ CORNERS
        traces.append(
            figures.line(figures.broken(ends[:, :, 0]), figures.broken(ends[:, :, 1]), BORDER, width)
        )
    scale = {
        "color": colour.range,
        "colorscale": palette.merit_scale(first.maximise),
        "colorbar": figures.colour_bar(f"{colour.label} of the winner"),
        "opacity": 0,
    }
    traces.append(figures.dots([0, 0], [0, 0], scale))
    names = [
        {
            "x": x,
            "y": y,
            "text": f"Only {figures.text(measure.label, 24)}",
            "yanchor": "bottom" if y else "top",
            "xanchor": anchor,
            "yshift": 4 if y else -4,
        }
        for (x, y), measure, anchor in zip(
            CORNERS.tolist(), front.objectives, ("center", "left", "right"), strict=True
        )
    ]
    layout = {
        "xaxis": figures.hidden_axis(range=[-0.03, 1.03]),
        "yaxis": figures.hidden_axis(range=[-0.09, 0.95], scaleanchor="x"),
        "hovermode": False,
        "dragmode": False,
    }
    note = (
        "This shows weighted sums; the sliders are set to Chebyshev."
        if context.view[keys.RULE] != "sum"
        else (
            f"A thin line is a jump of {JUMPS[0][0]:.0%} of an objective's range or more, a thick one of "
            f"{JUMPS[1][0]:.0%}."
        )
    )
    return Answer(figures.figure(palette, traces, {"triangle": True}, annotations=names, **layout), note=note)


@panel(
    "reach",
    "What a weighted sum can reach",
    "Grey designs lie in hollows of the front: no mix of weights picks them. Chebyshev can.",
    span=3,
    height=26,
)
def reach(context: Context) -> Answer:
    front, palette = context.front, context.palette
    winners = front.optimal[sorted(phases_of(context).regions)]
    columns = chosen_columns(context)
    axes = [axis_of(context, columns[key], [front], key=key) for key in ("x", list(columns)[-1])]
    groups = {
        "Out of reach": (np.setdiff1d(front.optimal, winners), {"color": palette.faint}),
        "Can win": (winners, {"color": palette.series[0]}),
    }
    traces = [
        points(front, thinned(rows, MOST_DOTS), axes, marker, name=f"{name}: {len(rows):,}")
        for name, (rows, marker) in groups.items()
    ]
    meta = {"marks": [{"x": axes[0].column, "y": axes[1].column}]}
    figure = figures.figure(
        palette, traces, meta, xaxis=axes[0].layout(), yaxis=axes[1].layout(), showlegend=True
    )
    return Answer(figure, note=drawn_note(sum(len(trace["x"]) for trace in traces), len(front.optimal)))


PANELS = (triangle, reach)
