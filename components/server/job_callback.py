"""The background callback. It is pickled by the server, and runs in a job's own process."""

import os
import signal
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import Any

import diskcache
from dash.background_callback.managers.diskcache_manager import _make_job_fn

from paretoscope.components.server.job_process import STOP_SECONDS, await_death
from paretoscope.engine.errors import explain
from paretoscope.engine.workspace import Workspace


def call_through_dash(callback: Callable[..., str], cache: diskcache.Cache, *arguments: Any) -> None:
    """Run Dash's job function, which calls the callback and leaves its result in the cache."""
    job_function = _make_job_fn(callback, cache, progress=False)
    job_function(*arguments)


class JobCallback:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = Workspace(workspace.root)  # without the fronts that it holds in memory
        self._workspace.mounts = workspace.mounts
        self._server_pid = os.getpid()

    def carry_out(self, key: str) -> str:
        """Work until done, told to stop, or without a server. Returns what went wrong, if anything did."""
        stop = Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        Thread(target=self._end_with_the_server, args=(stop,), daemon=True).start()
        try:
            self._work(key, stop)
        except BaseException as error:  # a model may even call `sys.exit`
            return explain(error)
        return ""

    def _work(self, key: str, stop: Event) -> None:
        # Imported here, since the server imports this module and needs no runner.
        from paretoscope.engine.runs.folder import Run
        from paretoscope.engine.runs.runner import evolve
        from paretoscope.engine.studies.folder import Study
        from paretoscope.engine.studies.runner import run_study

        path = self._workspace.path(key)
        if Study.is_at(path):
            run_study(Study(path), queue=self._workspace.queue, stop=stop)
        else:
            evolve(Run(path), queue=self._workspace.queue, stop=stop)

    def _end_with_the_server(self, stop: Event) -> None:
        await_death(self._server_pid, unless=Event())
        stop.set()
        time.sleep(STOP_SECONDS)
        os._exit(1)
