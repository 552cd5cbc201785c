"""The paper's Figure 4: evolutionary pressure Ψ against τ, δ and their product."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures, keys
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.theme import Palette
from paretoscope.components.studies.results import run_key
from paretoscope.engine.studies.outcome import Outcome

SYMBOLS = {"damage": "δ", "lifespan": "τ"}
TICKS = [float(f"{digit}e{power}") for power in range(-4, 6) for digit in (1, 3)]


@dataclass(frozen=True)
class Plot:
    title: str
    factors: tuple[str, ...]  # the settings whose product is along the axis
    fixed: str  # the setting that has one value along each line
    in_legend: bool = True

    def place(self, outcome: Outcome) -> float:
        return math.prod(outcome.condition[name] for name in self.factors)


PLOTS = (
    Plot("Lifespan τ", ("lifespan",), fixed="damage"),
    Plot("Damage rate δ", ("damage",), fixed="lifespan"),
    Plot("δ · τ", ("damage", "lifespan"), fixed="lifespan", in_legend=False),
)


@dataclass(frozen=True)
class Line:
    """Ψ for the conditions that share a value of the fixed setting, from left to right."""

    name: str
    places: np.ndarray
    runs: list[str]  # their keys
    merged: list[float | None]
    mean: list[float | None]  # this and the range are of the single replicates
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class Pressure:
    lines: dict[Plot, list[Line]]
    has_merged: bool  # with one replicate there is nothing to merge
    has_no_damage: bool  # in some condition


def pressure_of(outcomes: list[Outcome], study: str) -> Pressure:
    measured = [outcome for outcome in outcomes if outcome.spread("psi")]
    return Pressure(
        lines={plot: _lines(measured, plot, study) for plot in PLOTS},
        has_merged=any(outcome.is_merged for outcome in measured),
        has_no_damage=any(outcome.condition["damage"] == 0 for outcome in measured),
    )


def _lines(outcomes: list[Outcome], plot: Plot, study: str) -> list[Line]:
    lines = []
    for value in sorted({outcome.condition[plot.fixed] for outcome in outcomes}):
        on_axis = (outcome for outcome in outcomes if plot.place(outcome) > 0)  # which is logarithmic
        group = [outcome for outcome in on_axis if outcome.condition[plot.fixed] == value]
        group.sort(key=plot.place)
        line = Line(
            name=f"{SYMBOLS[plot.fixed]} {value:g}",
            places=np.array([plot.place(outcome) for outcome in group]),
            runs=[run_key(study, outcome) for outcome in group],
            merged=[outcome.summary.get("psi") for outcome in group],
            mean=[outcome.mean("psi") for outcome in group],
            low=np.array([min(outcome.spread("psi")) for outcome in group]),
            high=np.array([max(outcome.spread("psi")) for outcome in group]),
        )
        lines.append(line)
    return lines


def draw_pressure(pressure: Pressure, palette: Palette) -> Figure:
    """A column for each plot. Merged replicates have a row above the single ones."""
    rows = [True, False] if pressure.has_merged else [False]
    grid = figures.Grid(len(rows) * len(PLOTS), len(PLOTS), gaps=(0.08, 0.1))
    for row, merged in enumerate(rows):
        title = "Ψ, replicates merged" if merged else "Ψ, single replicates"
        for column, (plot, lines) in enumerate(pressure.lines.items()):
            traces = []
            for line, colour in zip(lines, _colours(plot, len(lines), palette), strict=True):
                traces += _line_traces(line, colour, merged)
            if row > 0 or not plot.in_legend:
                traces = [trace | {"showlegend": False} for trace in traces]
            across = figures.axis(plot.title, type="log", tickvals=TICKS)
            up = figures.axis(title, type="log", tickvals=TICKS)
            if row < len(rows) - 1:
                across |= _shared_with("x", grid.count + len(PLOTS))
            if column > 0:
                up |= _shared_with("y", grid.count - column)
            grid.add("", traces, across, up)
    if pressure.has_no_damage:
        corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "xanchor": "right", "yanchor": "bottom"}
        grid.layout["annotations"].append({"text": "δ = 0 has no place on the axes of δ and δ · τ", **corner})
    return grid.figure(palette, showlegend=True)


def _colours(plot: Plot, count: int, palette: Palette) -> list[str]:
    """Damage rates run along the scale and lifespans take the series, so that one legend serves both."""
    if plot.fixed == "damage":
        return [palette.shade(index / max(count - 1, 1)) for index in range(count)]
    return [palette.series[index % len(palette.series)] for index in range(count)]


def _line_traces(line: Line, colour: str, merged: bool) -> list[Trace]:
    """Only the mean of the single replicates gets their band."""
    trace = figures.line(
        line.places,
        line.merged if merged else line.mean,
        colour,
        mode="lines+markers",
        name=line.name,
        legendgroup=line.name,
        customdata=[figures.on_click(go=keys.RUN.to(run)) for run in line.runs],
        hovertemplate="%{x}: Ψ %{y:.2f}",
    )
    if merged:
        return [trace]
    return [figures.band(line.places, line.low, line.high, colour, legendgroup=line.name), trace]


def _shared_with(axis: str, subplot: int) -> dict[str, Any]:
    """For an axis that takes its range from another subplot's, and leaves the labels to that one."""
    name = f"{axis}{subplot + 1}" if subplot else axis
    return {"matches": name, "title": {"text": ""}, "showticklabels": False}
