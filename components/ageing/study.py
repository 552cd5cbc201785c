"""An ageing study: pressure, maps over δ and τ, and fronts side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from paretoscope.components.ageing.landscape import RHO, map_traces, optima_trace
from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.model_views import Part
from paretoscope.components.core.panel import Panel, panel
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import Axis, thinned
from paretoscope.components.studies.results import (
    mean_and_deviation,
    member_key,
    naming_damage,
    outcomes_of,
)
from paretoscope.engine.ageing.analysis import LAMBDA_1
from paretoscope.engine.ageing.settings import FIGURE_5_WEIGHTS
from paretoscope.engine.errors import UserError
from paretoscope.engine.studies.outcome import Outcome
from paretoscope.engine.table import spread_rows

TASK = Key[str | None]("task", None)
LIFESPAN = Key[int | None]("lifespan", None)
LINKS = Axis("connections", "Connections C", False, [0, 100])
MOST_SIDE_BY_SIDE, MOST_DOTS = 9, 700
TICKS = [float(f"{digit}e{power}") for power in range(-4, 6) for digit in (1, 3)]


def _axes(context: Context) -> dict[str, list[Any]]:
    return context.study.manifest().axes


def _of_task(context: Context) -> list[Outcome]:
    tasks = _axes(context)["task"]
    task = context.view.choice(TASK, tasks)
    if outcomes := [outcome for outcome in outcomes_of(context) if outcome.condition["task"] == task]:
        return outcomes
    raise UserError("No condition of this task has finished yet.")


@dataclass(frozen=True)
class _PressurePlot:
    title: str
    place: Callable[[dict[str, Any]], float]  # of a condition, along the axis
    fixed: str  # the setting that has one value along each line
    symbol: str
    in_legend: bool = True


PRESSURE_PLOTS = (
    _PressurePlot("Lifespan τ", lambda at: at["lifespan"], "damage", "δ"),
    _PressurePlot("Damage rate δ", lambda at: at["damage"], "lifespan", "τ"),
    _PressurePlot("δ · τ", lambda at: at["damage"] * at["lifespan"], "lifespan", "τ", in_legend=False),
)


@panel(
    "pressure",
    "Evolutionary pressure Ψ",
    "Dominated designs for each non-dominated one. "
    "For single replicates, a line is their mean and a band their range.",
    span=6,
    height=34,
)
@naming_damage
def pressure(context: Context) -> Figure:
    outcomes = [outcome for outcome in _of_task(context) if outcome.spread("psi")]
    rows = {"Ψ, single replicates": False}
    if any(outcome.is_merged for outcome in outcomes):
        rows = {"Ψ, replicates merged": True} | rows
    grid = figures.Grid(len(rows) * len(PRESSURE_PLOTS), len(PRESSURE_PLOTS), gaps=(0.08, 0.1))
    for row, (title, merged) in enumerate(rows.items()):
        for column, plot in enumerate(PRESSURE_PLOTS):
            traces = _pressure_lines(context, outcomes, plot, merged)
            if row > 0 or not plot.in_legend:
                traces = [trace | {"showlegend": False} for trace in traces]
            across = figures.axis(plot.title, type="log", tickvals=TICKS)
            up = figures.axis(title, type="log", tickvals=TICKS)
            if row < len(rows) - 1:
                across |= _shared_with("x", grid.count + len(PRESSURE_PLOTS))
            if column > 0:
                up |= _shared_with("y", grid.count - column)
            grid.add("", traces, across, up)
    return grid.figure(context.palette, showlegend=True)


def _shared_with(axis: str, subplot: int) -> dict[str, Any]:
    """For an axis that takes its range from another subplot's, and leaves the labels to that one."""
    name = f"{axis}{subplot + 1}" if subplot else axis
    return {"matches": name, "title": {"text": ""}, "showticklabels": False}


def _pressure_lines(
    context: Context, outcomes: list[Outcome], plot: _PressurePlot, merged: bool
) -> list[Trace]:
    """A line for each value of the fixed setting. Only the mean of single replicates gets their band."""
    palette = context.palette
    values = sorted({outcome.condition[plot.fixed] for outcome in outcomes})
    traces = []
    for index, value in enumerate(values):
        group = [outcome for outcome in outcomes if outcome.condition[plot.fixed] == value]
        group.sort(key=lambda outcome: plot.place(outcome.condition))
        x = np.array([plot.place(outcome.condition) for outcome in group])
        if plot.fixed == "damage":
            colour = palette.shade(index / max(len(values) - 1, 1))
        else:
            colour = palette.series[index % len(palette.series)]
        name = f"{plot.symbol} {value:g}"
        if merged:
            y = [outcome.summary.get("psi") for outcome in group]
        else:
            y = [outcome.mean("psi") for outcome in group]
            low = np.array([min(outcome.spread("psi")) for outcome in group])
            high = np.array([max(outcome.spread("psi")) for outcome in group])
            traces.append(figures.band(x, low, high, colour, legendgroup=name))
        traces.append(
            figures.line(
                x,
                y,
                colour,
                mode="lines+markers",
                name=name,
                legendgroup=name,
                customdata=[
                    figures.on_click(go=keys.RUN.to(member_key(context, outcome))) for outcome in group
                ],
                hovertemplate="%{x}: Ψ %{y:.2f}",
            )
        )
    return traces


