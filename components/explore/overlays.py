"""Other runs, whose fronts are drawn over the one on show."""

from paretoscope.components.core import keys
from paretoscope.components.core.context import Context
from paretoscope.components.library.lookup import UNREADABLE
from paretoscope.engine.errors import UserError, explain


def overlaid_runs(context: Context) -> dict[str, Context]:
    """By key, without those that are lost."""
    lost = lost_overlays(context)
    return {run: _context_of(run, context) for run in context.view[keys.OVERLAY] if run not in lost}


def lost_overlays(context: Context) -> dict[str, str]:
    """By key, why a run cannot be drawn."""
    lost = {}
    for run in context.view[keys.OVERLAY]:
        context.view.watch(keys.CHANGES)  # it may have been deleted, or restored
        try:
            other = _context_of(run, context)
            if other.model_class != context.model_class:
                raise UserError("Only runs of the same model can be overlaid.")
            _ = other.front
        except UNREADABLE as error:
            lost[run] = explain(error)
    return lost


def _context_of(run: str, context: Context) -> Context:
    return context.at(keys.RUN.to(run) | keys.SAMPLED.to(context.front.sampled))
