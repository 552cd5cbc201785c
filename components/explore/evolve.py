"""Evolve: the form for a new run, and the progress and steering of the one on show."""

from typing import Any

from dash import html

from components import forms, widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.panel import Answer, region
from components.progress import POLL_MILLISECONDS, gauge, stop_or_resume
from engine import catalogue
from engine.errors import UserError
from engine.runs.folder import Run
from engine.runs.job import ACTIVE
from engine.settings import Settings
from engine.table import State


def section(context: Context) -> html.Section:
    if not context.model_name:
        return html.Section(
            [
                html.H2("This file"),
                *map(widgets.hint, context.source.notes),
                widgets.row(
                    widgets.link("Choose objectives", "button changes", run=context.view.run, columns=True)
                ),
            ],
            className="offstage",
        )
    return html.Section(
        [status.slot(eager=True, className="stack"), controls.slot(eager=True, className="stack changes")]
    )


def live_keys(run: Run) -> dict[str, Any]:
    """The keys of the view that change when the run does."""
    manifest = run.status()
    return {"version": run.version(), "state": manifest.state + " and empty" * (not manifest.generation)}


@region("status", ["run", "changes"])
def status(context: Context) -> Answer:
    """Tells the other panels, through the view, when the run has a new checkpoint."""
    run = context.run
    manifest = run.status()
    heading = html.H2("Evolving" if manifest.state in ACTIVE else "Unfinished run")
    children = (
        []
        if manifest.state == "finished"
        else [heading, *gauge(manifest, manifest.generation, run.settings().generations, "Generation")]
    )
    return Answer(
        children=children,
        patch=live_keys(run),
        again=POLL_MILLISECONDS
        if manifest.state in ACTIVE
        else None
        if manifest.state == "finished"
        else 2000,
    )


@region("evolve", ["run", "state", "model", "preset"])
def controls(context: Context) -> list[Any]:
    key, state = context.view.run or "", context.run.status().state
    if state in ACTIVE:
        asks = {"Continue": "continue", "Step": "step"} if state == "paused" else {"Pause": "pause"}
        buttons = [
            widgets.action(words, "request", {"key": key, "request": ask}) for words, ask in asks.items()
        ]
        return [widgets.row(*buttons, stop_or_resume(key, state)), *_steering(context)]
    return [None if state == "finished" else widgets.row(stop_or_resume(key, state)), _form(context)]


def _form(context: Context) -> html.Div:
    model = context.view.option("model", context.model_name, catalogue.model_names())
    settings = catalogue.settings_class(model)
    presets = settings.presets or {"Default": {}}
    preset = context.view.option("preset", next(iter(presets)), presets)
    values = settings.parse(presets[preset])
    menus = html.Div(
        [
            forms.model_menu("model", context.model_name, also={"preset": None}),
            widgets.select("Preset", "preset", {name: name for name in presets}, look=""),
        ],
        className="fields",
    )
    shown = settings.basic[:2]
    more = html.Details(
        [
            html.Summary("More settings"),
            forms.fields(values, settings.visible()[len(shown) :], context.workspace),
        ],
        className="more",
    )
    heading = widgets.row(
        html.H2("A new run"),
        widgets.action("Evolve", "evolve", {"model": model, "preset": preset}, primary=True),
        look="apart",
    )
    return widgets.form(
        [heading, menus, forms.fields(values, shown, context.workspace), more],
        "stack offstage",
        id=f"form {model} {preset}",
    )


def _steering(context: Context) -> list[Any]:
    settings = context.run.settings()
    now, controls = settings.at(settings.generations), list[Any]()
    for name in settings.steerable:
        title, value = type(settings).model_fields[name].title or name, getattr(now, name)
        if name in settings.what_if:
            controls.append(
                widgets.slider(
                    title,
                    name,
                    widgets.ladder(*settings.what_if[name], isinstance(value, int)),
                    value,
                    action="steer",
                )
            )
        else:
            options = forms.options_for(type(settings), name, context.workspace) or {}
            controls.append(
                widgets.select(title, name, options, forms.as_text(value), look="", action="steer")
            )
    return (
        [widgets.hint("Steer: a change takes effect at once, and is recorded."), *controls]
        if controls
        else []
    )


def start(context: Context, settings: Settings, inputs: State | None = None) -> Reply:
    run = Run.create(context.workspace.new_path(catalogue.name_of(settings)), settings, inputs)
    kept = {
        key: value
        for key in ("tab", "preset")
        if catalogue.name_of(settings) == context.model_name and (value := context.view.extras.get(key))
    }
    view = {"run": run.path.name, "camera": context.view.camera, "present": context.view.present} | kept
    return Reply(
        go={key: value for key, value in view.items() if value},
        job=run.path.name,
        notice=" ".join(settings.remarks()) or None,
    )


@action("evolve")
def evolve(context: Context, values: Values) -> Reply:
    settings = catalogue.settings_class(values["model"])
    return start(context, settings.parse(forms.typed_settings(settings, values, context.workspace)))


@action("steer")
def steer(context: Context, values: Values) -> Reply:
    run = context.run
    settings = run.settings()
    changes = {name: values[name] for name in settings.steerable if name in values}
    settings.steered(settings.generations, changes)
    if run.status().state not in ACTIVE:
        raise UserError("The run has ended, so it can no longer be steered.")
    run.request("steer", **changes)
    return Reply()