def _condition_map(context: Context, name: str) -> Figure:
    outcomes, axes = (
        {
            (outcome.condition["damage"], outcome.condition["lifespan"]): outcome
            for outcome in _of_task(context)
        },
        _axes(context),
    )
    damages, lifespans = sorted(axes["damage"]), sorted(axes["lifespan"])
    cells = [[outcomes.get((damage, lifespan)) for damage in damages] for lifespan in lifespans]

    def words(outcome: Outcome) -> str:
        lines = []
        if outcome.is_merged:
            lines.append(f"Replicates merged: {widgets.shown(outcome.summary.get(name))}")
        if len(outcome.singles) > 1:
            lines.append(f"Single replicates: {mean_and_deviation(outcome, name)}")
        return "<br>".join([*lines, "Click to open"])

    trace = {
        "type": "heatmap",
        "x": [f"{value:g}" for value in damages],
        "y": list(map(str, lifespans)),
        "xgap": 3,
        "ygap": 3,
        "z": [[cell and cell.summary.get(name) for cell in row] for row in cells],
        "customdata": [
            [cell and figures.on_click(go=keys.RUN.to(member_key(context, cell))) for cell in row]
            for row in cells
        ],
        "text": [[cell and words(cell) for cell in row] for row in cells],
        "texttemplate": "%{z:.2f}",
        "hovertemplate": "%{text}<extra></extra>",
        "hoverongaps": False,
        "colorscale": context.palette.scale,
        "showscale": False,
    }
    ticks = {"type": "category", "showgrid": False, "showline": False, "fixedrange": True}
    return figures.figure(
        context.palette,
        [trace],
        xaxis=figures.axis("Damage rate δ", **ticks),
        yaxis=figures.axis("Lifespan τ", **ticks),
    )


MAPS = tuple(
    Panel(
        f"{name}-map",
        naming_damage(partial(_condition_map, name=name)),
        title,
        f"{hint} Click a cell to open its run.",
        span=3,
        height=14,
    )
    for name, title, hint in (
        ("hypervolume", "Hypervolume", "How good the merged front is, in exact errors."),
        ("ruggedness", "Ruggedness", "The largest jump in error along Figure 5's optima."),
    )
)


def side_by_side(runs: dict[str, Context]) -> Figure:
    """A column for each run: its front, its map, and its optima against λ1."""
    palette = next(iter(runs.values())).palette
    grid, weights = figures.Grid(3 * len(runs), len(runs), (0.16, 0.3)), list(FIGURE_5_WEIGHTS.values())

    def add(title: str, traces: list[dict[str, Any]], across: dict[str, Any], up: dict[str, Any]) -> None:
        inner = {"title": {"text": ""}, "showticklabels": False} if grid.count % len(runs) else {}
        unnamed = {} if grid.count % len(runs) == len(runs) // 2 else {"title": {"text": ""}}
        grid.add(
            title,
            [trace | {"customdata": None} for trace in traces],
            across | {"nticks": 4} | unnamed,
            up | inner,
        )

    errors = figures.axis("Error ε", range=[-0.02, 0.55])
    for title, run in runs.items():
        table, rows = run.front.table, thinned(run.front.optimal, MOST_DOTS)
        colours = {
            "size": 3.5,
            "color": table["connections"][rows],
            "cmin": 0,
            "cmax": 100,
            "colorscale": palette.scale,
        }
        scale = {
            "showscale": grid.count == 0,
            "colorbar": figures.colour_bar("Connections C", len=0.3, y=1, yanchor="top"),
        }
        add(
            f"<b>{title}</b>",
            [
                figures.dots(
                    table["regeneration"][rows], table["error"][rows], colours | scale, hoverinfo="skip"
                )
            ],
            RHO.layout(),
            errors,
        )
    for run in runs.values():
        add("", map_traces(run, LINKS, scale=False), RHO.layout(showgrid=False), LINKS.layout(showgrid=False))
    for run in runs.values():
        add(
            "",
            [optima_trace(run.front, weights, LAMBDA_1[2::4], palette.series[0])],
            figures.axis("λ₁"),
            errors,
        )
    return grid.figure(palette)


def _lifespan_menu(context: Context) -> list[Any]:
    return [
        widgets.choices("Lifespan", LIFESPAN, {value: f"τ {value:,}" for value in _axes(context)["lifespan"]})
    ]


@panel(
    "across-damage",
    "Across damage rates",
    "Top: the front. Middle: where acceptable designs lie. Bottom: the best design's error against λ₁.",
    controls=_lifespan_menu,
    span=6,
    height=36,
)
@naming_damage
def across_damage(context: Context) -> Figure:
    lifespans = _axes(context)["lifespan"]
    lifespan = context.view.choice(LIFESPAN, lifespans)
    outcomes = [outcome for outcome in _of_task(context) if outcome.condition["lifespan"] == lifespan]
    if not outcomes:
        raise UserError("No condition with this lifespan has finished yet.")
    outcomes.sort(key=lambda outcome: outcome.condition["damage"])
    shown = [outcomes[index] for index in spread_rows(len(outcomes), MOST_SIDE_BY_SIDE)]
    return side_by_side(
        {
            f"δ {outcome.condition['damage']:g}": context.at(keys.RUN.to(member_key(context, outcome)))
            for outcome in shown
        }
    )


def cards(context: Context) -> list[Any]:
    manifest = context.study.manifest()
    tasks = (
        widgets.row(
            widgets.choices("Task", TASK, {task: task for task in manifest.axes["task"]}), css_class="whole"
        )
        if len(manifest.axes["task"]) > 1
        else None
    )
    panels = [*([] if manifest.settings["method"] == "exact" else [pressure]), *MAPS, across_damage]
    return [tasks, *(panel.card(context) for panel in panels)]


PARTS: tuple[Part, ...] = (TASK, LIFESPAN, pressure, *MAPS, across_damage)
