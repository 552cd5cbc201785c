"""A job's state in words and a bar, and the buttons that stop and resume it."""

from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import Key, Patch, cleared
from paretoscope.components.library.lookup import await_release, job_at
from paretoscope.engine.runs.job import ACTIVE, JobManifest
from paretoscope.engine.words import duration

STOPPING = Key[bool]("stopping", False, "visit")  # whether this tab's Stop is on its way to the job
POLL_MILLISECONDS = 250
IDLE_POLL_MILLISECONDS = 2000  # another tab, or the command line, may resume a job
STOPPING_WORDS = "Stopping…"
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


def stop_patch(state: str) -> Patch:
    """The change of the view that ends "Stopping…"."""
    return {} if state in ACTIVE else cleared(STOPPING)


def gauge(context: Context, manifest: JobManifest, done: int, total: int, unit: str) -> list[Any]:
    words = STAGES.get(manifest.state, "")
    if manifest.state in ACTIVE and context.view[STOPPING]:
        words = STOPPING_WORDS
    elif manifest.state == "running" and manifest.seconds_left:
        words = f"About {duration(manifest.seconds_left)} left."
    if done:
        words = f"{unit} {done:,} of {total:,}. {words}"
    label: dict[str, Any] = {"aria-label": "Progress"}
    parts: list[Any] = [
        html.Progress(value=str(done), max=str(total or 1), **label),
        widgets.hint(words, role="status"),
    ]
    if manifest.state == "failed":
        parts.append(html.P(f"Failed. {manifest.error}", className="complaint", role="alert"))
    return parts


def stop_or_resume(context: Context, key: str, state: str) -> html.Button:
    if state not in ACTIVE:
        return widgets.action("Resume", "resume", {"key": key}, primary=True)
    if context.view[STOPPING]:
        return widgets.button(STOPPING_WORDS, disabled=True)
    return widgets.action(
        "Stop", "request", {"key": key, "request": "stop"}, data={"meanwhile": STOPPING_WORDS}
    )


@action("request")
def request(context: Context, values: Values) -> Reply:
    job = job_at(context.workspace, values["key"])
    if job.status().state not in ACTIVE:
        return Reply(notice=f"This {job.noun} is no longer going.")
    job.request(values["request"])
    on_show = values["key"] in (context.view[keys.RUN], context.view[keys.STUDY])
    return Reply(patch=STOPPING.to(True) if values["request"] == "stop" and on_show else None)


@action("resume")
def resume(context: Context, values: Values) -> Reply:
    job = job_at(context.workspace, values["key"])
    if job.status().state == "finished":
        return Reply(notice=f"This {job.noun} has finished.")
    await_release(job)
    return Reply(job=values["key"], patch=cleared(STOPPING))


PARTS = (STOPPING, request, resume)
