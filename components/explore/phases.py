"""The phase diagram: which design wins for every mix of three weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures, keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.designs import Design
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.legible import shortened
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis, axis_of, merit
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import terms
from paretoscope.engine.pareto.front import Front, Measure
from paretoscope.engine.pareto.phases import Phases, coarse_phases, phases

CORNERS = np.array([[0.5, np.sqrt(0.75)], [0, 0], [1, 0]])  # as in assets/marker.js
CORNER_LABELS = (
    {"xanchor": "center", "yanchor": "bottom", "yshift": 4},
    {"xanchor": "left", "yanchor": "top", "yshift": -4},
    {"xanchor": "right", "yanchor": "top", "yshift": -4},
)
# Beyond either of these, only the winners of a grid of mixes are drawn.
MOST_DESIGNS = 25_000
MOST_REGIONS = 4000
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
    is_thinned: bool
    clicked: Design | None


@cached(4)
def _phases(front: Front, normalize: bool, limits: tuple[float, ...], thinned: bool) -> Phases:
    scaled = terms(front, normalize) * limits
    return coarse_phases(scaled) if thinned else phases(scaled)


def has_three_objectives(context: Context) -> bool:
    return len(context.on_show.front.objectives) == 3


def phases_of(context: Context, thinned: bool = False) -> Phases:
    """A mix is in units of the sliders' lengths, so that objectives of any size share the triangle."""
    front = context.front
    if len(front.objectives) != 3:
        raise UserError("The phase diagram needs a front of three objectives.")
    if len(front.optimal) == 0:
        raise UserError("Every design is filtered out.")
    return _phases(front, context.normalize, tuple(context.weight_limits), thinned)


def diagram_of(context: Context) -> PhaseDiagram:
    front = context.front
    is_thinned = len(front.optimal) > MOST_DESIGNS or len(phases_of(context).regions) > MOST_REGIONS
    found = phases_of(context, is_thinned)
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
        is_thinned=is_thinned,
        clicked=context.clicked,
    )


def draw_diagram(diagram: PhaseDiagram, palette: Palette) -> Answer:
    figure = figures.figure(
        palette,
        [*_regions(diagram, palette), *_borders(diagram), _colour_bar(diagram, palette)],
        {"triangle": True, "path": _place_of_clicked(diagram)},
        annotations=_corner_labels(diagram.objectives),
        xaxis=figures.hidden_axis(range=[-0.03, 1.03]),
        yaxis=figures.hidden_axis(range=[-0.09, 0.95], scaleanchor="x"),
        hovermode=False,
        dragmode=False,
    )
    return Answer(figure, note=_note(diagram))


def _place_of_clicked(diagram: PhaseDiagram) -> list[dict[str, float]] | None:
    """The middle of its region. The sliders' mix is not marked meanwhile, since another design wins there."""
    if diagram.clicked is None or diagram.clicked.row not in diagram.regions:
        return None
    x, y = diagram.regions[diagram.clicked.row].mean(axis=0) @ CORNERS
    return [{"x": x, "y": y}]


def _note(diagram: PhaseDiagram) -> str:
    if diagram.clicked and diagram.clicked.row not in diagram.regions:
        return f"The clicked design wins for no mix{' that is drawn' if diagram.is_thinned else ''}."
    if not diagram.sliders_agree:
        return "This shows weighted sums; the sliders are set to Chebyshev."
    if diagram.is_thinned:
        return (
            f"Only the {len(diagram.regions):,} winners of a grid of mixes are drawn; picks use all designs."
        )
    return (
        f"A thin line is a jump of {SMALL_JUMP:.0%} of an objective's range, a thick one of {LARGE_JUMP:.0%}."
    )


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
    labels = shortened([measure.label for measure in objectives], 18)
    return [
        {"x": x, "y": y, "text": f"Only {figures.text(label)}", **placement}
        for label, (x, y), placement in zip(labels, CORNERS.tolist(), CORNER_LABELS, strict=True)
    ]


@panel(
    "phases",
    "Phase diagram",
    "Each place is a mix of the three sliders, coloured by the design that wins there. "
    "Lines are abrupt jumps. Drag in it.",
    span=3,
    height=26,
    applies=has_three_objectives,
)
def triangle(context: Context) -> Answer:
    return draw_diagram(diagram_of(context), context.palette)
