"""The Explore page: controls on the left, the front in the middle, the chosen design on the right."""

from collections.abc import Sequence
from typing import Any

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.model_views import views_of
from paretoscope.components.core.panel import Panel, region
from paretoscope.components.explore import design, evolve, phases, progress, replay, rows, weights, what_if
from paretoscope.components.explore.axes import chosen_columns
from paretoscope.components.explore.density import density
from paretoscope.components.explore.filters import filters
from paretoscope.components.explore.parallel import parallel
from paretoscope.components.explore.preview import preview
from paretoscope.components.explore.projections import PROJECTIONS
from paretoscope.components.explore.surface import surface
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.folder import Import


def layout(context: Context) -> tuple[Any, str]:
    """The page, and what sets it apart from other Explore pages. A link that does not fit is refused."""
    job, key = context.job, context.view.run
    if isinstance(job, Import):
        if not job.manifest().objectives or context.view.option("columns", False):
            return preview(job), f"preview {key} {job.version()}"
        try:
            context.stored()
        except UserError as error:  # the objectives were chosen under another reading of the file
            return preview(job, str(error)), f"preview {key} {job.version()}"
        key = f"{key} {job.version()}"
    if isinstance(job, Import) or job.version() or job.manifest().generation:
        _ = chosen_columns(context), context.view.selected is None or context.row  # each raises if it is off
    names = {name.lower(): name for name in tabs_of(context)}
    context.view.option("tab", next(iter(names)), names)
    _focused(context)
    stage = html.Div([on_stage.slot(eager=True), replay.scrubber.slot(eager=True)], className="stage")
    left = html.Aside(
        [evolve.section(context), weights.section(context), what_if.section(context)], className="rail"
    )
    content = [
        html.Div([left, stage, design.rail(context)], className="explore"),
        widgets.choices("Views", "tab", names, css_class="tabs"),
        tab.slot(className="cards"),
    ]
    return content, f"run {key}"


def tabs_of(context: Context) -> dict[str, Sequence[Panel]]:
    trade_offs = (*PROJECTIONS, parallel, density, filters)
    generic = {
        "Trade-offs": trade_offs,
        "Table": rows.PANELS,
        "Phases": phases.PANELS,
    }
    return (
        views_of(context.model_name).tabs
        | generic
        | ({"Progress": progress.PANELS} if context.model_name else {})
    )


def _focused(context: Context) -> Panel:
    """The panel in the middle of the screen: the surface, unless another was enlarged."""
    panels = {panel.key: panel for panels in tabs_of(context).values() for panel in panels if panel.plot} | {
        "surface": surface
    }
    return panels[context.view.option("focus", "surface", panels)]


@region("stage", ["focus", "overlay", "state"])
def on_stage(context: Context) -> html.Section:
    panel = _focused(context)
    back = [] if panel is surface else [widgets.setter("Back to the front", {"focus": None}, quiet=True)]
    return panel.card(context, tools=back, eager=True, **widgets.data_attributes(paces=""))


@region("tab", ["tab", "focus", "state"])
def tab(context: Context) -> list[Any]:
    tabs = {name.lower(): panels for name, panels in tabs_of(context).items()}
    panels, focused = tabs[context.view.option("tab", next(iter(tabs)), tabs)], _focused(context)
    return [panel.card(context, enlarge=True) for panel in panels if panel is not focused]
