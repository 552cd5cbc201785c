"""What if: sliders that score a stored run under other settings. The run itself never changes."""

from typing import Any

from dash import html

from components import widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.explore.evolve import start
from components.panel import region
from components.view import WHAT_IF
from engine.errors import UserError
from engine.runs.job import ACTIVE
from engine.table import take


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
        widgets.row(reset, widgets.action("Evolve onward", "evolve-onward"), look="when-moved offstage"),
        look="apart",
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
