"""Loads a model's kernels in a way that can be stopped.

Nothing can interrupt LLVM, so what is not in numba's cache yet is compiled by a process of its own.
"""

import os
import subprocess
import sys
import threading
import time

from numba.core import event

from paretoscope.engine import catalogue
from paretoscope.engine.runs.job import POLL
from paretoscope.engine.search.stopping import raise_if_stopped


def warm_up(model: str) -> None:
    try:
        with event.install_listener("numba:compile", _OnlyFromCache()):
            catalogue.warm_up(model)
    except _NotCached:
        _fill_cache(model)
        catalogue.warm_up(model)  # if the other process failed, this one compiles, or says why not


class _NotCached(Exception):
    pass


class _OnlyFromCache(event.Listener):
    """Refuses to let this thread compile what could come from the cache."""

    def __init__(self) -> None:
        self.thread = threading.current_thread()

    def on_start(self, compilation: event.Event) -> None:
        if threading.current_thread() is self.thread and compilation.data["dispatcher"].stats.cache_path:
            raise _NotCached

    def on_end(self, compilation: event.Event) -> None:
        pass


def _fill_cache(model: str) -> None:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, model],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is the parent's to handle
    ) as compiler:
        try:
            while compiler.poll() is None:
                raise_if_stopped()
                time.sleep(POLL)
        finally:
            compiler.kill()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # the parent writes nothing: this returns when the pipe closes
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    catalogue.warm_up(sys.argv[1])
