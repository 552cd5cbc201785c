"""Where a study's tasks run: local processes or a Dask cluster, both behind an `Executor`."""

import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from engine import catalogue
from engine.errors import UserError
from engine.runs import archive
from engine.runs.folder import Run
from engine.runs.runner import evolve
from engine.table import State

CONNECT_SECONDS = 4
_dismissed = threading.Event()


def run_task(model: str, settings: dict[str, Any], inputs: State, seconds: float | None) -> bytes:
    """One whole run on one core, returned as an archive, so that no disk need be shared."""
    with tempfile.TemporaryDirectory(prefix="paretoscope-") as folder:
        run = Run.create(Path(folder, "run"), catalogue.settings_class(model).parse(settings), inputs)
        evolve(run, workers=1, seconds=seconds, stop=_dismissed)
        return archive.pack(run)


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    line, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _leave_with_parent, (line,))
    try:
        yield pool
    finally:
        our_end.close()
        pool.shutdown(cancel_futures=True)


def _leave_with_parent(line: Connection) -> None:
    """In a worker: when the line closes, because the study ended or was killed, tidy up and exit."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            line.recv()
        _dismissed.set()
        time.sleep(2)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the study's to handle
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster_pool(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            "A scheduler needs Dask. In the project's folder, run: pip install '.[cluster]'"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}. ({error})") from None
    with client:
        yield client.get_executor(pure=False)
