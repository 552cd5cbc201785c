"""The chosen network: its circuit, its errors, its matrices and its truth table."""

from typing import Any

import numpy as np
from dash import html

from paretoscope.components.ageing import diagram
from paretoscope.components.ageing.diagram import Network
from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.model_views import Edited
from paretoscope.components.core.panel import panel, region
from paretoscope.components.core.view import Key
from paretoscope.engine.ageing import exact
from paretoscope.engine.ageing.exact import steady_share
from paretoscope.engine.ageing.lifetime import history
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.network import matrices as weight_matrices
from paretoscope.engine.ageing.settings import ACCEPTABLE_ERROR
from paretoscope.engine.table import take
from paretoscope.engine.words import counted

CRITICAL = Key[keys.Number]("critical", ACCEPTABLE_ERROR)
PATTERNS = [f"{pattern:03b}" for pattern in range(8)]
CURVE_STEPS = 120


@panel("circuit", "Circuit", "Red links excite, blue ones inhibit.")
def circuit(context: Context) -> Figure:
    network, palette = Network.chosen(context), context.palette
    cuts = network.cuts(context)
    traces = [
        *diagram.signed_links(network, palette, cuts),
        diagram.links(network, np.isin(network.cells, cuts), palette.soft, 1.5, "dot"),
        *diagram.units(network, palette),
    ]
    return figures.figure(
        palette, traces, xaxis=diagram.X_AXIS, yaxis=diagram.Y_AXIS, margin=dict.fromkeys("lrtb", 4)
    )


def with_cuts(context: Context) -> Edited | None:
    """The chosen design without the links that the user has cut, scored exactly; None if there are none."""
    network = Network.chosen(context)
    cuts = network.cuts(context)
    if not cuts:
        return None
    genes = {
        "wiring": network.without(cuts)[None],
        "units": network.units[None],
        "regeneration": np.array([network.regeneration]),
    }
    return Edited(
        context.model_as(AgeingModel).front(context.model_as(AgeingModel).rescore(genes)),
        f"{counted(len(cuts), 'link')} cut",
    )


@region("errors")
def errors(context: Context) -> html.Dl:
    model, design = context.model_as(AgeingModel), take(context.front.table, [context.row])
    sampled = design if "feasibility" in design else model.score(design, np.random.default_rng(0))
    sampled_error = sampled.get("sampled_error", sampled["error"])[0]
    missing = steady_share(model.settings.damage, design["regeneration"][0])
    facts = {
        "Sampled, exact ε": f"{sampled_error:.4f}, {model.rescore(design)['error'][0]:.4f}",
        "Feasibility": f"{sampled['feasibility'][0]:.0%}",
        "Lost in old age": f"{missing:.1%}",
    }
    if cut := with_cuts(context):
        facts[f"Exact ε with {cut.words}"] = f"{cut.design.table['error'][0]:.4f}"
    return widgets.facts(facts)


@panel(
    "lifetime",
    "Error over a lifetime",
    "Expected, as links are lost and regrow.",
)
def lifetime(context: Context) -> Figure:
    network, settings, palette = (
        Network.as_cut(context),
        context.model_as(AgeingModel).settings,
        context.palette,
    )
    steps = np.unique(np.geomspace(1, settings.lifespan, CURVE_STEPS).round()) - 1
    curve = exact.curves(network.wiring[None], settings.truth_bits)[0]
    expected = exact.error_at(curve, exact.missing_share(settings.damage, network.regeneration, steps))
    trace = figures.line(
        steps,
        expected,
        palette.accent,
        2.5,
        fill="tozeroy",
        fillcolor=figures.translucent(palette.accent, 0.1),
        hovertemplate="Step %{x}: %{y:.4f}<extra></extra>",
    )
    critical = critical_error(context)
    up = {"range": [0, 1.25 * max(critical, expected.max())], "nticks": 4, "fixedrange": True}
    return figures.figure(
        palette,
        [trace],
        xaxis=figures.axis("Age in steps", showgrid=False, fixedrange=True),
        yaxis=up,
        shapes=[figures.rule(palette, y=critical, words="acceptable")],
    )


def critical_error(context: Context) -> float:
    return context.view[CRITICAL]


@panel(
    "matrices",
    "Wiring matrices",
    "Senders down, receivers across; live units only.",
    span=4,
    height=15,
)
def matrices(context: Context) -> Figure:
    network, grid = Network.chosen(context), figures.Grid(3)
    wiring = network.without(network.cuts(context))
    side = max(3, *network.units) + 0.5  # so that all cells have one size
    for title, matrix in zip(
        ("Inputs → first layer", "First → second layer", "Second layer → output"),
        weight_matrices(wiring, network.units),
        strict=True,
    ):
        cells = {
            "type": "heatmap",
            "z": matrix.tolist(),
            "x0": 1,
            "y0": 1,
            "xgap": 2,
            "ygap": 2,
            "zmin": -1,
            "zmax": 1,
            "colorscale": context.palette.signed_scale,
            "showscale": False,
            "hovertemplate": "%{y} → %{x}: %{z}<extra></extra>",
        }
        ticks = {
            "showgrid": False,
            "showline": False,
            "fixedrange": True,
            "constrain": "domain",
            "tickangle": 0,
        }
        across, down = ({"tickvals": list(range(1, size + 1))} for size in matrix.shape[::-1])
        grid.add(
            title,
            [cells],
            ticks | across | {"range": [0.5, side]},
            ticks | down | {"range": [side, 0.5], "scaleanchor": "x"},
        )
    for heading in grid.layout["annotations"]:
        heading.update(x=0, xanchor="left")
    return grid.figure(context.palette)


@region(
    "truth-table",
    "Truth table",
    "What the task asks, what the network answers at birth, and how often it errs in its life.",
)
def truth_table(context: Context) -> Any:
    network, settings = Network.as_cut(context), context.model_as(AgeingModel).settings
    lifetimes = max(1, min(200, 20_000 // settings.lifespan))
    outputs = history(
        network.wiring, network.regeneration, settings.replace(lifetimes=lifetimes), np.random.default_rng(0)
    )["outputs"]
    lines = []
    for pattern, (name, wanted) in enumerate(zip(PATTERNS, map(int, settings.truth_table), strict=True)):
        answer = html.Td(int(outputs[0, pattern]), className="wrong" * int(outputs[0, pattern] != wanted))
        lines.append(
            html.Tr(
                [
                    html.Td(" ".join(name)),
                    html.Td(wanted),
                    answer,
                    html.Td(f"{np.mean(outputs[:, pattern] != wanted):.0%}"),
                ]
            )
        )
    return widgets.table(["i₁ i₂ i₃", "Task", "At birth", "Wrong, sampled"], lines)
