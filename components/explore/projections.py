"""The front seen along each axis, where a lasso sets a filter."""

from functools import partial

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, Panel
from paretoscope.components.explore.axes import (
    axis_of,
    chosen_columns,
    drawn_note,
    thinned,
    unconstrained,
    visible,
)
from paretoscope.components.explore.traces import excluded_marker, points
from paretoscope.engine.errors import UserError

MOST_DOTS = 1500


def _projection(context: Context, keys: str) -> Answer:
    columns, front, palette = chosen_columns(context), context.front, context.palette
    if not set(keys) <= columns.keys():
        raise UserError("With a third axis, chosen under Axes, there is another projection here.")
    whole = context.source.front
    axes = [axis_of(context, columns[key], [unconstrained(whole)], dominated=True, key=key) for key in keys]
    groups = [
        (np.flatnonzero(~front.eligible), excluded_marker(palette, axes)),
        (front.dominated, {"color": palette.faint}),
        (front.optimal, {"color": palette.series[0]}),
    ]
    traces = [
        points(front, thinned(visible(front, rows, axes), MOST_DOTS), axes, marker, 0.9)
        for rows, marker in groups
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
        figure,
        note=drawn_note(sum(len(trace["x"]) for trace in traces), int(unconstrained(whole).eligible.sum())),
    )


PROJECTIONS = tuple(
    Panel(
        f"projection-{keys}",
        partial(_projection, keys=keys),
        title,
        "Blue designs are on the front; crosses are excluded. Draw a loop to keep only those inside.",
        height=17,
    )
    for keys, title in (("xy", "From above"), ("xz", "From the front"), ("yz", "From the side"))
)
