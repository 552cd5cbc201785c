"""A reservoir study: each objective set's progress and consensus wiring."""

from typing import Any

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import panel
from paretoscope.components.reservoir.wiring import matrices
from paretoscope.components.studies.results import naming_damage, outcomes_of
from paretoscope.engine.reservoir.model import MEASURES
from paretoscope.engine.reservoir.wiring import consensus as consensus_of
from paretoscope.engine.studies.outcome import Outcome

MOST_SEEDS = 20


def _name(outcome: Outcome) -> str:
    return outcome.condition["objectives"].replace(",", " + ")


@panel(
    "conditions",
    "Progress under each set of objectives",
    "The mean over the population. With several seeds, a band spans them. Spikes may leave the plot.",
    span=6,
    height=20,
)
@naming_damage
def progress(context: Context) -> Figure:
    study, palette, grid = context.study, context.palette, figures.Grid(len(MEASURES), gaps=(0.18, 0))
    tables = {
        _name(outcome): [study.run(member).progress() for member in outcome.members[:MOST_SEEDS]]
        for outcome in outcomes_of(context)
    }
    for measure in MEASURES:
        traces, means = [], []
        for (name, seeds), colour in zip(tables.items(), palette.series, strict=False):
            generations = min((table["generation"] for table in seeds), key=len)
            values = np.array(
                [np.interp(generations, table["generation"], table[measure.name]) for table in seeds]
            )
            traces += [
                figures.band(generations, values.min(axis=0), values.max(axis=0), colour),
                figures.line(generations, values.mean(axis=0), colour, name=name, showlegend=grid.count == 0),
            ]
            means.extend(values.mean(axis=0))
        # A nearly empty W has a tiny radius, and scaling it up makes cost spike.
        ceiling = min(1.05 * max(means), 2 * np.quantile(means, 0.85))
        grid.add(measure.label, traces, figures.axis("Generation"), {"range": [0, ceiling]})
    return grid.figure(palette, showlegend=True)


@panel(
    "conditions-consensus",
    "Consensus wiring under each set",
    "The mean sign of each link over the 100 highest in te, for the first seed.",
    span=6,
    height=36,
)
@naming_damage
def consensus(context: Context) -> Figure:
    study = context.study
    groups = {
        _name(outcome): consensus_of(study.run(outcome.members[0]).state()["highest"]["genome"])
        for outcome in outcomes_of(context)
    }
    return matrices(context.palette, groups, 1, "Mean sign", columns=min(4, len(groups)))


def cards(context: Context) -> list[Any]:
    return [progress.card(context), consensus.card(context)]
