"""The server's side of the launcher, the process that holds the kernels and makes the jobs' processes.

It is a program of our own, because `multiprocessing` would run the host's main module again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread, Timer

import psutil

from paretoscope.components.server import launcher_process
from paretoscope.components.server.job_process import is_alive
from paretoscope.engine.errors import UserError

# BLAS threads do not survive a fork, and a job's own threads have the cores.
ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
LOST = "The process that starts jobs has ended. Resume to try again."


class Launcher:
    """Starts its process on demand, and again if that has died. Any thread may use it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder  # which the process removes if the server goes without closing
        self._lock = Lock()
        self._process: _Process | None = None
        self._timer: Timer | None = None
        self._is_closed = False

    def start(self) -> None:
        with self._lock:
            if self._is_closed or (self._process and self._process.is_running()):
                return
            if self._process:
                self._process.end()
            self._process = _Process(self._folder)

    def start_after(self, seconds: float) -> None:
        if self._timer is None:
            self._timer = Timer(seconds, self._try_to_start)
            self._timer.daemon = True
            self._timer.start()

    def await_loading(self, seconds: float) -> bool:
        """Whether the loading is over, well or badly; if not, after waiting that long."""
        return self._process is None or self._process.await_loading(seconds)

    def launch(self, function: Callable[[], None]) -> int:
        """Have a new process call the function, and return its id. The loading must be over."""
        with self._lock:
            if not (self._process and self._process.is_running() and self._process.await_loading(0)):
                raise UserError(LOST)
            return self._process.launch(pickle.dumps(function))

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.end()

    def _try_to_start(self) -> None:
        with suppress(OSError):  # the first job tries again, and says what is wrong
            self.start()


class _Process:
    def __init__(self, folder: str) -> None:
        self._popen = psutil.Popen(
            [sys.executable, "-P", "-m", launcher_process.__name__, str(os.getpid()), folder],
            env=os.environ | ONE_BLAS_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Out of reach of Ctrl-C. In a session of its own, Linux could disregard its low priority.
            process_group=0,
        )
        self._orders = self._popen.stdin
        self._replies = self._popen.stdout
        self._loading_over = Event()
        Thread(target=self._read_until_loaded, daemon=True).start()

    def is_running(self) -> bool:
        return is_alive(self._popen)

    def await_loading(self, seconds: float) -> bool:
        return self._loading_over.wait(seconds)

    def launch(self, order: bytes) -> int:
        try:
            pickle.dump(order, self._orders)
            self._orders.flush()
            return int(self._replies.readline())
        except (OSError, ValueError):
            raise UserError(LOST) from None

    def end(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._popen.kill()
        self._popen.wait()
        if self.await_loading(0.5):  # else a model's own process holds the pipe, and our thread reads on
            self._replies.close()
        with suppress(OSError):  # an order may be left that it never read
            self._orders.close()

    def _read_until_loaded(self) -> None:
        for line in self._replies:
            if line.endswith(launcher_process.LOADED):  # a library may have printed while Python started
                break
        self._loading_over.set()
