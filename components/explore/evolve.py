"""Evolve: the form for a new run, and the progress and steering of the one on show."""

from collections.abc import Sequence
from typing import Any

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.library import listing as library
from paretoscope.components.running import forms
from paretoscope.components.running.progress import gauge, poll_interval, stop_or_resume, stop_patch
from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.settings import Change, Settings
from paretoscope.engine.table import State

MOST_CHANGES_TOLD = 3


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


def settings_in_force(run: Run) -> Settings:
    """The settings of the next generation. A rerun knows of changes that are still to come."""
    return run.settings().at(run.manifest().generation + 1)


def live_keys(run: Run) -> dict[str, Any]:
    """The keys of the view that change when the run does."""
    manifest = run.status()
    settings = settings_in_force(run)
    return {
        "version": run.version(),
        "state": manifest.state if manifest.generation else f"{manifest.state} and empty",
        "in_force": {name: getattr(settings, name) for name in settings.steerable},
    } | stop_patch(manifest.state)


@region("status", ["run", "changes", "stopping"])
def status(context: Context) -> Answer:
    """Tells the other panels, through the view, when the run has a new checkpoint."""
    run = context.run
    manifest = run.status()
    children = []
    if manifest.state != "finished":
        children = [
            html.H2("Evolving" if manifest.state in ACTIVE else "Unfinished run"),
            *gauge(context, manifest, manifest.generation, run.settings().generations, "Generation"),
        ]
    return Answer(children=children, patch=live_keys(run), again=poll_interval(manifest.state))


@region("evolve", ["run", "state", "model", "preset", "stopping"])
def controls(context: Context) -> list[Any]:
    key = context.view.run or ""
    state = context.run.status().state
    if state == "finished":
        return [None, _form(context)]
    switch = stop_or_resume(context, key, state)
    if state not in ACTIVE:
        return [widgets.row(switch), _form(context)]
    asks = {"Continue": "continue", "Step": "step"} if state == "paused" else {"Pause": "pause"}
    buttons = [widgets.action(words, "request", {"key": key, "request": ask}) for words, ask in asks.items()]
    return [widgets.row(*buttons, switch), *_steering(context)]


def _form(context: Context) -> html.Div:
    model = context.view.option("model", context.model_name, catalogue.model_names())
    settings = catalogue.settings_class(model)
    presets = settings.presets or {"Default": {}}
    preset = context.view.option("preset", next(iter(presets)), presets)
    values = settings.parse(presets[preset])
    menus = html.Div(
        [
            forms.model_menu("model", context.model_name, also={"preset": None}),
            widgets.select("Preset", "preset", {name: name for name in presets}, css_class=""),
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
        css_class="apart",
    )
    return widgets.form(
        [heading, menus, forms.fields(values, shown, context.workspace), more],
        "stack offstage",
        id=f"form {model} {preset}",
    )


def _steering(context: Context) -> list[Any]:
    run = context.run
    now = settings_in_force(run)
    if not now.steerable:
        return []
    parts = [widgets.hint("Steer: a change takes effect at once, and is recorded.")]
    parts += [_steering_control(context, now, name) for name in now.steerable]
    settings = run.settings()
    reached = run.manifest().generation
    if coming := [change for change in settings.changes if change.generation > reached + 1]:
        words = f"Recorded steering: {steering_words(settings, coming)}. Yours holds until the next of these."
        parts.append(widgets.hint(words))
    return parts


def _steering_control(context: Context, settings: Settings, name: str) -> Any:
    title = type(settings).model_fields[name].title or name
    value = getattr(settings, name)
    if name in settings.what_if:
        steps = widgets.ladder(*settings.what_if[name], isinstance(value, int))
        return widgets.slider(title, name, steps, value, action="steer")
    options = forms.options_for(type(settings), name, context.workspace) or {}
    return widgets.select(title, name, options, forms.as_text(value), css_class="", action="steer")


def change_words(settings: Settings, change: Change) -> str:
    """As in "δ → 0.3, τ → 50"."""
    after = settings.at(change.generation)
    return ", ".join(
        f"{forms.short_title(type(settings), name)} → {forms.as_text(getattr(after, name))}"
        for name in change.values
    )


def steering_words(settings: Settings, changes: Sequence[Change]) -> str:
    words = [
        f"{change_words(settings, change)} at generation {change.generation:,}"
        for change in changes[:MOST_CHANGES_TOLD]
    ]
    if len(changes) > MOST_CHANGES_TOLD:
        words.append(f"and {len(changes) - MOST_CHANGES_TOLD:,} more")
    return "; ".join(words)


def start(context: Context, settings: Settings, inputs: State | None = None) -> Reply:
    model = catalogue.name_of(settings)
    view = {"camera": context.view.camera, "present": context.view.present}
    if model == library.model_of(context.workspace, context.view.run or ""):
        view |= {key: context.view.extras.get(key) for key in ("tab", "preset")}
    run = Run.create(context.workspace.new_path(model), settings, inputs)
    return Reply(
        go={"run": run.path.name} | {key: value for key, value in view.items() if value},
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
    settings.steered(run.manifest().generation + 1, changes)  # raises if they do not fit
    if run.status().state not in ACTIVE:
        raise UserError("The run has ended, so it can no longer be steered.")
    run.request("steer", **changes)
    return Reply()
