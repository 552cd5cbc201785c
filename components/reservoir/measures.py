"""What is measured on the compared circuits: information flow, link strengths and graph measures."""

from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import figures, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import grid_columns, panel, region
from paretoscope.components.reservoir.compared import chosen, compared_circuits
from paretoscope.engine.reservoir import wiring
from paretoscope.engine.reservoir.model import ReservoirModel


@region("audit")
def audit(context: Context) -> html.Dl:
    measures = chosen(context).audit[1]
    return widgets.facts(
        {
            "te on a fresh signal": f"{measures['fresh_te']:.3f}",
            "Its floor, input shifted": f"{measures['te_floor']:.3f}",
        }
    )


@panel(
    "information",
    "Information flow",
    "Transfer entropy from each input pixel to each readout, in bits.",
    span=6,
    height=19,
)
def information(context: Context) -> Figure:
    audits = {name: specimen.audit for name, specimen in compared_circuits(context).items()}
    grid, most = (
        figures.Grid(len(audits), grid_columns(context, "information"), (0.14, 0.3)),
        max(pairs.max() for pairs, _ in audits.values()),
    )
    ticks = {
        "showticklabels": False,
        "showgrid": False,
        "showline": False,
        "fixedrange": True,
        "constrain": "domain",
    }
    for name, (pairs, measures) in audits.items():
        cells = {
            "type": "heatmap",
            "z": pairs.round(4),
            "zmin": 0,
            "zmax": most or 1,
            "colorscale": context.palette.heat_scale,
            "showscale": grid.count == 0,
            "colorbar": figures.colour_bar("Bits"),
            "hovertemplate": "Pixel %{x} → readout %{y}: %{z}<extra></extra>",
        }
        grid.add(
            f"{name}: te {measures['te']:.2f}",
            [cells],
            figures.axis("Pixel", **ticks),
            figures.axis("Readout" * (grid.count == 0), **ticks, autorange="reversed", scaleanchor="x"),
        )
    return grid.figure(context.palette)


@panel(
    "strengths",
    "Link strengths",
    "Excitatory and inhibitory links within each layer, and forward and backward between layers.",
    span=6,
    height=19,
)
def strengths(context: Context) -> Figure:
    specimens, palette = compared_circuits(context), context.palette
    grid = figures.Grid(len(specimens), grid_columns(context, "strengths"), (0.14, 0.3))
    for name, specimen in specimens.items():
        groups, traces = (
            wiring.strengths(specimen.weights, context.model_as(ReservoirModel).settings.side),
            [],
        )
        for sign, kind, colour in (
            (1, "Excitatory", palette.excitatory),
            (-1, "Inhibitory", palette.inhibitory),
        ):
            values = {group: sign * weights[sign * weights > 0] for group, weights in groups.items()}
            across = [group for group, weights in values.items() for _ in weights]
            traces.append(
                {
                    "type": "box",
                    "x": across,
                    "y": np.concatenate(list(values.values())).round(4),
                    "name": kind,
                    "offsetgroup": kind,
                    "showlegend": grid.count == 0,
                    "marker": {"color": colour, "size": 3},
                    "line": {"width": 1.3},
                }
            )
        grid.add(
            name,
            traces,
            {"categoryorder": "array", "categoryarray": list(groups), "showgrid": False},
            figures.axis("Strength" * (grid.count == 0), rangemode="tozero"),
        )
    return grid.figure(palette, showlegend=True, boxmode="group")


@region(
    "graph-measures",
    "Measures",
    "Evolution can exploit one fixed signal, so te is also measured on a fresh one, and with the "
    "input shifted.",
    span=6,
)
def graph_measures(context: Context) -> Any:
    lines = []
    for name, specimen in compared_circuits(context).items():
        weights = specimen.weights
        graph = [
            wiring.cost(weights, context.model_as(ReservoirModel).settings.side),
            wiring.density(weights),
            wiring.modularity(weights),
            wiring.clustering(weights),
            wiring.path_length(weights),
        ]
        lines.append(
            html.Tr(
                widgets.cells([name, *(f"{value:.3f}" for value in (*specimen.audit[1].values(), *graph))])
            )
        )
    return widgets.table(
        [
            "Circuit",
            "te",
            "Fresh te",
            "te floor",
            "Mutual information",
            "Cost",
            "Density",
            "Modularity",
            "Clustering",
            "Path length",
        ],
        lines,
    )
