"""A job's state in words and a bar, and the buttons that stop and resume it."""

from typing import Any

from dash import html

from components import widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.library import job_at
from engine.errors import UserError
from engine.runs.job import ACTIVE, JobManifest
from engine.words import duration

POLL_MILLISECONDS = 250
STAGES = {
    "new": "Starting. The first time on a computer, compiling takes about 20 s.",
    "compiling": "Loading the kernels.",
    "queued": "Waiting for another job to finish.",
    "paused": "Paused.",
    "stopped": "Stopped.",
    "interrupted": "Interrupted. What was saved is safe.",
}


def gauge(manifest: JobManifest, done: int, total: int, unit: str) -> list[Any]:
    words = STAGES.get(manifest.state, "")
    if manifest.state == "running" and manifest.seconds_left:
        words = f"About {duration(manifest.seconds_left)} left."
    bar = html.Progress(value=str(done), max=str(total or 1), **{"aria-label": "Progress"})  # type: ignore[arg-type]
    failure = (
        html.P(f"Failed. {manifest.error}", className="complaint", role="alert")
        if manifest.state == "failed"
        else None
    )
    return [
        bar,
        widgets.hint(f"{unit} {done:,} of {total:,}. {words}" if done else words, role="status"),
        failure,
    ]


def stop_or_resume(key: str, state: str) -> html.Button:
    if state in ACTIVE:
        return widgets.action("Stop", "request", {"key": key, "request": "stop"})
    return widgets.action("Resume", "resume", {"key": key}, primary=True)


@action("request")
def request(context: Context, values: Values) -> Reply:
    job = job_at(context.workspace, values["key"])
    if job.status().state in ACTIVE:
        job.request(values["request"])
    return Reply()


@action("resume")
def resume(context: Context, values: Values) -> Reply:
    job = job_at(context.workspace, values["key"])
    if job.status().state in ("finished", *ACTIVE):
        raise UserError(f"This {job.noun} is finished, or already going.")
    job.announce()
    return Reply(job=values["key"])
