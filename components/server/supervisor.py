"""What the server does for one job, before its process starts and until it has ended."""

import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

import psutil

from paretoscope.components.server.job_process import STOP_SECONDS, is_alive
from paretoscope.components.server.launcher import Launcher
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE, POLL, Job, Request
from paretoscope.engine.studies.folder import Study


class Supervisor:
    def __init__(self, path: Path, closing: Event) -> None:
        self.job: Job[Any] = Study(path) if Study.is_at(path) else Run(path)
        self._closing = closing  # set when the dashboard closes
        self.has_taken_over = Event()  # set once it stands in as the writer, or need not

    def claim(self, is_supervised: bool) -> bool:
        """Mark the job as about to start. False means that it is going already."""
        state = self.job.status().state
        if state in ACTIVE:
            return state == "new" and not is_supervised
        self.job.announce()
        return True

    def await_kernels(self, launcher: Launcher) -> bool:
        """Stand in as the job's writer while the kernels load. False means that it was stopped meanwhile."""
        if launcher.await_loading(0) and not self._closing.is_set():
            self.has_taken_over.set()
            return True
        job = self.job
        requests: list[Request] = []
        with job.writing():
            job.update(state="compiling")
            self.has_taken_over.set()
            while True:
                requests += job.take_requests()
                if self._closing.is_set() or any(request.action == "stop" for request in requests):
                    job.update(state="stopped")
                    return False
                if launcher.await_loading(POLL):
                    break
            for request in requests:
                job.request(request.action, **request.values)
            job.update(state="new")
        return True

    def await_end(self, pid: int) -> None:
        """Wait for the job's process to end, and see to it if the dashboard closes first."""
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            while is_alive(process):
                if self._closing.wait(POLL):
                    self._end(process)

    def record(self, error: str) -> bool:
        """Note a failure that came before the job's first write. Returns whether its folder now tells."""
        job = self.job
        try:
            if job.manifest().state == "new":
                with files.sole_writer(job.path):
                    job.update(state="interrupted" if self._closing.is_set() else "failed", error=error)
            return job.manifest().state not in ACTIVE
        except (UserError, OSError):
            return False

    def _end(self, process: psutil.Process) -> None:
        with suppress(UserError, OSError):
            self.job.request("stop")
        deadline = time.monotonic() + STOP_SECONDS
        while is_alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(POLL)
