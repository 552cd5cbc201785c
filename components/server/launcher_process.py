"""The launcher's program: it loads every model's kernels, then makes a process for each order.

Its arguments are the server's process id and temporary folder. Orders come pickled on standard input.
On standard output it writes `LOADED`, and then a line with the id of each process that it has made.
"""

import gc
import os
import pickle
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from threading import Event, Thread
from typing import IO, NoReturn

import psutil

from paretoscope.components.server import job_process

LOADED = b"paretoscope: the kernels are loaded\n"
NICENESS = 10
NEEDED_BY_JOBS = (
    "paretoscope.components.server.job_callback",
    "paretoscope.engine.runs.runner",
    "paretoscope.engine.studies.runner",
)


def main(server_pid: int, folder: str) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    _lower_priority()
    orders, replies = _take_the_pipes()
    with _ending_with(server_pid, folder):
        _load_kernels()
        # A fork is safe only on Linux, and only if no model has left a thread beside ours.
        may_fork = sys.platform == "linux" and psutil.Process().num_threads() == 2
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # jobs that end leave no zombies
    with suppress(EOFError, BrokenPipeError):
        replies.write(LOADED)
        while True:
            with _ending_with(server_pid, folder):
                order = pickle.load(orders)
            pid = job_process.fork(order, close=[orders, replies]) if may_fork else job_process.spawn(order)
            replies.write(b"%d\n" % pid)
    _end(folder)


def _lower_priority() -> None:
    """Yield to the server and the browser, so that the page stays responsive. Jobs inherit this."""
    process = psutil.Process()
    if psutil.WINDOWS:
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(NICENESS, process.nice()))


def _take_the_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Put the server's pipes out of the models' reach. What those print goes to standard error."""
    orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    with Path(os.devnull).open("r+b") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdin.fileno())
        os.dup2((sys.stderr or nowhere).fileno(), sys.stdout.fileno())
    return orders, replies


def _load_kernels() -> None:
    from paretoscope.engine import catalogue

    for module in NEEDED_BY_JOBS:
        import_module(module)
    for name in catalogue.model_names():
        with suppress(BaseException):  # a broken model's own jobs try again, and say what is wrong
            catalogue.warm_up(name)
    sys.stdout.flush()  # or every fork would print it again
    gc.freeze()  # so that forks go on sharing this memory


@contextmanager
def _ending_with(server_pid: int, folder: str) -> Iterator[None]:
    """Watch the server from a thread that is gone afterwards, since none may be running at a fork."""
    done = Event()

    def watch() -> None:
        if job_process.await_death(server_pid, unless=done):
            _end(folder)

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _end(folder: str) -> NoReturn:
    """Clear up after a server that has gone without closing. Its jobs notice that too, and save."""
    _, late = psutil.wait_procs(psutil.Process().children(), job_process.STOP_SECONDS)
    for process in late:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(server_pid=int(sys.argv[1]), folder=sys.argv[2])
