"""Tells whether a study's stored run can be read."""

import os
import zipfile
from contextlib import suppress
from threading import Condition

from cachetools import LRUCache, cached

from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run

ARRAYS = ("state.npz", "inputs.npz")


def _fingerprint(run: Run) -> tuple[str | int, ...]:
    folder = str(run.path.absolute())
    parts: list[str | int] = [folder, run.path.exists()]
    for name in (run.manifest_file, *ARRAYS):
        with suppress(OSError):
            stat = os.stat(f"{folder}/{name}")  # noqa: PTH116, since pathlib would take most of the time
            parts += [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    return tuple(parts)


@cached(LRUCache(30_000), key=_fingerprint, condition=Condition())
def damage_of(run: Run) -> str:
    """What shows without unpacking the run, since every panel asks about every member.

    Empty if it looks sound, or is not there yet.
    """
    if not run.path.exists():
        return ""
    try:
        run.settings()
        run.summaries()
        for name in ARRAYS:
            if name == "state.npz" or (run.path / name).exists():
                with run.reading(name) as path:
                    zipfile.ZipFile(path).close()
    except UserError as error:
        return str(error)
    return ""


def reads_through(run: Run) -> bool:
    """The slow and sure test, for a writer that is to build on the run."""
    try:
        _ = run.inputs
        return bool(run.state())
    except UserError:
        return False
