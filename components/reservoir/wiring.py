"""Wiring: matrices, consensus, strengths, information flow, and the units in space."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from dash import html

from components import figures, widgets
from components.context import Context
from components.figures import Figure, Palette
from components.panel import DESIGN, Answer, panel, region
from components.reservoir.cast import cast, chosen

LAYERS = ("Input", "Hidden", "Feeding")
MOST_LINKS_IN_SPACE = 150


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


@panel("wiring", DESIGN, "Wiring", "Sender across; red excites, blue inhibits.")
def wiring(context: Context) -> Figure:
    figure = matrices(context.palette, {"": chosen(context).weights})
    figure["layout"]["margin"]["t"] = 2
    for axis in ("xaxis", "yaxis"):
        figure["layout"][axis]["ticktext"] = ["Input", "Hid.", "Feed."]
    return figure


@region("audit", DESIGN)
def audit(context: Context) -> html.Dl:
    measures = chosen(context).audit[1]
    what_if = {"What if: te": f"{measures['te']:.3f}"} if context.view.what_if else {}
    return widgets.facts(
        what_if
        | {
            "te on a fresh signal": f"{measures['fresh_te']:.3f}",
            "Its floor, input shifted": f"{measures['te_floor']:.3f}",
        }
    )


@panel(
    "wirings",
    DESIGN,
    "Wiring matrices",
    "Top and bottom are the highest and lowest in te of all circuits tried; "
    "the random one is from the first generation.",
    span=6,
    height=19,
)
def wirings(context: Context) -> Figure:
    return matrices(
        context.palette,
        {name: specimen.weights for name, specimen in cast(context).items()},
        scale="Weight",
        columns=context.columns_for("wirings"),
    )


@panel(
    "information",
    DESIGN,
    "Information flow",
    "Transfer entropy from each input pixel to each readout, in bits.",
    span=6,
    height=19,
)
def information(context: Context) -> Figure:
    audits = {name: specimen.audit for name, specimen in cast(context).items()}
    grid, most = (
        figures.Grid(len(audits), context.columns_for("information"), (0.14, 0.3)),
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
    DESIGN,
    "Link strengths",
    "Excitatory and inhibitory links within each layer, and forward and backward between layers.",
    span=6,
    height=19,
)
def strengths(context: Context) -> Figure:
    from engine.reservoir.wiring import strengths

    specimens, palette = cast(context), context.palette
    grid = figures.Grid(len(specimens), context.columns_for("strengths"), (0.14, 0.3))
    for name, specimen in specimens.items():
        groups, traces = strengths(specimen.weights, context.model.settings.side), []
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
    DESIGN,
    "Measures",
    "Evolution can exploit one fixed signal, so te is also measured on a fresh one, and with the "
    "input shifted.",
    span=6,
)
def graph_measures(context: Context) -> Any:
    from engine.reservoir import wiring

    lines = []
    for name, specimen in cast(context).items():
        weights = specimen.weights
        graph = [
            wiring.cost(weights, context.model.settings.side),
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


@panel(
    "consensus",
    ["run", "version"],
    "Consensus wiring",
    "The mean sign of each link. Strong colour means that the circuits agree.",
    span=6,
    height=24,
)
def consensus(context: Context) -> Figure:
    from engine.reservoir.wiring import consensus

    state = context.stored().state
    groups = {
        f"The {len(state[name]['te'])} {name} in te": consensus(state[name]["genome"])
        for name in ("highest", "lowest")
    }
    return matrices(context.palette, groups, 1, "Mean sign")


@panel(
    "space",
    DESIGN,
    "In space",
    "The chosen circuit on its grid. Long, strong links make up the wiring cost.",
    span=3,
    height=24,
)
def space(context: Context) -> Answer:
    from engine.reservoir.wiring import positions

    weights, palette, places = (
        chosen(context).weights,
        context.palette,
        positions(context.model.settings.side),
    )
    receivers, senders = np.nonzero(weights * ~np.eye(len(weights), dtype=bool))
    order = np.argsort(-np.abs(weights[receivers, senders]))[:MOST_LINKS_IN_SPACE]
    traces = []
    for rank, third in enumerate(np.array_split(order, 3)):
        for sign, colour in ((1, palette.excitatory), (-1, palette.inhibitory)):
            links = third[sign * weights[receivers[third], senders[third]] > 0]
            ends = np.stack([places[senders[links]], places[receivers[links]]], axis=1)
            strokes = {key: figures.broken(ends[:, :, axis]) for axis, key in enumerate("xyz")}
            traces.append(
                {
                    "type": "scatter3d",
                    "mode": "lines",
                    "line": {"color": colour, "width": 5 - 1.8 * rank},
                    "opacity": 0.9 - 0.28 * rank,
                    "hoverinfo": "skip",
                    "showlegend": False,
                }
                | strokes
            )
    for index, (name, colour) in enumerate(
        zip(LAYERS, (palette.series[1], palette.series[2], palette.soft), strict=True)
    ):
        low, high = -0.3, places.max() + 0.3
        sheet = {"x": [index] * 4, "y": [low, high, high, low], "z": [low, low, high, high]}
        traces.append(
            {
                "type": "mesh3d",
                "i": [0, 0],
                "j": [1, 2],
                "k": [2, 3],
                "color": colour,
                "opacity": 0.14,
                "hoverinfo": "skip",
            }
            | sheet
        )
        members = dict(zip("xyz", places[places[:, 0] == index].T.tolist(), strict=True))
        traces.append(
            {
                "type": "scatter3d",
                "mode": "markers",
                "marker": {"size": 6, "color": colour},
                "name": f"{name} units",
                "hoverinfo": "name",
            }
            | members
        )
    scene = {
        f"{key}axis": {"visible": False, "range": [-0.4, end + 0.4]}
        for key, end in zip("xyz", places.max(axis=0).tolist(), strict=True)
    } | {
        "aspectmode": "manual",
        "aspectratio": {"x": 1.6, "y": 1, "z": 1},
        "camera": {"eye": {"x": -1.3, "y": -2.0, "z": 0.7}, "center": {"x": 0, "y": 0, "z": -0.08}},
    }
    note = (
        f"The strongest {len(order)} of {len(senders):,} links between units."
        if len(order) < len(senders)
        else ""
    )
    return Answer(
        figures.figure(
            palette,
            traces,
            scene=scene,
            showlegend=True,
            legend={"yanchor": "top"},
            margin=dict.fromkeys("lrtb", 0),
        ),
        note=note,
    )
