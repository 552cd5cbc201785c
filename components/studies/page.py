"""The Studies page: the form for a new study on the left, the study on show on the right."""

from contextlib import suppress
from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.library import lookup
from paretoscope.components.running import forms
from paretoscope.components.running.progress import gauge, poll_interval, stop_or_resume, stop_patch
from paretoscope.components.studies import planning, results
from paretoscope.engine import catalogue
from paretoscope.engine.errors import explain
from paretoscope.engine.gallery import OPENING_STUDY
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.studies.folder import Study, StudyManifest
from paretoscope.engine.workspace import Workspace

MOST_FAILURES = 5


def opening_key(workspace: Workspace) -> str:
    """The study that was opened, else the user's latest that can be read, else a bundled one."""
    keys = workspace.keys(Study.is_at)
    if workspace.opened in keys:
        return workspace.opened
    for key in filter(workspace.is_own, keys):
        with suppress(*lookup.UNREADABLE):
            _checked_manifest(Study(workspace.path(key)))
            return key
    return OPENING_STUDY


def _checked_manifest(study: Study) -> StudyManifest:
    """Valid JSON of the right shape may still hold a plan that makes no sense."""
    manifest = study.manifest()
    model = catalogue.model_class(manifest.model)
    with study.reading(study.manifest_file):
        if model.study_axes.keys() - manifest.axes.keys() or not all(manifest.axes.values()):
            raise ValueError("a list of values is missing")
    manifest.shared_settings()
    return manifest


def layout(context: Context) -> html.Div:
    study = context.study
    try:
        views = context.registry.views_of(catalogue.model_class(_checked_manifest(study).model))
        cards = [*views.study(context), results.table.card(context)]
        sheet: list[Any] = [status.slot(eager=True, className="stack"), html.Div(cards, className="cards")]
    except lookup.UNREADABLE as error:
        heading = widgets.row(
            html.H1("This study cannot be read"), _delete_button(context), css_class="apart"
        )
        sheet = [heading, html.P(explain(error), role="alert")]
    rail = [menu.slot(eager=True), planning.form.slot(eager=True, className="stack changes")]
    return html.Div(
        [html.Aside(rail, className="rail"), html.Div(sheet, className="sheet")], className="studies"
    )


@region("study-menu")
def menu(context: Context) -> html.Label:
    titles = lookup.titles(context.workspace, context.workspace.keys(Study.is_at))
    return widgets.select("Study", keys.STUDY, titles, css_class="", go=True, also=keys.PAGE.to("studies"))


def _delete_button(context: Context) -> html.Button | None:
    key = context.view[keys.STUDY]
    if not context.workspace.is_own(key):
        return None
    question = "Delete this study and all its runs?"
    return widgets.action("Delete", "delete", {"key": key}, quiet=True, confirm=question)


def _renamer(context: Context) -> html.Details | None:
    key = context.view[keys.STUDY]
    if not (context.may_change and context.workspace.is_own(key)):
        return None
    parts = [
        widgets.field("Name", "title", context.study.title()),
        widgets.row(widgets.action("Save", "rename", {"key": key}, primary=True)),
    ]
    return widgets.menu("Rename", [widgets.form(parts)])


@region("study-status")
def status(context: Context) -> Answer:
    study = context.study
    context.view.watch(keys.CHANGES)  # an action may have stopped or resumed it
    manifest = study.status()
    state = manifest.state
    buttons = widgets.row(
        None if state == "finished" else stop_or_resume(context, context.view[keys.STUDY], state),
        None if state in ACTIVE else _renamer(context),
        None if state in ACTIVE else _delete_button(context),
    )
    made = lookup.time_made(context.workspace, context.view[keys.STUDY])
    children = [
        widgets.row(html.H1(study.title()), buttons, css_class="apart"),
        widgets.hint(f"{_about(manifest)} Made {made}."),
    ]
    if state != "finished":
        failures = [
            html.P(f"{member}: {reason}", className="complaint")
            for member, reason in list(manifest.failures.items())[:MOST_FAILURES]
        ]
        children += [*gauge(context, manifest, manifest.done, manifest.total, "Run"), *failures]
    patch = keys.VERSION.to(study.version()) | stop_patch(state)
    return Answer(children=children, patch=patch, again=poll_interval(state))


def _about(manifest: StudyManifest) -> str:
    """What all conditions share, of the settings that matter most."""
    model = catalogue.model_class(manifest.model)
    settings = manifest.shared_settings()
    names = [name for name in dict.fromkeys([*model.basic, *model.sizes]) if name not in manifest.axes]
    words = [f"{name.replace('_', ' ')} {forms.as_text(getattr(settings, name))}" for name in names]
    if manifest.seeds > 1:
        words.append(f"seeds {manifest.seeds}")
    return f"{', '.join(words).capitalize()}."


PARTS = (menu, status, *planning.PARTS, *results.PARTS)
