"""All circuits that a run tried, with each measure against each other."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import thinned
from paretoscope.engine.reservoir.model import MEASURES
from paretoscope.engine.table import State, Table, length, take

MOST_DOTS = 900
MOST_FIRST_DOTS = 300


@dataclass(frozen=True)
class TriedCircuits:
    """Each table has a column for each measure."""

    sample: Table  # of all
    first_generation: Table  # a sample too
    lowest: Table  # in te
    highest: Table
    means: dict[str, float]  # over all, not over the sample
    count: int


def tried_circuits(state: State) -> TriedCircuits:
    history = state["history"]
    count = length(history)
    first_rows = np.flatnonzero(history["generation"] == 1)
    return TriedCircuits(
        sample=take(history, thinned(np.arange(count), MOST_DOTS)),
        first_generation=take(history, thinned(first_rows, MOST_FIRST_DOTS)),
        lowest=state["lowest"],
        highest=state["highest"],
        means={measure.name: float(history[measure.name].mean()) for measure in MEASURES},
        count=count,
    )


def draw_tried_circuits(tried: TriedCircuits, palette: Palette) -> Figure:
    groups = (
        ("All", tried.sample, palette.faint),
        ("First generation", tried.first_generation, palette.series[2]),
        ("Lowest in te", tried.lowest, palette.series[0]),
        ("Highest in te", tried.highest, palette.series[5]),
    )
    pairs = list(combinations(MEASURES, 2))
    grid = figures.Grid(len(pairs), columns=3, gaps=(0.2, 0.28))
    marks = []
    for up, across in pairs:
        traces = []
        for name, table, colour in groups:
            dots = figures.dots(table[across.name], table[up.name], {"size": 4, "color": colour})
            traces.append(dots | {"name": name, "showlegend": grid.count == 0, "hoverinfo": "x+y"})
        means = [
            figures.rule(palette, x=tried.means[across.name]),
            figures.rule(palette, y=tried.means[up.name]),
        ]
        axes = grid.add("", traces, figures.axis(across.label), figures.axis(up.label), means)
        marks.append({"x": across.name, "y": up.name, "axes": axes})
    return grid.figure(palette, {"marks": marks}, showlegend=True)


@panel(
    "all-circuits",
    "Every circuit tried",
    "The measures against each other. Dotted lines are the means over all circuits.",
    span=6,
    height=32,
)
def all_circuits(context: Context) -> Answer:
    tried = tried_circuits(context.stored().state)
    drawn = length(tried.sample)
    note = f"{drawn:,} of {tried.count:,} are drawn." if drawn < tried.count else ""
    return Answer(draw_tried_circuits(tried, context.palette), note=note)
