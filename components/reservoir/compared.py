"""The circuits that the views compare: the chosen one, a random one, the top and the bottom."""

from typing import TYPE_CHECKING, Any

import numpy as np

from paretoscope.components.core.context import Context, cached

if TYPE_CHECKING:
    from paretoscope.engine.reservoir.analysis import CircuitAnalysis


@cached(12)
def _specimen(model: Any, genome: bytes) -> "CircuitAnalysis":
    from paretoscope.engine.reservoir.analysis import CircuitAnalysis

    return CircuitAnalysis(
        model.evaluator, np.frombuffer(genome, np.float32).reshape(model.settings.units, -1)
    )


def chosen(context: Context) -> "CircuitAnalysis":
    genomes = context.on_show.front.table["genome"]
    row = context.view.option("row", -1)
    # During a what-if drag the marked circuit follows at once, while the front is still being scored.
    if not (context.view.what_if and 0 <= row < len(genomes)):
        row = context.row
    return _specimen(context.model, genomes[row].astype("f4").tobytes())


def compared_circuits(context: Context) -> "dict[str, CircuitAnalysis]":
    """On the Papers page no circuit is chosen."""
    state = context.on_show.state
    others = {
        name: _specimen(context.model, state[table]["genome"][0].astype("f4").tobytes())
        for name, table in (("Top", "highest"), ("Random", "random"), ("Bottom", "lowest"))
    }
    return others if context.view.page == "papers" else {"Chosen": chosen(context)} | others
