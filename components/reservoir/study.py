"""A reservoir study: each condition's progress and consensus wiring."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import Answer, Draw, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.wiring import consensus_matrices, draw_matrices
from paretoscope.components.studies.results import naming_damage, outcomes_of
from paretoscope.engine.reservoir.model import MEASURES
from paretoscope.engine.studies.outcome import Outcome
from paretoscope.engine.table import Table

MOST_SEEDS = 20
MOST_CONDITIONS = 8  # as many as a palette has colours
MOST_COLUMNS = 4
Conditions = dict[str, Outcome]  # by name


@dataclass(frozen=True)
class Curve:
    """A measure by generation, over the seeds of one condition."""

    generations: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class MeasureProgress:
    label: str
    curves: dict[str, Curve]  # by condition
    ceiling: float  # of the plot


def condition_name(condition: dict[str, Any]) -> str:
    """Its objectives, and any other settings that the study varies."""
    words = [condition["objectives"].replace(",", " + ")]
    words += [f"{name} {value}" for name, value in condition.items() if name != "objectives"]
    name = ", ".join(words)
    return figures.text(name, most=len(name))  # if cut short, two names could be the same


def curve_of(seeds: list[Table], measure: str) -> Curve:
    """At the generations of the seed that has the fewest."""
    generations = min((table["generation"] for table in seeds), key=len)
    values = np.array([np.interp(generations, table["generation"], table[measure]) for table in seeds])
    return Curve(generations, mean=values.mean(axis=0), low=values.min(axis=0), high=values.max(axis=0))


def progress_of(conditions: dict[str, list[Table]]) -> list[MeasureProgress]:
    """From the progress table of each seed of each condition."""
    plots = []
    for measure in MEASURES:
        curves = {name: curve_of(seeds, measure.name) for name, seeds in conditions.items()}
        means = np.concatenate([curve.mean for curve in curves.values()])
        # A nearly empty W has a tiny radius, and scaling it up makes cost spike.
        ceiling = min(1.05 * means.max(), 2 * np.quantile(means, 0.85))
        plots.append(MeasureProgress(measure.label, curves, float(ceiling)))
    return plots


def draw_progress(plots: list[MeasureProgress], palette: Palette) -> Figure:
    grid = figures.Grid(len(plots), gaps=(0.18, 0))
    for plot in plots:
        traces = []
        for index, (name, curve) in enumerate(plot.curves.items()):
            colour = palette.series[index]
            traces += [
                figures.band(curve.generations, curve.low, curve.high, colour),
                figures.line(curve.generations, curve.mean, colour, name=name, showlegend=grid.count == 0),
            ]
        grid.add(plot.label, traces, figures.axis("Generation"), {"range": [0, plot.ceiling]})
    return grid.figure(palette, showlegend=True)


def _of_first_conditions(draw: Callable[[Context, Conditions], Figure]) -> Draw:
    """Draw as many conditions as can be told apart, and say under the figure what is left out."""

    def answer(context: Context) -> Answer:
        outcomes = outcomes_of(context)
        shown = {condition_name(outcome.condition): outcome for outcome in outcomes[:MOST_CONDITIONS]}
        drawn: Answer = naming_damage(lambda _: draw(context, shown))(context)
        if len(shown) == len(outcomes):
            return drawn
        note = f"The first {len(shown)} of {len(outcomes):,} conditions. {drawn.note}"
        return replace(drawn, note=note.strip())

    return answer


@panel(
    "conditions",
    "Progress under each set of objectives",
    "The mean over the population. With several seeds, a band spans them. Spikes may leave the plot.",
    span=6,
    height=20,
)
@_of_first_conditions
def progress(context: Context, conditions: Conditions) -> Figure:
    study = context.study
    tables = {
        name: [study.run(member).progress() for member in outcome.members[:MOST_SEEDS]]
        for name, outcome in conditions.items()
    }
    return draw_progress(progress_of(tables), context.palette)


@panel(
    "conditions-consensus",
    "Consensus wiring under each set",
    "The mean sign of each link over the 100 highest in te, for the first seed.",
    span=6,
    height=36,
)
@_of_first_conditions
def consensus(context: Context, conditions: Conditions) -> Figure:
    groups = {}
    for name, outcome in conditions.items():
        first_seed = context.study.run(outcome.members[0])
        groups[name] = first_seed.state()["highest"]["genome"]
    columns = min(MOST_COLUMNS, len(groups))
    return draw_matrices(consensus_matrices(groups), context.palette, "Mean sign", columns)


def cards(context: Context) -> list[html.Section]:
    return [progress.card(context), consensus.card(context)]
