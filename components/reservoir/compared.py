"""The circuits that the views compare: the chosen one, the top, a random one and the bottom."""

import numpy as np

from paretoscope.components.core import keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.engine.reservoir.analysis import CircuitAnalysis
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.reservoir.settings import ReservoirSettings

Circuits = dict[str, CircuitAnalysis]  # by the name that a figure gives each
REFERENCE_TABLES = {"Top": "highest", "Random": "random", "Bottom": "lowest"}  # each is its table's first row


def settings_of(context: Context) -> ReservoirSettings:
    """Under any what-if values."""
    return context.model_as(ReservoirModel).settings


def chosen_circuit(context: Context) -> CircuitAnalysis:
    return _analysis(context, _chosen_genome(context))


def _chosen_genome(context: Context) -> np.ndarray:
    """During a what-if drag the marked circuit follows at once, while the front is still being scored."""
    genomes = context.on_show.front.table["genome"]
    row = context.view[keys.ROW]
    if context.what_if and row is not None and row < len(genomes):
        return genomes[row]
    return context.design["genome"]


def reference_circuit(context: Context, name: str) -> CircuitAnalysis:
    table = context.on_show.state[REFERENCE_TABLES[name]]
    return _analysis(context, table["genome"][0])


def compared_circuits(context: Context) -> Circuits:
    """On the Papers page no circuit is chosen."""
    references = {name: reference_circuit(context, name) for name in REFERENCE_TABLES}
    if context.view[keys.PAGE] == "papers":
        return references
    return {"Chosen": chosen_circuit(context)} | references


def _analysis(context: Context, genome: np.ndarray) -> CircuitAnalysis:
    return _cached_analysis(context.model_as(ReservoirModel), genome.astype(np.float32).tobytes())


@cached(12)
def _cached_analysis(model: ReservoirModel, genome: bytes) -> CircuitAnalysis:
    """The genome comes as bytes, since an array cannot be a cache's key."""
    units = model.settings.units
    return CircuitAnalysis(model.evaluator, np.frombuffer(genome, np.float32).reshape(units, units))
