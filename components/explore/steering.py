"""Steering: changing the settings of a run while it goes on."""

from collections.abc import Sequence
from typing import Any

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.running import forms
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.settings import Change, Settings

MOST_CHANGES_TOLD = 3


def controls(context: Context) -> list[Any]:
    run = context.run
    names = run.model_class().steerable
    if not names:
        return []
    parts = [widgets.hint("Steer: a change takes effect at once, and is recorded.")]
    parts += [_control(context, name) for name in names]
    settings = run.settings()
    next_generation = run.manifest().generation + 1
    if coming := [change for change in settings.changes if change.generation > next_generation]:
        words = (
            f"Recorded steering: {changes_in_words(settings, coming)}. Yours holds until the next of these."
        )
        parts.append(widgets.hint(words))
    return parts


def _control(context: Context, name: str) -> Any:
    settings = context.run.settings_in_force()
    title = settings.title_of(name)
    value = getattr(settings, name)
    if limits := context.run.model_class().what_if.get(name) or settings.limits(name):
        steps = widgets.ladder(*limits, whole=isinstance(value, int))
        return widgets.action_slider(title, "steer", name, steps, value)
    options = forms.options_for(type(settings), name, context.workspace) or {}
    return widgets.action_select(title, "steer", name, options, forms.as_text(value))


def change_in_words(settings: Settings, change: Change) -> str:
    """As in "δ → 0.3, τ → 50"."""
    after = settings.at(change.generation)
    return ", ".join(
        f"{settings.short_title_of(name)} → {forms.as_text(getattr(after, name))}" for name in change.values
    )


def changes_in_words(settings: Settings, changes: Sequence[Change]) -> str:
    words = [
        f"{change_in_words(settings, change)} at generation {change.generation:,}"
        for change in changes[:MOST_CHANGES_TOLD]
    ]
    if len(changes) > MOST_CHANGES_TOLD:
        words.append(f"and {len(changes) - MOST_CHANGES_TOLD:,} more")
    return "; ".join(words)


@action("steer")
def steer(context: Context, values: Values) -> Reply:
    run = context.run
    run.model_class().steer(
        run.settings(), run.manifest().generation + 1, values
    )  # raises if they do not fit
    if run.status().state not in ACTIVE:
        raise UserError("The run has ended, so it can no longer be steered.")
    run.request("steer", **values)
    return Reply()
