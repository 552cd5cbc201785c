"""What a workspace's keys stand for. A folder that cannot be read spoils nothing but itself."""

import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE, POLL, Job
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import Workspace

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


def title_of(workspace: Workspace, key: str) -> str:
    """A damaged run has one too: opening it says what is wrong."""
    with suppress(*UNREADABLE):
        return (workspace.held.get(key) or job_at(workspace, key)).title()
    return f"{key} (cannot be read)"


def titles(workspace: Workspace, keys: list[str]) -> dict[str, str]:
    """Equal ones are told apart by when they were made, or else by their keys."""
    found = {key: title_of(workspace, key) for key in keys}
    for distinction in (partial(time_made, workspace), str):
        counts = Counter(found.values())
        found = {
            key: f"{title} · {distinction(key)}" if counts[title] > 1 else title
            for key, title in found.items()
        }
    return found


def time_made(workspace: Workspace, key: str) -> str:
    with suppress(*UNREADABLE):
        created = time.localtime(job_at(workspace, key).manifest().created)
        return f"{created.tm_mday} {time.strftime('%b %H:%M:%S', created)}"
    return "undated"


def model_of(workspace: Workspace, key: str) -> str | None:
    with suppress(*UNREADABLE):
        return job_at(workspace, key).manifest().model
    return None


def openable(workspace: Workspace) -> list[str]:
    """The keys of all that Explore can show."""

    def is_front(path: Path) -> bool:
        return Run.is_at(path) or Import.is_at(path)

    return [*workspace.held, *workspace.keys(is_front)]
