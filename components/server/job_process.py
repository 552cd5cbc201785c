"""What a job's own process does."""

import os
import signal
import time
from threading import Event, Thread

import multiprocess
import psutil

from paretoscope.engine.errors import explain
from paretoscope.engine.workspace import Workspace

STOP_SECONDS = 3  # for a job to save and end, once its server is going or gone
NICENESS = 10


def carry_out(workspace: Workspace, key: str) -> str:
    """Work until done, told to stop, or without a server. Returns what went wrong, if anything did."""
    lower_priority()
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    Thread(target=_end_with_the_server, args=(stop,), daemon=True).start()

    from paretoscope.engine.runs.folder import Run
    from paretoscope.engine.runs.runner import evolve
    from paretoscope.engine.studies.folder import Study
    from paretoscope.engine.studies.runner import run_study

    try:
        path = workspace.path(key)
        if Study.is_at(path):
            run_study(Study(path), queue=workspace.queue, stop=stop)
        else:
            evolve(Run(path), queue=workspace.queue, stop=stop)
    except Exception as error:
        return explain(error)
    return ""


def load_kernels() -> None:
    Thread(target=_end_with_the_server, args=(Event(),), daemon=True).start()
    import paretoscope.components.server.preload  # noqa: F401


def lower_priority() -> None:
    """Yield to the server and the browser, so that the page stays responsive."""
    process = psutil.Process()
    if psutil.WINDOWS:
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(NICENESS, process.nice()))


def _end_with_the_server(stop: Event) -> None:
    multiprocess.parent_process().join()
    stop.set()
    time.sleep(STOP_SECONDS)
    os._exit(1)
