"""The circuits that the views compare: the chosen one, a random one, the top and the bottom."""

import numpy as np

from paretoscope.components.core import keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.engine.reservoir.analysis import CircuitAnalysis
from paretoscope.engine.reservoir.model import ReservoirModel


@cached(12)
def _specimen(model: ReservoirModel, genome: bytes) -> "CircuitAnalysis":
    return CircuitAnalysis(
        model.evaluator, np.frombuffer(genome, np.float32).reshape(model.settings.units, -1)
    )


def chosen(context: Context) -> "CircuitAnalysis":
    genomes = context.on_show.front.table["genome"]
    row = context.view[keys.ROW]
    # During a what-if drag the marked circuit follows at once, while the front is still being scored.
    if row is None or row >= len(genomes) or not context.what_if:
        row = context.row
    return _specimen(context.model_as(ReservoirModel), genomes[row].astype("f4").tobytes())


def compared_circuits(context: Context) -> "dict[str, CircuitAnalysis]":
    """On the Papers page no circuit is chosen."""
    state = context.on_show.state
    others = {
        name: _specimen(context.model_as(ReservoirModel), state[table]["genome"][0].astype("f4").tobytes())
        for name, table in (("Top", "highest"), ("Random", "random"), ("Bottom", "lowest"))
    }
    return others if context.view[keys.PAGE] == "papers" else {"Chosen": chosen(context)} | others
