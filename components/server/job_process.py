"""A job's process: how it is made, and how processes watch each other.

An *order* is a pickled function, which the process calls and then ends. Processes are watched by
their ids, not through pipes: a pipe stays open in every process that the server's host has forked.
"""

import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from threading import Event
from typing import IO, NoReturn

import psutil

STOP_SECONDS = 3  # for a job to save and end, once its server is going or gone
WATCH_SECONDS = 0.1  # between looks at another process


def fork(order: bytes, close: Iterable[IO[bytes]]) -> int:
    """Returns the id of the new process, which does not keep the files in `close`."""
    pid = os.fork()
    if pid == 0:
        for file in close:
            file.close()
        _obey(order)
    return pid


def spawn(order: bytes) -> int:
    """Returns the id of the new process. Slower than a fork, since it loads everything anew."""
    process = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE)
    assert process.stdin
    with process.stdin as pipe:
        pipe.write(order)
    return process.pid


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def await_death(pid: int, unless: Event) -> bool:
    """Wait until a process has ended. False means that the event came first."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while is_alive(process):
            if unless.wait(WATCH_SECONDS):
                return False
    return True


def _obey(order: bytes) -> NoReturn:
    try:
        if sys.platform != "win32":
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # a study waits for its workers
        function = pickle.loads(order)
        function()
        sys.stdout.flush()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)  # a fork must not return into the launcher's loop


if __name__ == "__main__":
    _obey(sys.stdin.buffer.read())
