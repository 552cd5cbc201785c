"""Runs and studies as a Dash background callback, which the server fires.

The callback only lends a process. Progress and Stop go through the job's folder, so any tab,
also a reloaded one, can watch and control it.
"""

import atexit
import secrets
import sys
import tempfile
import time
from contextlib import suppress
from threading import Event, Lock, Thread, current_thread
from typing import Any

import diskcache
import multiprocess
from dash import Dash, DiskcacheManager, Input, Output, dcc

from paretoscope.components.library.listing import job_at
from paretoscope.components.server import job_process
from paretoscope.engine.errors import UserError, explain
from paretoscope.engine.runs import files
from paretoscope.engine.runs.job import ACTIVE, POLL, Job, Request
from paretoscope.engine.workspace import Workspace

HEAD_START = 3  # seconds in which the first screen has the cores to itself
LAST_WORD_SECONDS = 0.5  # to record that a job was killed
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"  # a fork of the server could hang


def stores() -> list[dcc.Store]:
    return [dcc.Store("job"), dcc.Store("job-ended")]


class JobManager(DiskcacheManager):
    def __init__(self) -> None:
        # diskcache unpickles what it finds, so its folder is new and only its owner can enter it.
        self._folder = tempfile.TemporaryDirectory(prefix="paretoscope-", ignore_cleanup_errors=True)
        self._loader = Thread(target=self._load_kernels, daemon=True)
        self._kernels_wanted = Event()
        self._kernels_loaded = Event()
        self._closing = Event()
        self._lock = Lock()
        self._supervisors: dict[str, Thread] = {}  # by the key of their job
        self.failure: dict[str, Any] | None = None  # the latest that a job's folder could not record
        super().__init__(diskcache.Cache(self._folder.name))

    def connect(self, app: Dash, workspace: Workspace) -> None:
        def job(key: str) -> str:
            return job_process.carry_out(workspace, key)

        app.callback(Output("job-ended", "data"), Input("job", "data"), background=True, manager=self)(job)
        self._callback = self.func_registry[self.hash_function(job, "job-ended.data")]
        self._workspace = workspace

    def warm_up(self) -> None:
        """Soon load the kernels, in the process that jobs are forked from if there is one."""
        if self._loader.ident is None:
            multiprocess.set_start_method(START_METHOD, force=True)
            multiprocess.set_forkserver_preload(["paretoscope.components.server.preload"])
            atexit.register(self.close)
            self._loader.start()

    def start(self, key: str) -> None:
        """Start or resume a job, unless it is going. Returns at once."""
        job = job_at(self._workspace, key)
        with self._lock:
            state = job.status().state
            if state not in ACTIVE:
                job.announce()
            elif state != "new" or key in self._supervisors:
                return
            self.warm_up()
            self._kernels_wanted.set()
            self._supervisors[key] = Thread(target=self._supervise, args=(key, job), daemon=True)
            self._supervisors[key].start()

    def close(self) -> None:
        """Let the jobs save and end. One that takes too long is killed, and keeps its last checkpoint."""
        self._closing.set()
        with self._lock:
            supervisors = dict(self._supervisors)
        for key in supervisors:
            with suppress(UserError, OSError):
                job_at(self._workspace, key).request("stop")
        deadline = time.monotonic() + job_process.STOP_SECONDS
        for supervisor in supervisors.values():
            supervisor.join(deadline - time.monotonic())
        for process in multiprocess.active_children():
            process.kill()
        for supervisor in supervisors.values():
            supervisor.join(LAST_WORD_SECONDS)
        self.handle.close()
        self._folder.cleanup()

    def _load_kernels(self) -> None:
        self._kernels_wanted.wait(HEAD_START)
        if self._closing.is_set():
            return
        try:
            process = multiprocess.Process(target=job_process.load_kernels, daemon=True)
            process.start()
            process.join()
        finally:
            self._kernels_loaded.set()

    def _supervise(self, key: str, job: Job[Any]) -> None:
        try:
            error = self._fire(key) if self._await_kernels(job) else ""
        except Exception as failure:
            error = explain(failure)
        with self._lock:
            if self._supervisors.get(key) is current_thread():  # else the job has been resumed already
                del self._supervisors[key]
                if error:
                    self._record(job, error)

    def _await_kernels(self, job: Job[Any]) -> bool:
        """Stand in as the job's writer while the kernels load. False means that it was stopped meanwhile."""
        if self._kernels_loaded.is_set() and not self._closing.is_set():
            return True
        requests: list[Request] = []
        with job.writing():
            job.update(state="compiling")
            while True:
                requests += job.take_requests()
                if self._closing.is_set() or any(request.action == "stop" for request in requests):
                    job.update(state="stopped")
                    return False
                if self._kernels_loaded.wait(POLL):
                    break
            for request in requests:
                job.request(request.action, **request.values)
            job.update(state="new")
        return True

    def _fire(self, key: str) -> str:
        """Run the callback to its end, and return what went wrong, if anything did."""
        result_key = secrets.token_hex(16)
        pid = self.call_job_fn(result_key, self._callback, [key], {})
        for process in multiprocess.active_children():
            if process.pid == pid:
                process.join()
        result = self.get_result(result_key, None)
        return result if isinstance(result, str) else "Its process ended without a word."

    def _record(self, job: Job[Any], error: str) -> None:
        """See that a failure is told, also one that came before the job's first write or on a full disk."""
        try:
            if job.manifest().state == "new":
                with files.sole_writer(job.path):
                    job.update(state="interrupted" if self._closing.is_set() else "failed", error=error)
            if job.manifest().state not in ACTIVE:
                return
        except (UserError, OSError):
            pass
        self.failure = {"words": f"The {job.noun} failed. {error}", "at": time.time()}
