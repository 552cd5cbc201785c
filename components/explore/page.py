"""The Explore page, one screen: controls on the left, tiles in the middle, the chosen design on the right."""

from typing import Any

from dash import html

from paretoscope.components.core import designs, keys
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import Patch
from paretoscope.components.explore import (
    axes,
    best_known,
    chips,
    density,
    design,
    evolve,
    filters,
    preview,
    progress,
    replay,
    rows,
    run_facts,
    stage,
    surface_controls,
    weights,
    what_if,
)
from paretoscope.components.explore.parallel import parallel
from paretoscope.components.explore.phases import triangle
from paretoscope.components.explore.projections import PROJECTIONS
from paretoscope.components.explore.reach import reach
from paretoscope.components.explore.surface import surface
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.folder import Import


def layout(context: Context) -> tuple[Any, str]:
    """The page, and what sets it apart from other Explore pages."""
    origin = context.origin
    identity = f"run {context.view[keys.RUN]}"
    if isinstance(origin, Import):
        identity += f" {origin.version()}"
        if unconfirmed := _preview(context, origin):
            return preview.draw_preview(unconfirmed), f"preview {identity}"
    if _has_designs(context):
        _ = context.source  # raises if a what-if value does not fit
    left = [weights.section(context), what_if.section(context), evolve.section(context)]
    foot = [filters.menu(), chips.chips.slot(eager=True), replay.scrubber.filled_slot(context)]
    middle = [stage.tab_row.filled_slot(context), stage.stage.filled_slot(context), html.Footer(foot)]
    columns = [html.Aside(left, className="rail"), html.Div(middle, className="stage"), design.rail(context)]
    return html.Div(columns, className="explore"), identity


def signals(context: Context) -> Patch:
    """What a run's page adds to the view that it opens with. A link may name designs by their rows alone."""
    if not context.model_class:
        return {}
    patch = evolve.signals_of(context.run)
    if not _has_designs(context):
        return patch

    def lasting(ref: int | str) -> int | str:
        return designs.ref_of(context.source, ref) if isinstance(ref, int) else ref

    if (selected := context.view[keys.SELECTED]) is not None:
        patch |= keys.SELECTED.to(lasting(selected))
    return patch | keys.PINS.to([lasting(pin) for pin in context.view[keys.PINS]])


def _has_designs(context: Context) -> bool:
    return not context.model_class or bool(context.run.version() or context.run.manifest().generation)


def _preview(context: Context, imported: Import) -> preview.Preview | None:
    """If the file's objectives are yet to be chosen."""
    if not imported.manifest().objectives or context.view[preview.CHOOSING]:
        return preview.preview_of(imported)
    try:
        context.stored()
    except UserError as error:  # they were chosen under another reading of the file
        return preview.preview_of(imported, str(error))
    return None


PARTS = (
    *(surface, parallel, triangle, reach, replay.scrubber, chips.chips),
    *PROJECTIONS,
    *axes.PARTS,
    *best_known.PARTS,
    *density.PARTS,
    *design.PARTS,
    *evolve.PARTS,
    *filters.PARTS,
    *preview.PARTS,
    *progress.PARTS,
    *rows.PARTS,
    *run_facts.PARTS,
    *stage.PARTS,
    *surface_controls.PARTS,
    *weights.PARTS,
    *what_if.PARTS,
)
