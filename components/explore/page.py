"""The Explore page: controls on the left, the front in the middle, the chosen design on the right."""

from collections.abc import Sequence
from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Panel, region
from paretoscope.components.core.view import cleared
from paretoscope.components.explore import (
    axes,
    density,
    design,
    evolve,
    filters,
    preview,
    progress,
    replay,
    rows,
    run_facts,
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

TRADE_OFFS = (*PROJECTIONS, parallel, density.density, filters.filters)
PHASES = (triangle, reach)
PROGRESS = (progress.hypervolume, run_facts.run_facts, progress.measures)


def layout(context: Context) -> tuple[Any, str]:
    """The page, and what sets it apart from other Explore pages. A link that does not fit is refused."""
    origin = context.origin
    identity = f"run {context.view[keys.RUN]}"
    if isinstance(origin, Import):
        identity += f" {origin.version()}"
        if unconfirmed := _preview(context, origin):
            return preview.draw_preview(unconfirmed), f"preview {identity}"
    _check_link(context)
    left = [evolve.section(context), weights.section(context), what_if.section(context)]
    stage = html.Div([on_stage.slot(eager=True), replay.scrubber.slot(eager=True)], className="stage")
    tabs = {name.lower(): name for name in tabs_of(context)}
    content = [
        html.Div([html.Aside(left, className="rail"), stage, design.rail(context)], className="explore"),
        widgets.choices("Views", keys.TAB, tabs, css_class="tabs"),
        tab.slot(className="cards"),
    ]
    return content, identity


def _preview(context: Context, imported: Import) -> preview.Preview | None:
    """If the file's objectives are yet to be chosen."""
    if not imported.manifest().objectives or context.view[preview.CHOOSING]:
        return preview.preview_of(imported)
    try:
        context.stored()
    except UserError as error:  # they were chosen under another reading of the file
        return preview.preview_of(imported, str(error))
    return None


def _check_link(context: Context) -> None:
    """Each of these raises if the view does not fit what is on show."""
    _open_tab(context)
    _focused(context)
    if context.model_class and not (context.run.version() or context.run.manifest().generation):
        return  # there are no designs yet
    axes.chosen_columns(context)
    _ = context.front
    if context.view[keys.SELECTED] is not None:
        _ = context.row


def tabs_of(context: Context) -> dict[str, Sequence[Panel]]:
    tabs = dict(context.model_views.tabs)
    tabs["Trade-offs"] = TRADE_OFFS
    tabs["Table"] = rows.PANELS
    tabs["Phases"] = PHASES
    if context.model_class:
        tabs["Progress"] = PROGRESS
    return tabs


def _open_tab(context: Context) -> Sequence[Panel]:
    tabs = {name.lower(): panels for name, panels in tabs_of(context).items()}
    return tabs[context.view.choice(keys.TAB, tabs)]


def _focused(context: Context) -> Panel:
    """The panel in the middle of the screen: the surface, unless another was enlarged."""
    others = [panel for panels in tabs_of(context).values() for panel in panels if panel.is_plot]
    panels = {panel.key: panel for panel in (surface, *others)}
    return panels[context.view.choice(keys.FOCUS, panels)]


@region("stage")
def on_stage(context: Context) -> html.Section:
    panel = _focused(context)
    back = [] if panel is surface else [widgets.setter("Back to the front", cleared(keys.FOCUS), quiet=True)]
    return panel.card(context, tools=back, eager=True, **widgets.data_attributes(paces=""))


@region("tab")
def tab(context: Context) -> list[html.Section]:
    panels = _open_tab(context)
    left_out = [_focused(context)]
    if panels is PROGRESS:
        left_out += progress.panels_without_data(context)
    return [panel.card(context, enlarge=True) for panel in panels if panel not in left_out]


PARTS = (
    *(on_stage, tab, surface, parallel, replay.scrubber),
    *PROJECTIONS,
    *PHASES,
    *axes.PARTS,
    *density.PARTS,
    *design.PARTS,
    *evolve.PARTS,
    *filters.PARTS,
    *preview.PARTS,
    *progress.PARTS,
    *rows.PARTS,
    *run_facts.PARTS,
    *surface_controls.PARTS,
    *weights.PARTS,
    *what_if.PARTS,
)
