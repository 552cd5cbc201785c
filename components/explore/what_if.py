"""What if: sliders that score a stored run under other settings. The run itself never changes."""

from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import cleared
from paretoscope.components.explore import best_known
from paretoscope.components.explore.evolve import can_start, start
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.table import take


def section(context: Context) -> html.Section | None:
    model = context.model_class
    if not model or not model.what_if:
        return None
    switch = best_known.switch.slot(eager=True, className="stack") if model.has_library else None
    return html.Section([sliders.filled_slot(context, className="stack"), switch], className="what-if")


@region("what-if")
def sliders(context: Context) -> list[Any]:
    run = context.run
    if run.status().state in ACTIVE or not run.version():
        return []
    model = run.model_class()
    settings = run.settings().at(context.frame or run.manifest().generation)
    controls = []
    for name, limits in model.what_if.items():
        value = getattr(settings, name)
        steps = widgets.ladder(*limits, whole=isinstance(value, int))
        controls.append(widgets.slider(settings.title_of(name), keys.WHAT_IF.member(name), steps, value))
    buttons = [widgets.setter("Reset", cleared(*map(keys.WHAT_IF.member, model.what_if)), quiet=True)]
    if model.takes_seeds and can_start(model):
        buttons.append(widgets.action("Evolve onward", "evolve-onward"))
    heading = widgets.row(
        html.H2("What if"), widgets.row(*buttons, css_class="when-moved offstage"), css_class="apart"
    )
    return [heading, html.Div(controls, className="sliders")]


@action("evolve-onward")
def evolve_onward(context: Context, values: Values) -> Reply:
    """A new run from the front on show, no larger than the model's first preset."""
    model = context.model
    front = context.front
    if len(front.optimal) == 0:
        raise UserError("There is no design to start from: every one is filtered out.")
    quick = next(iter(model.presets.values()), {})
    sizes = {name: min(quick[name], getattr(model.settings, name)) for name in model.sizes if name in quick}
    seeds = model.seeds_from(take(front.table, front.optimal))
    return start(context, model.settings.replace(**sizes), model.inputs | {"seeds": seeds})


PARTS = (sliders, evolve_onward)
