"""All circuits that a run tried, and the signal that they saw."""

from itertools import combinations

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.explore.axes import drawn_note, thinned
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.table import Rows, Table, length

MOST_DOTS = 900
GREYS = [[0, "#000000"], [1, "#ffffff"]]


@panel(
    "all-circuits",
    "Every circuit tried",
    "The measures against each other. Dotted lines are the means over all circuits.",
    span=6,
    height=32,
)
def all_circuits(context: Context) -> Answer:
    state, palette, measures = (
        context.stored().state,
        context.palette,
        {measure.name: measure for measure in ReservoirModel.measures},
    )
    history = state["history"]
    some = thinned(np.arange(length(history)), MOST_DOTS)
    groups: dict[str, tuple[Table, Rows, str]] = {
        "All": (history, some, palette.faint),
        "First generation": (
            history,
            thinned(np.flatnonzero(history["generation"] == 1), MOST_DOTS // 3),
            palette.series[2],
        ),
        "Lowest in te": (state["lowest"], slice(None), palette.series[0]),
        "Highest in te": (state["highest"], slice(None), palette.series[5]),
    }
    grid, marks = figures.Grid(6, 3, (0.2, 0.28)), []
    for up, across in combinations(measures, 2):
        traces = [
            figures.dots(
                table[across][rows],
                table[up][rows],
                {"size": 4, "color": colour},
                name=name,
                showlegend=grid.count == 0,
                hoverinfo="x+y",
            )
            for name, (table, rows, colour) in groups.items()
        ]
        means = [
            figures.rule(palette, x=float(history[across].mean())),
            figures.rule(palette, y=float(history[up].mean())),
        ]
        axes = grid.add(
            "", traces, figures.axis(measures[across].label), figures.axis(measures[up].label), means
        )
        marks.append({"x": across, "y": up, "axes": axes})
    return Answer(
        grid.figure(palette, {"marks": marks}, showlegend=True),
        note=drawn_note(len(some), length(history)).partition(";")[0],
    )


@panel(
    "signal",
    "The signal",
    "Scenes are cut from photographs. A small patch wanders through each, like a moving eye.",
    span=3,
    height=24,
)
def signal(context: Context) -> Figure:
    settings, palette = context.model_as(ReservoirModel).settings, context.palette
    preview = {
        name: column[0]
        for name, column in context.model_as(ReservoirModel).evaluator.signals["preview"].items()
    }

    def squares(corners: np.ndarray, side: float, colour: str, width: float) -> dict[str, object]:
        down, across = (
            corners[:, axis, None] + side * np.array(steps) - 0.5
            for axis, steps in enumerate(([0, 0, 1, 1, 0], [0, 1, 1, 0, 0]))
        )
        return figures.line(figures.broken(across), figures.broken(down), colour, width, hoverinfo="skip")

    def picture(name: str) -> dict[str, object]:
        return {
            "type": "heatmap",
            "z": preview[name],
            "colorscale": GREYS,
            "showscale": False,
            "hoverinfo": "skip",
        }

    corners, side = preview["corners"][:30] / preview["shrink"], settings.scene_size / preview["shrink"]
    centres = preview["walk"] + (settings.side - 1) / 2
    walk = figures.line(
        centres[:, 1],
        centres[:, 0],
        palette.series[1],
        mode="lines+markers",
        marker={"size": 4},
        hoverinfo="skip",
    )
    grid = figures.Grid(2, gaps=(0.05, 0))

    def axes(name: str) -> tuple[dict[str, object], dict[str, object]]:
        height, width = preview[name].shape
        return (
            figures.hidden_axis(constrain="domain", range=[-0.5, width - 0.5]),
            figures.hidden_axis(constrain="domain", range=[height - 0.5, -0.5], scaleanchor="x"),
        )

    grid.add(
        "An image and some scenes",
        [
            picture("image"),
            squares(corners, side, palette.series[1], 1),
            squares(corners[:1], side, palette.accent, 3),
        ],
        *axes("image"),
    )
    grid.add(
        "One scene and its walk",
        [picture("scene"), walk, squares(preview["walk"][-1:], settings.side, palette.accent, 3)],
        *axes("scene"),
    )
    return grid.figure(palette)
