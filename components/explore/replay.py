"""Replay: a scrubber over a run's snapshots."""

from typing import Any

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import cleared
from paretoscope.engine.runs.job import ACTIVE

FRAME_MILLISECONDS = 180


@region("replay")
def scrubber(context: Context) -> list[Any]:
    """Only for a run that has snapshots, and is not going on."""
    if not context.model_class or context.view[keys.BEST_KNOWN]:
        return []
    snapshots = context.run.snapshots()
    if not snapshots:
        return []
    status = context.run.status()
    latest = status.generation
    if status.state in ACTIVE or latest == 0:
        return []
    earlier = [generation for generation in snapshots if generation < latest]
    slider = widgets.slider("Generation", keys.FRAME, earlier, latest, "inline", playable=FRAME_MILLISECONDS)
    is_replaying = context.frame is not None
    end = widgets.setter("End replay", cleared(keys.FRAME), quiet=True)
    return [slider, end if is_replaying else None]
