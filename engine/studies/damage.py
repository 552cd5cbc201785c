"""Tells whether a study's stored run can be read."""

from contextlib import suppress
from pathlib import Path
from threading import Condition

from cachetools import LRUCache, cached

from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run

NEEDED = ("manifest.json", "state.npz", "inputs.npz")


def _fingerprint(run: Run) -> tuple[Path | int, ...]:
    parts: list[Path | int] = [run.path.absolute(), run.path.exists()]
    for name in NEEDED:
        with suppress(OSError):
            stat = (run.path / name).stat()
            parts += [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    return tuple(parts)


# Every panel of a study asks about every member, and finding out means reading it through.
@cached(LRUCache(30_000), key=_fingerprint, condition=Condition())
def damage_of(run: Run) -> str:
    """What is wrong with the run. Empty if it is sound, or is not there yet."""
    try:
        if run.path.exists() and not run.state():
            return f"The run {run.path.name} is damaged: state.npz is missing."
        _ = run.inputs
    except UserError as error:
        return str(error)
    return ""
