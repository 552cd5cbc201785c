"""The phase diagram: which design wins for every mix of three weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures, keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis, axis_of, merit
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import terms
from paretoscope.engine.pareto.front import Front, Measure
from paretoscope.engine.pareto.phases import Phases, phases

CORNERS = np.array([[0.5, np.sqrt(0.75)], [0, 0], [1, 0]])  # as in assets/marker.js
CORNER_LABELS = (
    {"xanchor": "center", "yanchor": "bottom", "yshift": 4},
    {"xanchor": "left", "yanchor": "top", "yshift": -4},
    {"xanchor": "right", "yanchor": "top", "yshift": -4},
)
SHADES = 40
BORDER = "#12161f"  # dark in both themes, since most of the triangle is light
SMALL_JUMP = 0.1  # as a share of an objective's range
LARGE_JUMP = 0.25
BORDER_WIDTHS = {0: 0.25, SMALL_JUMP: 1.5, LARGE_JUMP: 3.5}  # by the least jump


@dataclass(frozen=True)
class PhaseDiagram:
    """Places are mixes: three shares that sum to 1."""

    objectives: tuple[Measure, ...]
    regions: dict[int, np.ndarray]  # each region's corners, by the row of its winner
    shades: dict[int, int]  # each winner's merit in the first objective, likewise
    colour_axis: Axis
    borders: np.ndarray  # (border, its two ends, share)
    jumps: np.ndarray  # the largest change of an objective across each border, as a share of its range
    sliders_agree: bool  # whether they too choose by a weighted sum


@cached(4)
def _phases(front: Front, normalize: bool, limits: tuple[float, ...]) -> Phases:
    return phases(terms(front, normalize) * limits)


def phases_of(context: Context) -> Phases:
    """A mix is in units of the sliders' lengths, so that objectives of any size share the triangle."""
    front = context.front
    if len(front.objectives) != 3 or len(front.optimal) == 0:
        raise UserError("The phase diagram needs a front of three objectives.")
    return _phases(front, context.normalize, tuple(context.weight_limits))


def diagram_of(context: Context) -> PhaseDiagram:
    found = phases_of(context)
    front = context.front
    winners = front.optimal[list(found.regions)]
    colour_axis = axis_of(front.objectives[0], [front], padding=0)
    shades = merit(front, winners, colour_axis, SHADES)
    scaled = terms(front, normalize=True)
    one_side, other_side = found.neighbours.T
    return PhaseDiagram(
        front.objectives,
        regions=dict(zip(winners.tolist(), found.regions.values(), strict=True)),
        shades=dict(zip(winners.tolist(), shades.tolist(), strict=True)),
        colour_axis=colour_axis,
        borders=found.borders,
        jumps=np.abs(scaled[one_side] - scaled[other_side]).max(axis=1, initial=0),
        sliders_agree=context.view[keys.RULE] == "sum",
    )


def draw_diagram(diagram: PhaseDiagram, palette: Palette) -> Answer:
    figure = figures.figure(
        palette,
        [*_regions(diagram, palette), *_borders(diagram), _colour_bar(diagram, palette)],
        {"triangle": True},
        annotations=_corner_labels(diagram.objectives),
        xaxis=figures.hidden_axis(range=[-0.03, 1.03]),
        yaxis=figures.hidden_axis(range=[-0.09, 0.95], scaleanchor="x"),
        hovermode=False,
        dragmode=False,
    )
    if diagram.sliders_agree:
        note = (
            f"A thin line is a jump of {SMALL_JUMP:.0%} of an objective's range or more, "
            f"a thick one of {LARGE_JUMP:.0%}."
        )
    else:
        note = "This shows weighted sums; the sliders are set to Chebyshev."
    return Answer(figure, note=note)


def _regions(diagram: PhaseDiagram, palette: Palette) -> list[Trace]:
    """A trace for each shade, since one for each of thousands of regions would be slow."""
    gap = np.full((1, 3), np.nan)
    outlines: dict[int, list[np.ndarray]] = {}
    for winner, corners in diagram.regions.items():
        outlines.setdefault(diagram.shades[winner], []).extend([corners, corners[:1], gap])
    traces = []
    for shade, parts in outlines.items():
        colour = palette.shade((shade + 0.5) / SHADES)
        x, y = (CORNERS.T @ np.concatenate(parts).T).round(4)
        traces.append(figures.line(x, y, colour, width=0.6, fill="toself", fillcolor=colour))
    return traces


def _borders(diagram: PhaseDiagram) -> list[Trace]:
    traces = []
    for least_jump, width in BORDER_WIDTHS.items():
        ends = diagram.borders[diagram.jumps >= least_jump] @ CORNERS
        x = figures.broken(ends[:, :, 0])
        y = figures.broken(ends[:, :, 1])
        traces.append(figures.line(x, y, BORDER, width))
    return traces


def _colour_bar(diagram: PhaseDiagram, palette: Palette) -> Trace:
    """Filled lines have none, so two invisible dots carry it."""
    marker = {
        "color": diagram.colour_axis.range,
        "colorscale": palette.merit_scale(diagram.objectives[0].maximise),
        "colorbar": figures.colour_bar(f"{diagram.colour_axis.label} of the winner"),
        "opacity": 0,
    }
    return figures.dots([0, 0], [0, 0], marker)


def _corner_labels(objectives: tuple[Measure, ...]) -> list[dict[str, Any]]:
    return [
        {"x": x, "y": y, "text": f"Only {figures.text(measure.label, 24)}", **placement}
        for measure, (x, y), placement in zip(objectives, CORNERS.tolist(), CORNER_LABELS, strict=True)
    ]


@panel(
    "phases",
    "Phase diagram",
    "Each place is a mix of the three sliders, coloured by the design that wins there. "
    "Lines are abrupt jumps. Drag in it.",
    span=3,
    height=26,
)
def triangle(context: Context) -> Answer:
    return draw_diagram(diagram_of(context), context.palette)
