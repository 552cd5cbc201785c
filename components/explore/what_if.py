"""What if: sliders that score a stored run under other settings. The run itself never changes."""

from typing import Any

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import WHAT_IF
from paretoscope.components.explore.evolve import start
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.table import take


def section(context: Context) -> html.Section | None:
    if not context.model_name or not context.run.settings().what_if:
        return None
    return html.Section(sliders.slot(eager=True, className="stack"), className="what-if")


@region("what-if", ["run", "state", "frame"])
def sliders(context: Context) -> list[Any]:
    run = context.run
    if run.status().state in ACTIVE or not run.version():
        return []
    settings = run.settings().at(context.view.frame or run.manifest().generation)
    controls = []
    for name, limits in settings.what_if.items():
        value = getattr(settings, name)
        controls.append(
            widgets.slider(
                type(settings).model_fields[name].title or name,
                WHAT_IF + name,
                widgets.ladder(*limits, isinstance(value, int)),
                value,
            )
        )
    reset = widgets.setter("Reset", dict.fromkeys(WHAT_IF + name for name in settings.what_if), quiet=True)
    heading = widgets.row(
        html.H2("What if"),
        widgets.row(reset, widgets.action("Evolve onward", "evolve-onward"), css_class="when-moved offstage"),
        css_class="apart",
    )
    return [heading, html.Div(controls, className="sliders")]


@action("evolve-onward")
def evolve_onward(context: Context, values: Values) -> Reply:
    """A new run from the front on show, no larger than the Quick preset."""
    model, front = context.model, context.front
    quick = model.settings.presets.get("Quick", {})
    settings = model.settings.replace(
        **{
            name: min(size, getattr(model.settings, name))
            for name, size in quick.items()
            if isinstance(size, int)
        }
    )
    if len(front.optimal) == 0:
        raise UserError("There is no design to start from: every one is filtered out.")
    return start(
        context, settings, model.inputs | {"seeds": model.seeds_from(take(front.table, front.optimal))}
    )
