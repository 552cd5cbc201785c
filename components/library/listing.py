"""The runs and fronts that can be opened: the header's menu, and the list to rename and delete in."""

from contextlib import suppress
from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.library.lookup import (
    UNREADABLE,
    await_release,
    job_at,
    openable,
    own_job,
    time_made,
    title_of,
    titles,
)
from paretoscope.engine.errors import UserError
from paretoscope.engine.gallery import OPENING_RUN
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE, Job
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import Workspace


def opening_key(workspace: Workspace) -> str:
    """What was opened; else a run that is going on, so that a second tab attaches to it; else the gallery."""
    if workspace.opened in openable(workspace):
        return workspace.opened
    for key in filter(workspace.is_own, workspace.keys(Run.is_at)):
        with suppress(*UNREADABLE):
            run = Run(workspace.path(key))
            if run.status().state in ACTIVE and run.settings():
                return key
    return OPENING_RUN


@region("run-chooser")
def chooser(context: Context) -> html.Label:
    context.view.watch(keys.IN_FORCE)  # steering changes a run's title
    current = context.view[keys.RUN]
    options = titles(context.workspace, openable(context.workspace))
    if current not in options:
        options = {current: title_of(context.workspace, current) if current else "Open a run…"} | options
    return widgets.select("", keys.RUN, options, css_class="", go=True)


def dialog() -> html.Dialog:
    return widgets.dialog("Runs and fronts", "library", listing.slot(className="stack"))


@region("library-list")
def listing(context: Context) -> list[Any]:
    context.view.watch(keys.STATE)
    return [_entry(context.workspace, key) for key in openable(context.workspace)]


def _entry(workspace: Workspace, key: str) -> html.Div:
    """One line of the list: open, and for the user's own also rename and delete."""
    title = title_of(workspace, key)
    state = html.Small(_state_in_words(workspace, key))
    opener = widgets.link("Open", keys.RUN.to(key))
    if not workspace.is_own(key):
        return html.Div([html.Span(title), widgets.row(state, opener)], className="listed")
    buttons = widgets.row(
        state,
        widgets.action("Rename", "rename", {"key": key}, quiet=True),
        widgets.action("Delete", "delete", {"key": key}, quiet=True),
        opener,
    )
    return widgets.form(
        [widgets.field("", "title", title, help="Name"), buttons], "listed", key=f"{key} {title}"
    )


def _state_in_words(workspace: Workspace, key: str) -> str:
    if key in workspace.held:
        return "in memory"
    if key.startswith("gallery/"):
        return "bundled"
    with suppress(*UNREADABLE):
        return f"{job_at(workspace, key).status().state}, {time_made(workspace, key)}"
    return "damaged"


@action("rename")
def rename(context: Context, values: Values) -> Reply:
    own_job(context.workspace, values["key"]).rename(str(values["title"]))
    return Reply(notice="Renamed.")


@action("delete")
def delete(context: Context, values: Values) -> Reply:
    workspace = context.workspace
    key = values["key"]
    if workspace.is_own(key) and not (workspace.root / key).exists():
        return Reply(notice="It has been deleted already.")
    job = own_job(workspace, key)
    if _is_going(job):
        raise UserError(f"This {job.noun} is still going. Stop it first.")
    title = title_of(workspace, key)
    on_show = key in (context.view[keys.RUN], context.view[keys.STUDY])
    ticket = workspace.discard(key)
    return Reply(
        notice=f"Deleted “{title}”.",
        undo=("restore", {"ticket": ticket, "show": on_show}) if ticket else None,
        go=keys.PAGE.to(context.view[keys.PAGE]) if on_show else None,
    )


def _is_going(job: Job[Any]) -> bool:
    with suppress(*UNREADABLE):
        await_release(job)
        if job.status().state in ACTIVE:
            return True
    return files.has_writer(job.path)


@action("restore")
def restore(context: Context, values: Values) -> Reply:
    workspace = context.workspace
    key = workspace.restore(values["ticket"])
    view = (
        keys.PAGE.to("studies") | keys.STUDY.to(key) if Study.is_at(workspace.path(key)) else keys.RUN.to(key)
    )
    return Reply(notice=f"Restored “{title_of(workspace, key)}”.", go=view if values["show"] else None)


PARTS = (chooser, listing, rename, delete, restore)
