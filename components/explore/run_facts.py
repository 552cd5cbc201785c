"""This run: the settings of the generation on show, the steering that led to them, and its results."""

from dataclasses import dataclass, replace
from typing import Any

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.explore.evolve import can_start, start
from paretoscope.components.explore.steering import changes_in_words
from paretoscope.components.running import forms
from paretoscope.engine.model import Model
from paretoscope.engine.runs.rerun import rerun_warning
from paretoscope.engine.settings import Settings
from paretoscope.engine.words import duration


@dataclass(frozen=True)
class RunFacts:
    settings: dict[str, str]  # by title
    seconds: float
    results: dict[str, float]  # by label
    remarks: list[str]
    can_rerun: bool


def facts_of(context: Context) -> RunFacts:
    run = context.run
    manifest = run.manifest()
    model = run.model_class()
    frame = context.frame
    generation = manifest.generation if frame is None else frame
    initial = run.settings()
    in_force = initial.at(generation)

    hidden = [] if context.may_change else in_force.folder_settings()
    names = [name for name in _notable_settings(model, in_force) if name not in hidden]
    summary, _ = run.summaries()
    return RunFacts(
        settings={in_force.title_of(name): forms.as_text(getattr(in_force, name)) for name in names},
        seconds=manifest.seconds,
        results={model.summary_label(name): value for name, value in summary.items() if value is not None},
        remarks=[*_steering_so_far(model, initial, generation), *in_force.remarks()],
        can_rerun=can_start(model),
    )


def _notable_settings(model: type[Model[Any]], settings: Settings) -> list[str]:
    """The main ones, and any that differ from their defaults."""
    main = {*model.basic, *model.sizes, "seed"}
    defaults = model.settings_class.parse({})
    return [
        name
        for name in model.setting_names()
        if name in main or getattr(settings, name) != getattr(defaults, name)
    ]


def _steering_so_far(model: type[Model[Any]], initial: Settings, generation: int) -> list[str]:
    changes = [change for change in initial.changes if change.generation <= generation]
    if not changes:
        return []
    first = ", ".join(
        f"{initial.short_title_of(name)} {forms.as_text(getattr(initial, name))}" for name in model.steerable
    )
    return [f"It began with {first}, and was steered: {changes_in_words(initial, changes)}."]


def draw_facts(facts: RunFacts) -> list[Any]:
    listed = {**facts.settings, "Search time": duration(facts.seconds), **facts.results}
    parts: list[Any] = [widgets.facts(listed), *map(widgets.hint, facts.remarks)]
    if facts.can_rerun:
        button = widgets.action("Run it again", "rerun", title="From the start, steering included")
        parts.append(widgets.row(button))
    return parts


@region("settings", "This run", applies=lambda context: bool(context.model_class))
def run_facts(context: Context) -> list[Any]:
    return draw_facts(facts_of(context))


@action("rerun")
def rerun(context: Context, values: Values) -> Reply:
    run = context.run
    warning = rerun_warning(run)
    reply = start(context, run.settings(), run.inputs)
    return replace(reply, notice=warning or reply.notice)


PARTS = (run_facts, rerun)
