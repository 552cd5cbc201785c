"""A job's state in words and a bar, and the buttons that stop and resume it."""

from typing import Any

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.library.listing import await_release, job_at
from paretoscope.engine.runs.job import ACTIVE, JobManifest
from paretoscope.engine.words import duration

POLL_MILLISECONDS = 250
IDLE_POLL_MILLISECONDS = 2000  # another tab, or the command line, may resume a job
STOPPING = "Stopping…"
STAGES = {
    "new": "Starting.",
    "compiling": "Loading the kernels. The first time on a computer, compiling takes about 20 s.",
    "queued": "Waiting for another job to finish.",
    "paused": "Paused.",
    "stopped": "Stopped.",
    "interrupted": "Interrupted. What was saved is safe.",
}


def poll_interval(state: str) -> int | None:
    """Milliseconds until a job in this state should be looked at again."""
    if state in ACTIVE:
        return POLL_MILLISECONDS
    return None if state == "finished" else IDLE_POLL_MILLISECONDS


def is_stopping(context: Context) -> bool:
    """Whether this tab's Stop is on its way to the job on show."""
    return context.view.extras.get("stopping") is True


def stop_patch(state: str) -> dict[str, Any]:
    """The change of the view that ends "Stopping…"."""
    return {} if state in ACTIVE else {"stopping": None}


def gauge(context: Context, manifest: JobManifest, done: int, total: int, unit: str) -> list[Any]:
    words = STAGES.get(manifest.state, "")
    if manifest.state in ACTIVE and is_stopping(context):
        words = STOPPING
    elif manifest.state == "running" and manifest.seconds_left:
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


def stop_or_resume(context: Context, key: str, state: str) -> html.Button:
    if state not in ACTIVE:
        return widgets.action("Resume", "resume", {"key": key}, primary=True)
    if is_stopping(context):
        return widgets.button(STOPPING, disabled=True)
    return widgets.action("Stop", "request", {"key": key, "request": "stop"}, data={"meanwhile": STOPPING})


@action("request")
def request(context: Context, values: Values) -> Reply:
    job = job_at(context.workspace, values["key"])
    if job.status().state not in ACTIVE:
        return Reply(notice=f"This {job.noun} is no longer going.")
    job.request(values["request"])
    on_show = values["key"] in (context.view.run, context.view.study)
    return Reply(patch={"stopping": True} if values["request"] == "stop" and on_show else None)


@action("resume")
def resume(context: Context, values: Values) -> Reply:
    job = job_at(context.workspace, values["key"])
    if job.status().state == "finished":
        return Reply(notice=f"This {job.noun} has finished.")
    await_release(job)
    return Reply(job=values["key"], patch={"stopping": None})
