"""A progress bar on standard error, and a Ctrl-C that lets a job save first."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event

from tqdm import tqdm

from paretoscope.engine.runs.job import JobManifest
from paretoscope.engine.words import duration

NOTES = {"queued": "waiting for another job in this workspace", "paused": "paused"}
STOPPING = b"\nStopping. What is done so far is saved.\n"


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[JobManifest, int, int], None]]:
    """Yields a function to call with the manifest, the work done and the work in all."""
    layout = "{percentage:3.0f}%|{bar:30}| {n:,}/{total:,} " + unit + " [{elapsed}] {desc}"
    with tqdm(
        total=1, bar_format=layout, delay=1e-9, mininterval=0.1 if sys.stderr.isatty() else 2, miniters=0
    ) as bar:

        def show(manifest: JobManifest, done: int, total: int) -> None:
            left = f"{duration(manifest.seconds_left)} left" if manifest.seconds_left else ""
            bar.total = total or 1
            bar.set_description_str(NOTES.get(manifest.state, left), refresh=manifest.state in NOTES)
            bar.update(done - bar.n)

        yield show


@contextmanager
def stop_on_signal() -> Iterator[Event]:
    """The first Ctrl-C or SIGTERM sets the event and says so; a second ends the process at once."""
    stop = Event()
    numbers = (signal.SIGINT, signal.SIGTERM)

    def handle(*_: object) -> None:
        stop.set()
        with suppress(OSError):
            os.write(2, STOPPING)  # `print` fails if the signal came in the middle of another
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

    before = [signal.signal(number, handle) for number in numbers]
    try:
        yield stop
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
