"""Runs and studies as a Dash background callback, which the server fires.

The callback only lends a process. Progress and Stop go through the job's folder, so any tab,
also a reloaded one, can watch and control it. The server may be a guest in someone's script or
notebook, so a manager changes nothing outside itself.
"""

import secrets
import shutil
import tempfile
import time
import weakref
from collections.abc import Callable
from functools import partial
from threading import Event, Lock, Thread, current_thread
from typing import TYPE_CHECKING, Any

import diskcache
from dash import Dash, DiskcacheManager, Input, Output, dcc

from paretoscope.components.server.job_callback import JobCallback, call_through_dash
from paretoscope.components.server.job_process import STOP_SECONDS
from paretoscope.components.server.launcher import Launcher
from paretoscope.engine.errors import explain
from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.workspace import Workspace

if TYPE_CHECKING:
    from paretoscope.components.server.supervisor import Supervisor

HEAD_START = 3  # seconds in which the first screen has the cores to itself
TAKEOVER_SECONDS = 2
LAST_WORD_SECONDS = 0.5  # to record that a job was killed


def stores() -> list[dcc.Store]:
    return [dcc.Store("job"), dcc.Store("job-ended")]


class JobManager(DiskcacheManager):
    def __init__(self) -> None:
        # diskcache unpickles what it finds, so its folder is new and only its owner can enter it.
        folder = tempfile.mkdtemp(prefix="paretoscope-")
        self._remove_folder = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self._launcher = Launcher(folder)
        self._closing = Event()
        self._lock = Lock()
        self._threads: dict[str, Thread] = {}  # each supervises a job, and is found by its key
        self.failure: dict[str, Any] | None = None  # the latest that a job's folder could not record

        # In place of Dash's constructor, which would list this manager for good, hand it every
        # background callback of the process, and import dill, which patches `pickle`.
        self.handle = diskcache.Cache(folder)
        self.func_registry = {}
        self.cache_by = None
        self.expire = None

    def connect(self, app: Dash, workspace: Workspace) -> None:
        self._workspace = workspace
        callback = JobCallback(workspace).carry_out
        register = app.callback(
            Output("job-ended", "data"), Input("job", "data"), background=True, manager=self
        )
        register(callback)
        self._callback_key = self.hash_function(callback, "job-ended.data")
        self.register(self._callback_key, callback, progress=False)

        # Dash has offered the callback to every other manager of the process, present and future.
        self.functions.remove((self._callback_key, callback, False))
        for other in self.managers:
            other.func_registry.pop(self._callback_key, None)

    def warm_up(self) -> None:
        """Soon load the kernels, so that a job need not wait for them."""
        self._launcher.start_after(HEAD_START)

    def start(self, key: str) -> None:
        """Start or resume a job, unless it is going. It does not wait for the job's process."""
        with IMPORT_LOCK:
            from paretoscope.components.server.supervisor import Supervisor  # it brings NumPy

        supervisor = Supervisor(self._workspace.path(key), self._closing)
        with self._lock:
            if not supervisor.claim(is_supervised=key in self._threads):
                return
            self._threads[key] = Thread(target=self._supervise, args=(key, supervisor), daemon=True)
            self._threads[key].start()
        # Until then a Stop would show as obeyed before it is, and could undo a Resume that follows it.
        supervisor.has_taken_over.wait(TAKEOVER_SECONDS)

    def close(self) -> None:
        """Let the jobs save and end. One that takes too long is killed, and keeps its last checkpoint."""
        self._closing.set()
        with self._lock:
            threads = list(self._threads.values())
        deadline = time.monotonic() + STOP_SECONDS + LAST_WORD_SECONDS
        for thread in threads:
            thread.join(deadline - time.monotonic())
        self._launcher.close()
        self.handle.close()
        self._remove_folder()

    def make_job_fn(self, fn: Callable[..., str], progress: bool, key: str | None = None) -> partial[None]:
        """Dash's job function is a closure, which cannot be pickled, so the job's process makes it."""
        return partial(call_through_dash, fn, self.handle)

    def call_job_fn(self, key: str, job_fn: Callable[..., None], args: list[str], context: Any) -> int:
        """Returns the id of the job's process. Dash would fork the server, and such a fork can hang."""
        return self._launcher.launch(partial(job_fn, key, self._make_progress_key(key), args, context))

    def _supervise(self, key: str, supervisor: "Supervisor") -> None:
        try:
            error = self._run(key, supervisor)
        except Exception as failure:
            error = explain(failure)
        with self._lock:
            if self._threads.get(key) is not current_thread():  # the job has been resumed already
                return
            del self._threads[key]
            if error and not supervisor.record(error):
                self.failure = {"words": f"The {supervisor.job.noun} failed. {error}", "at": time.time()}

    def _run(self, key: str, supervisor: "Supervisor") -> str:
        """Fire the callback and await its end. Returns what went wrong, if anything did."""
        self._launcher.start()
        if not supervisor.await_kernels(self._launcher):
            return ""
        result_key = secrets.token_hex(16)
        pid = self.call_job_fn(result_key, self.func_registry[self._callback_key], [key], {})
        supervisor.await_end(pid)
        with self.handle:  # closes this thread's connection
            result = self.get_result(result_key, None)
        return result if isinstance(result, str) else "Its process ended without a word."
