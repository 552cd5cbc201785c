"""Which designs of the front win for some mix of the weights, and which never do."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis, chosen_axes, chosen_columns, drawn_note, thinned
from paretoscope.components.explore.geometry import Scatter, scatter_of
from paretoscope.components.explore.phases import has_three_objectives, phases_of
from paretoscope.components.explore.traces import marks_on, scatter_trace
from paretoscope.engine.errors import UserError

MOST_DOTS = 2500  # of each group
MOST_DESIGNS = 250_000  # on the front


@dataclass(frozen=True)
class Group:
    drawn: Scatter
    count: int


@dataclass(frozen=True)
class Reach:
    axes: list[Axis]
    winners: Group
    out_of_reach: Group


def reach_of(context: Context) -> Reach:
    front = context.front
    if len(front.optimal) > MOST_DESIGNS:
        raise UserError(f"This is worked out for fronts of up to {MOST_DESIGNS:,} designs. Filter some out.")
    winners = front.optimal[sorted(phases_of(context).regions)]
    plane = "xz" if "z" in chosen_columns(context) else "xy"
    axes = chosen_axes(context, plane, [front])

    def group(rows: np.ndarray) -> Group:
        return Group(scatter_of(front, thinned(rows, MOST_DOTS), axes), len(rows))

    return Reach(axes, group(winners), group(np.setdiff1d(front.optimal, winners)))


def draw_reach(reach: Reach, palette: Palette) -> Answer:
    def trace(name: str, group: Group, colour: str) -> Trace:
        return scatter_trace(group.drawn, reach.axes, {"color": colour}, name=f"{name}: {group.count:,}")

    traces = [
        trace("Out of reach", reach.out_of_reach, palette.faint),
        trace("Can win", reach.winners, palette.series[0]),
    ]
    across, up = reach.axes
    meta = marks_on(reach.axes)
    figure = figures.figure(palette, traces, meta, xaxis=across.layout(), yaxis=up.layout(), showlegend=True)
    drawn = len(reach.winners.drawn) + len(reach.out_of_reach.drawn)
    total = reach.winners.count + reach.out_of_reach.count
    return Answer(figure, note=drawn_note(drawn, total))


@panel(
    "reach",
    "What a weighted sum can reach",
    "Grey designs lie in hollows of the front: no mix of weights picks them. Chebyshev can.",
    span=3,
    height=26,
    applies=has_three_objectives,
)
def reach(context: Context) -> Answer:
    return draw_reach(reach_of(context), context.palette)
