"""Replay: a scrubber over a run's snapshots."""

from typing import Any

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import cleared
from paretoscope.engine.runs.job import ACTIVE

MILLISECONDS_A_FRAME = 180


@region("replay")
def scrubber(context: Context) -> list[Any]:
    if not context.model_class or not (snapshots := context.run.snapshots()):
        return []
    manifest = context.run.status()
    if manifest.state in ACTIVE or not manifest.generation:
        return []
    frames = [generation for generation in snapshots if generation < manifest.generation]
    slider = widgets.slider(
        "Generation", keys.FRAME, frames, manifest.generation, "inline", playable=MILLISECONDS_A_FRAME
    )
    return [
        slider,
        None
        if context.view[keys.FRAME] is None
        else widgets.setter("End replay", cleared(keys.FRAME), quiet=True),
    ]
