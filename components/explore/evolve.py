"""Evolve: the form for a new run, and the progress of the one on show."""

from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import Key, Patch, cleared
from paretoscope.components.explore import steering
from paretoscope.components.explore.preview import CHOOSING
from paretoscope.components.library import lookup
from paretoscope.components.running import forms
from paretoscope.components.running.progress import STOPPING, gauge, poll_interval, stop_or_resume, stop_patch
from paretoscope.engine import catalogue
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.model import Model
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.settings import Settings
from paretoscope.engine.table import State

PRESET = Key[str | None]("preset", None)
FIELDS_IN_SIGHT = 2


def section(context: Context) -> html.Section | None:
    if context.model_class:
        folded = html.Details([html.Summary("A new run"), form.slot()], className="fold changes offstage")
        going = [
            status.slot(eager=True, className="stack"),
            controls.slot(eager=True, className="stack changes"),
        ]
        return html.Section([*going, folded])
    notes = [widgets.hint(note) for note in context.source.notes]
    if not isinstance(context.origin, Import):
        return html.Section([html.H2("This front"), *notes], className="offstage") if notes else None
    view = keys.RUN.to(context.view[keys.RUN]) | CHOOSING.to(True)
    chooser = widgets.row(widgets.link("Choose objectives", view, "button changes"))
    return html.Section([html.H2("This file"), *notes, chooser], className="offstage")


def signals_of(run: Run) -> Patch:
    """The keys of the view that change when the run does."""
    state = run.status().state
    settings = run.settings_in_force()
    in_force = {name: forms.as_control_value(getattr(settings, name)) for name in run.model_class().steerable}
    return (
        keys.VERSION.to(run.version()) | keys.STATE.to(state) | keys.IN_FORCE.to(in_force) | stop_patch(state)
    )


@region("status")
def status(context: Context) -> Answer:
    """Tells the other panels, through the view, when the run has a new checkpoint."""
    context.view.watch(keys.CHANGES)  # an action may have stopped or resumed it
    run = context.run
    manifest = run.status()
    children = []
    if manifest.state != "finished":
        children = [
            html.H2("Evolving" if manifest.state in ACTIVE else "Unfinished run"),
            *gauge(context, manifest, manifest.generation, run.settings().generations, "Generation"),
        ]
    return Answer(children=children, patch=signals_of(run), again=poll_interval(manifest.state))


@region("evolve")
def controls(context: Context) -> Answer:
    key = context.view[keys.RUN]
    run = context.run
    state = run.status().state
    if state not in ACTIVE:
        can_resume = state != "finished" and can_start(run.model_class())
        return Answer(children=[widgets.row(stop_or_resume(context, key, state))] if can_resume else [])
    requests = {"Continue": "continue", "Step": "step"} if state == "paused" else {"Pause": "pause"}
    buttons = [
        widgets.action(words, "request", {"key": key, "request": request})
        for words, request in requests.items()
    ]
    row = widgets.row(*buttons, stop_or_resume(context, key, state))
    # A steering control follows the value in force by itself. A new one would end the user's drag.
    identity = f"{state} {context.view[STOPPING]}"
    return Answer(children=[row, *steering.controls(context)], identity=identity)


@region("new-run")
def form(context: Context) -> Answer:
    """What the user has typed outlasts a change of the preset."""
    workspace = context.workspace
    model, model_menu = forms.model_menu(context, context.model_class, also=cleared(PRESET))
    presets = model.presets or {"Default": {}}
    preset = context.view.choice(PRESET, presets)
    values = model.settings_class.parse(presets[preset])
    name = f"run {model.name}"
    typed = forms.typed_in(context, name)
    names = model.setting_names()
    in_sight = model.basic[:FIELDS_IN_SIGHT]
    preset_menu = widgets.select("Preset", PRESET, {name: name for name in presets}, css_class="")
    parts = [
        widgets.grid([model_menu, preset_menu]),
        forms.fields(model, values, in_sight, workspace, typed),
        widgets.row(
            widgets.action("Evolve", "evolve", {"model": model.name, "preset": preset}, primary=True)
        ),
        forms.more_settings(forms.fields(model, values, names[len(in_sight) :], workspace, typed)),
    ]
    identity = f"form {model.name} {preset}"
    return Answer(children=widgets.form(parts, keeps=name, id=identity), identity=identity)


def can_start(model: type[Model[Any]]) -> bool:
    """A job has a process of its own, which knows only the installed models."""
    return model.name in catalogue.model_names()


def start(context: Context, settings: Settings, inputs: State | None = None) -> Reply:
    model = catalogue.model_of(settings)
    kept: list[Key[Any]] = [keys.CAMERA, keys.PRESENT]
    if model.name == lookup.model_of(context.workspace, context.view[keys.RUN]):
        kept += [keys.TAB, PRESET]
    key = Run.create(context.workspace.new_path(model.name), settings, inputs).path.name
    view = keys.RUN.to(key) | context.view.values_of(kept)
    return Reply(go=view, job=key, notice=" ".join(settings.remarks()) or None)


@action("evolve")
def evolve(context: Context, values: Values) -> Reply:
    settings = catalogue.model_class(values["model"]).settings_class
    return start(context, settings.parse(forms.typed_settings(settings, values, context.workspace)))


PARTS = (PRESET, status, controls, form, evolve, steering.steer)
