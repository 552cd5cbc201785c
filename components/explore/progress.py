"""Progress: a run's statistics by generation, with its steering marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import Answer, grid_columns, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.steering import change_in_words
from paretoscope.engine.errors import UserError
from paretoscope.engine.model import Model
from paretoscope.engine.pareto.front import Measure
from paretoscope.engine.table import Table, length, spread_rows, take

MOST_STEPS = 400
MOST_LABELS = 8
LABEL_HEIGHT = 18  # pixels
HYPERVOLUME = Measure("hypervolume", "Hypervolume")


@dataclass(frozen=True)
class Curve:
    measure: Measure
    generations: np.ndarray
    values: np.ndarray
    band: tuple[np.ndarray, np.ndarray] | None  # the least and the greatest values, if both are kept


@dataclass(frozen=True)
class History:
    curves: list[Curve]
    steering: list[tuple[int, str]]  # each change's generation, and the change in words
    replayed: int | None  # the generation on show, in a replay


def curves_of(progress: Table, measures: Sequence[Measure]) -> list[Curve]:
    steps = take(progress, spread_rows(length(progress), MOST_STEPS))
    curves = []
    for measure in measures:
        name = measure.name
        band = (steps[f"{name}_min"], steps[f"{name}_max"]) if _has_band(steps, name) else None
        curves.append(Curve(measure, steps["generation"], steps[name], band))
    return curves


def statistic_names(progress: Table) -> list[str]:
    """The columns that get a small plot each."""
    banded = [name for name in progress if _has_band(progress, name)]
    band_edges = {f"{name}_{edge}" for name in banded for edge in ("min", "max")}
    return [name for name in progress if name not in {"generation", HYPERVOLUME.name, *band_edges}]


def _has_band(progress: Table, name: str) -> bool:
    return f"{name}_min" in progress and f"{name}_max" in progress


def hypervolume_history(context: Context) -> History:
    _, progress = _checkpoint(context)
    if HYPERVOLUME.name not in progress:
        raise UserError("This model records no hypervolume.")
    return _history(context, curves_of(progress, [HYPERVOLUME]))


def measures_history(context: Context) -> History:
    model, progress = _checkpoint(context)
    known = {measure.name: measure for measure in (*model.objectives, *model.measures)}
    shown = [known.get(name, Measure(name)) for name in statistic_names(progress)]
    if not shown:
        raise UserError("This model records no statistics.")
    return _history(context, curves_of(progress, shown))


def _checkpoint(context: Context) -> tuple[Model[Any], Table]:
    """The run's model and its progress table, which are the same whichever scores are on show."""
    source = context.checkpoint
    if source.model is None:
        raise UserError("This is an imported front, not a run.")
    return source.model, source.state["progress"]


def _history(context: Context, curves: list[Curve]) -> History:
    settings = context.run.settings()
    steering = [(change.generation, change_in_words(settings, change)) for change in settings.changes]
    return History(curves, steering, replayed=context.frame)


def box_in_words(objectives: Sequence[Measure]) -> str:
    sides = []
    for measure in objectives:
        if measure.span:
            low, high = map(widgets.shown, sorted(measure.span))
            sides.append(f"{measure.symbol or measure.name} {low} to {high}")
    return f"The box: {', '.join(sides)}." if sides else ""


def draw_hypervolume(history: History, palette: Palette) -> Figure:
    (curve,) = history.curves
    return figures.figure(
        palette,
        _traces(curve, palette),
        xaxis=figures.axis("Generation"),
        yaxis=figures.axis(figures.label(curve.measure)),
        shapes=_rules(history, palette),
        annotations=_steering_labels(history, curve.generations[-1], palette),
    )


def _steering_labels(history: History, last_generation: int, palette: Palette) -> list[dict[str, Any]]:
    """The latest changes, each at a height of its own, on the side that has room."""
    return [
        {
            "text": figures.text(words),
            "x": generation,
            "xanchor": "left" if generation < last_generation / 2 else "right",
            "y": 0,
            "yref": "y domain",
            "yanchor": "bottom",
            "yshift": LABEL_HEIGHT * row,
            "font": {"color": palette.soft},
            "bgcolor": figures.translucent(palette.paper, 0.8),
        }
        for row, (generation, words) in enumerate(history.steering[-MOST_LABELS:])
    ]


def draw_measures(history: History, palette: Palette, columns: int | None = None) -> Figure:
    grid = figures.Grid(len(history.curves), columns, gaps=(0.2, 0.38))
    rules = _rules(history, palette)
    for curve in history.curves:
        grid.add(figures.label(curve.measure), _traces(curve, palette), figures.axis("Generation"), {}, rules)
    return grid.figure(palette)


def _traces(curve: Curve, palette: Palette) -> list[Trace]:
    colour = palette.series[0]
    hover = "Generation %{x:,}: %{y:.4~g}<extra></extra>"
    line = figures.line(curve.generations, curve.values, colour, hovertemplate=hover)
    if curve.band is None:
        return [line]
    least, greatest = curve.band
    return [figures.band(curve.generations, least, greatest, colour), line]


def _rules(history: History, palette: Palette) -> list[dict[str, Any]]:
    """A line at each steering change, and at the generation being replayed."""
    rules = [figures.rule(palette, x=generation) for generation, _ in history.steering]
    if history.replayed is not None:
        stroke = {"color": palette.accent, "width": 2}
        rules.append(figures.rule(palette, x=history.replayed) | {"line": stroke})
    return rules


def _records_hypervolume(context: Context) -> bool:
    return bool(context.model_class) and HYPERVOLUME.name in _checkpoint(context)[1]


def _records_statistics(context: Context) -> bool:
    return bool(context.model_class) and bool(statistic_names(_checkpoint(context)[1]))


@panel(
    "hypervolume",
    "Hypervolume",
    "The share of a box that the front dominates, by the search's own scores. "
    "With replicates: their mean and range.",
    span=4,
    height=17,
    applies=_records_hypervolume,
)
def hypervolume(context: Context) -> Answer:
    figure = draw_hypervolume(hypervolume_history(context), context.palette)
    model, _ = _checkpoint(context)
    return Answer(figure, note=box_in_words(model.objectives))


@panel(
    "measures",
    "Measures by generation",
    "The mean over the population; a band, where there is one, runs from the least to the greatest.",
    span=6,
    height=16,
    applies=_records_statistics,
)
def measures(context: Context) -> Figure:
    return draw_measures(measures_history(context), context.palette, grid_columns(context))


PARTS = (hypervolume, measures)
