"""The runs and fronts that can be opened: the header's menu, and the list to rename and delete in."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE, POLL, Job
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import Workspace

OPENING_RUN = "gallery/ageing"
RELEASE_SECONDS = 4
# What reading a damaged folder can raise.
UNREADABLE = (UserError, OSError, OverflowError, RecursionError, *files.DAMAGE)


def job_at(workspace: Workspace, key: str) -> Job[Any]:
    path = workspace.path(key)
    if Import.is_at(path):
        return Import(path)
    return Study(path) if Study.is_at(path) else Run(path)


def own_job(workspace: Workspace, key: str) -> Job[Any]:
    if not workspace.is_own(key):
        raise UserError("Bundled runs, opened folders and a study's runs stay as they are.")
    return job_at(workspace, key)


def await_release(job: Job[Any]) -> None:
    """A job that has just stopped holds its folder a moment longer, while its workers end."""
    deadline = time.monotonic() + RELEASE_SECONDS
    while job.manifest().state not in ACTIVE and files.has_writer(job.path) and time.monotonic() < deadline:
        time.sleep(POLL)


def titles(workspace: Workspace, keys: list[str]) -> dict[str, str]:
    """A damaged run is listed too: opening it says what is wrong."""
    found = {}
    for key in keys:
        found[key] = f"{key} (cannot be read)"
        with suppress(*UNREADABLE):
            found[key] = job_at(workspace, key).title()
    return found


def model_of(workspace: Workspace, key: str) -> str | None:
    with suppress(*UNREADABLE):
        return job_at(workspace, key).manifest().model
    return None


def openable(workspace: Workspace) -> list[str]:
    def is_front(path: Path) -> bool:
        return Run.is_at(path) or Import.is_at(path)

    return workspace.keys(is_front)


def opening_key(workspace: Workspace) -> str:
    """A run that is going on, so that a second tab attaches to it; else what was opened; else the gallery."""
    for key in filter(workspace.is_own, workspace.keys(Run.is_at)):
        with suppress(*UNREADABLE):
            run = Run(workspace.path(key))
            if run.status().state in ACTIVE and run.settings():
                return key
    return workspace.opened if workspace.opened in openable(workspace) else OPENING_RUN


@region("run-chooser", ["run", "changes", "in_force"])
def chooser(context: Context) -> html.Label:
    keys, current = openable(context.workspace), context.view.run
    keys = [current, *keys] if current and current not in keys else keys
    options = ({} if current else {"": "Open a run…"}) | titles(context.workspace, keys)
    return widgets.select("", "run", options, css_class="", go=True)


def dialog() -> html.Dialog:
    heading = widgets.row(
        html.H2("Runs and fronts"), widgets.button("Close", quiet=True, data={"close": ""}), css_class="apart"
    )
    return html.Dialog(html.Div([heading, listing.slot(className="stack")], className="stack"), id="library")


@region("library-list", ["changes", "state"])
def listing(context: Context) -> list[Any]:
    workspace = context.workspace
    return [
        entry(workspace, key, title, run=key) for key, title in titles(workspace, openable(workspace)).items()
    ]


def entry(workspace: Workspace, key: str, title: str, **view: Any) -> html.Div:
    """One line of a list: open, and for the user's own also rename and delete."""
    state = "damaged"
    with suppress(*UNREADABLE):
        manifest = job_at(workspace, key).status()
        state = f"{manifest.state}, {time.strftime('%d %b %H:%M', time.localtime(manifest.created))}"
    opener = widgets.link("Open", **view)
    if not workspace.is_own(key):
        return html.Div(
            [
                html.Span(title),
                widgets.row(html.Small("bundled" if key.startswith("gallery/") else state), opener),
            ],
            className="listed",
        )
    buttons = widgets.row(
        html.Small(state),
        widgets.action("Rename", "rename", {"key": key}, quiet=True),
        widgets.action("Delete", "delete", {"key": key}, quiet=True),
        opener,
    )
    return widgets.form(
        [widgets.field("", "title", title, help="Name"), buttons], "listed", key=f"{key} {title}"
    )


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
    title = titles(workspace, [key])[key]
    on_show = key in (context.view.run, context.view.study)
    ticket = workspace.discard(key)
    return Reply(
        notice=f"Deleted “{title}”.",
        undo=("restore", {"ticket": ticket, "show": on_show}) if ticket else None,
        go={"page": context.view.page} if on_show else None,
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
    view = {"page": "studies", "study": key} if Study.is_at(workspace.path(key)) else {"run": key}
    return Reply(notice=f"Restored “{titles(workspace, [key])[key]}”.", go=view if values["show"] else None)
