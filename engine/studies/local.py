"""Worker processes on this machine.

In a `ProcessPoolExecutor` one death fails every task. Here each worker has its own pipe,
and a thread that waits on it, so a death fails one task and the thread starts another worker.
"""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from paretoscope.engine.studies.task import WorkerLost

_SPAWN = multiprocessing.get_context("spawn")


class LocalPool(Executor):
    """Shutting it down kills the workers: what they have not handed in is of no use."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size, initializer=_shield_children_from_ctrl_c)
        self._scratch = tempfile.mkdtemp(prefix="paretoscope-")
        self._workers: dict[threading.Thread, _Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._threads.submit(self._call, function, args, kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.end()
        self._threads.shutdown(cancel_futures=True)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _call(self, *call: Any) -> Any:
        worker = self._own_worker()
        try:
            worker.pipe.send(call)
            result, error = worker.pipe.recv()
        except (EOFError, OSError):
            with self._lock:
                worker.end()
            raise WorkerLost(_cause_of_death(worker.process.exitcode)) from None
        if error:
            raise error
        return result

    def _own_worker(self) -> "_Worker":
        thread = threading.current_thread()
        with self._lock:
            if self._closed:
                raise CancelledError
            if thread not in self._workers or not self._workers[thread].process.is_alive():
                self._workers[thread] = _Worker(self._scratch)
            return self._workers[thread]


class _Worker:
    def __init__(self, scratch: str) -> None:
        self.pipe, far_end = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_serve, args=(far_end, scratch))
        with far_end:
            self.process.start()

    def end(self) -> None:
        self.process.kill()
        self.process.join()


def _cause_of_death(exit_code: int | None) -> str:
    if exit_code and exit_code < 0:
        return f"signal {-exit_code}"
    return f"exit code {exit_code}"


def _shield_children_from_ctrl_c() -> None:
    """Processes inherit their thread's mask, so Ctrl-C spares even a worker that is still starting."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # its first start would lift the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _serve(pipe: Connection, scratch: str) -> None:
    """A worker's life. Its temporary files go where the pool can delete them after a kill."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the study's to handle
    tempfile.tempdir = scratch
    threading.Thread(target=_exit_with_parent, args=(scratch,)).start()
    with suppress(EOFError, OSError):
        while True:
            function, args, kwargs = pipe.recv()
            try:
                pipe.send((function(*args, **kwargs), None))
            except Exception as error:
                pipe.send((None, error))


def _exit_with_parent(scratch: str) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)
