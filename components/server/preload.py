"""Imported by the process that jobs are forked from, so that a job has nothing left to load."""

import gc
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Event, Thread

from threadpoolctl import threadpool_limits

from paretoscope.components.server.job_process import lower_priority


@contextmanager
def _ending_with_the_server() -> Iterator[None]:
    """The fork server looks for its parent only once it has loaded, which can mean 20 s of compiling."""
    server, done = os.getppid(), Event()

    def watch() -> None:
        while not done.wait(0.1):
            if os.getppid() != server:
                os._exit(0)

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()  # no thread may be running at a fork


def _load() -> None:
    from paretoscope.engine import catalogue

    import_module("paretoscope.components.server.jobs")
    import_module("paretoscope.engine.studies.runner")
    for name in catalogue.model_names():
        catalogue.model_class(name)
        with threadpool_limits(1):  # BLAS threads do not survive a fork
            catalogue.warm_up(name)


lower_priority()
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
with _ending_with_the_server():
    _load()
gc.freeze()
