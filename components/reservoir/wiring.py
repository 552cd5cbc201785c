"""Wiring matrices: of the chosen circuit, of those it is compared with, and the consensus of many."""

from collections.abc import Mapping

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import grid_columns, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import chosen, compared_circuits
from paretoscope.engine.reservoir.wiring import consensus as consensus_of

LAYERS = ("Input", "Hidden", "Feeding")


def matrices(
    palette: Palette,
    named: Mapping[str, np.ndarray],
    reach: float | None = None,
    scale: str = "",
    columns: int | None = None,
) -> Figure:
    """Side by side on one scale: sender across, receiver down, with lines between the layers."""
    everything = np.abs(np.concatenate([matrix.ravel() for matrix in named.values()]))
    reach = reach or (float(np.quantile(everything[everything > 0], 0.95)) if everything.any() else 1.0)
    grid = figures.Grid(len(named), columns, (0.14, 0.25))
    for title, matrix in named.items():
        layer = len(matrix) // 3
        cells = {
            "type": "heatmap",
            "z": matrix.round(3),
            "zmin": -reach,
            "zmax": reach,
            "colorscale": palette.signed_scale,
            "showscale": bool(scale) and grid.count == 0,
            "colorbar": figures.colour_bar(scale),
            "hovertemplate": "%{x} → %{y}: %{z}<extra></extra>",
        }
        ticks = {
            "tickvals": [layer * (index + 0.5) - 0.5 for index in range(3)],
            "ticktext": LAYERS,
            "showgrid": False,
            "showline": False,
            "fixedrange": True,
            "constrain": "domain",
        }
        solid = {"line": {"color": palette.soft, "width": 1}}
        lines = [
            figures.rule(palette, *place) | solid
            for edge in (layer - 0.5, 2 * layer - 0.5)
            for place in ((edge, None), (None, edge))
        ]
        grid.add(
            title,
            [cells],
            ticks | {"tickangle": 0},
            ticks | {"autorange": "reversed", "scaleanchor": "x", "tickangle": -90},
            lines,
        )
    return grid.figure(palette)


@panel("wiring", "Wiring", "Sender across; red excites, blue inhibits.")
def wiring(context: Context) -> Figure:
    figure = matrices(context.palette, {"": chosen(context).weights})
    figure["layout"]["margin"]["t"] = 2
    for axis in ("xaxis", "yaxis"):
        figure["layout"][axis]["ticktext"] = ["Input", "Hid.", "Feed."]
    return figure


@panel(
    "wirings",
    "Wiring matrices",
    "Top and bottom are the highest and lowest in te of all circuits tried; "
    "the random one is from the first generation.",
    span=6,
    height=19,
)
def wirings(context: Context) -> Figure:
    return matrices(
        context.palette,
        {name: specimen.weights for name, specimen in compared_circuits(context).items()},
        scale="Weight",
        columns=grid_columns(context, "wirings"),
    )


@panel(
    "consensus",
    "Consensus wiring",
    "The mean sign of each link. Strong colour means that the circuits agree.",
    span=6,
    height=24,
)
def consensus(context: Context) -> Figure:
    state = context.stored().state
    groups = {
        f"The {len(state[name]['te'])} {name} in te": consensus_of(state[name]["genome"])
        for name in ("highest", "lowest")
    }
    return matrices(context.palette, groups, 1, "Mean sign")
