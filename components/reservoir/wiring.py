"""Wiring matrices: of the chosen circuit, of those it is compared with, and the consensus of many."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import grid_columns, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import chosen_circuit, compared_circuits
from paretoscope.engine.reservoir.wiring import LAYERS
from paretoscope.engine.reservoir.wiring import consensus as mean_sign

SHORT_LAYERS = ("Input", "Hid.", "Feed.")
FULL_COLOUR_QUANTILE = 0.95  # of the links' strengths, so that a few strong ones do not pale the rest


@dataclass(frozen=True)
class Matrices:
    """Matrices on one colour scale, which runs from −limit to limit."""

    by_title: Mapping[str, np.ndarray]  # receivers by senders
    limit: float


def weight_matrices(weights: Mapping[str, np.ndarray]) -> Matrices:
    strengths = np.concatenate([np.abs(matrix[matrix != 0]) for matrix in weights.values()])
    limit = float(np.quantile(strengths, FULL_COLOUR_QUANTILE)) if len(strengths) else 1.0
    return Matrices(weights, limit)


def consensus_matrices(groups: Mapping[str, np.ndarray]) -> Matrices:
    """Each group is a stack of genomes."""
    return Matrices({title: mean_sign(genomes) for title, genomes in groups.items()}, limit=1)


def layer_middles(layer_size: int) -> list[float]:
    """Along a heat map's axis of units, on which unit 0 is centred at 0."""
    return [layer_size * (index + 0.5) - 0.5 for index in range(len(LAYERS))]


def layer_borders(layer_size: int) -> list[float]:
    return [layer_size * index - 0.5 for index in range(1, len(LAYERS))]


def draw_matrices(
    matrices: Matrices,
    palette: Palette,
    bar_title: str = "",  # without one there is no colour bar
    columns: int | None = None,
    layer_names: Sequence[str] = LAYERS,
) -> Figure:
    """Side by side: sender across, receiver down, with lines between the layers."""
    grid = figures.Grid(len(matrices.by_title), columns, gaps=(0.14, 0.25))
    solid = {"line": {"color": palette.soft, "width": 1}}
    for title, matrix in matrices.by_title.items():
        layer_size = len(matrix) // len(LAYERS)
        cells = {
            "type": "heatmap",
            "z": matrix.round(3),
            "zmin": -matrices.limit,
            "zmax": matrices.limit,
            "colorscale": palette.signed_scale,
            "showscale": bool(bar_title) and grid.count == 0,
            "colorbar": figures.colour_bar(bar_title),
            "hovertemplate": "%{x} → %{y}: %{z}<extra></extra>",
        }
        units = {
            "tickvals": layer_middles(layer_size),
            "ticktext": layer_names,
            "showgrid": False,
            "showline": False,
            "fixedrange": True,
            "constrain": "domain",
        }
        senders = units | {"tickangle": 0}
        receivers = units | {"autorange": "reversed", "scaleanchor": "x", "tickangle": -90}
        borders = []
        for border in layer_borders(layer_size):
            borders += [figures.rule(palette, x=border) | solid, figures.rule(palette, y=border) | solid]
        grid.add(title, [cells], senders, receivers, borders)
    return grid.figure(palette)


@panel("wiring", "Wiring matrix", "Sender across; red excites, blue inhibits.", is_ready=True)
def wiring(context: Context) -> Figure:
    matrices = weight_matrices({"": chosen_circuit(context).weights})
    figure = draw_matrices(matrices, context.palette, layer_names=SHORT_LAYERS)
    figure["layout"]["margin"]["t"] = 2  # there is no title to make room for
    return figure


@panel(
    "wirings",
    "Wiring, compared",
    "Top and bottom are the highest and lowest in te of all circuits tried; "
    "the random one is from the first generation.",
    span=6,
    height=19,
)
def wirings(context: Context) -> Figure:
    weights = {name: circuit.weights for name, circuit in compared_circuits(context).items()}
    columns = grid_columns(context)
    return draw_matrices(weight_matrices(weights), context.palette, "Weight", columns)


@panel(
    "consensus",
    "Consensus wiring",
    "The mean sign of each link. Strong colour means that the circuits agree.",
    span=6,
    height=24,
)
def consensus(context: Context) -> Figure:
    state = context.stored().state
    groups = {}
    for extreme in ("highest", "lowest"):
        genomes = state[extreme]["genome"]
        groups[f"The {len(genomes)} {extreme} in te"] = genomes
    return draw_matrices(consensus_matrices(groups), context.palette, "Mean sign")
