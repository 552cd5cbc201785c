"""A study's unit of work: one whole run on one core."""

import tempfile
from pathlib import Path
from threading import Event
from typing import Any

from paretoscope.engine import catalogue
from paretoscope.engine.runs import archive
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import NEVER
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.table import State


class WorkerLost(Exception):
    """A task's process died. The task may or may not be to blame."""


def run_task(
    model: str, settings: dict[str, Any], inputs: State, seconds: float | None, stop: Event = NEVER
) -> bytes:
    """The run as an archive, so that no disk need be shared."""
    with tempfile.TemporaryDirectory(prefix="paretoscope-") as folder:
        run = Run.create(
            Path(folder, "run"), catalogue.model_class(model).settings_class.parse(settings), inputs
        )
        evolve(run, workers=1, seconds=seconds, stop=stop)
        return archive.pack(run)
