"""Runs and studies as Dash background callbacks.

The callback only lends a process. Progress and Stop go through the job's folder, so any tab,
also a reloaded one, can watch and control it.
"""

import signal
import sys
import tempfile
import threading
from typing import Any

import diskcache
import multiprocess
from dash import Dash, DiskcacheManager, Input, Output

from engine.errors import explain
from engine.workspace import Workspace

HEAD_START = 3  # seconds in which the first screen has the cores to itself


class JobManager(DiskcacheManager):
    def __init__(self) -> None:
        # diskcache unpickles what it finds, so its folder is new and only its owner can enter it.
        self._folder = tempfile.TemporaryDirectory(prefix="paretoscope-")
        self._starter = threading.Timer(
            HEAD_START, lambda: multiprocess.Process(target=_compile, daemon=True).start()
        )
        self._starter.daemon = True
        super().__init__(diskcache.Cache(self._folder.name))

    def terminate_job(self, job: Any) -> None:
        """Dash would kill a job when the next one starts. Ours wait their turn, and end by themselves."""

    def warm_up(self) -> None:
        """Start the process that jobs are forked from. A fork of the threaded server could hang."""
        if sys.platform == "linux":
            multiprocess.set_start_method("forkserver", force=True)
            multiprocess.set_forkserver_preload(["components.preload"])
        else:
            multiprocess.set_start_method("spawn", force=True)
        self._starter.start()

    def close(self) -> None:
        """Let the jobs save and end."""
        self._starter.cancel()
        for job in multiprocess.active_children():
            job.terminate()
        for job in multiprocess.active_children():
            job.join()
        self.handle.close()
        self._folder.cleanup()


def connect(app: Dash, workspace: Workspace, manager: JobManager) -> None:
    def job(request: dict[str, Any]) -> dict[str, Any]:
        return carry_out(workspace, request["key"])

    app.callback(Output("job-ended", "data"), Input("job", "data"), background=True, manager=manager)(job)


def carry_out(workspace: Workspace, key: str) -> dict[str, Any]:
    """In the job's own process. It stops and saves when it is told to, or when the server has gone."""
    from engine.runs.folder import Run
    from engine.runs.runner import evolve
    from engine.studies.conductor import conduct
    from engine.studies.folder import Study

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    threading.Thread(target=_outlive_no_server, args=(stop,), daemon=True).start()
    try:
        path = workspace.path(key)
        if Study.is_at(path):
            conduct(Study(path), queue=workspace.queue, stop=stop)
        else:
            evolve(Run(path), queue=workspace.queue, stop=stop)
    except Exception as error:  # also for when the folder could not record it
        return {"error": f"The job failed. {explain(error)}", "key": key}
    return {"key": key}


def _outlive_no_server(stop: threading.Event) -> None:
    multiprocess.parent_process().join()
    stop.set()


def _compile() -> None:
    import components.preload  # noqa: F401
