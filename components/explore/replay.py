"""Replay: a scrubber over a run's snapshots."""

from typing import Any

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.engine.runs.job import ACTIVE

MILLISECONDS_A_FRAME = 180


@region("replay", ["run", "state", "frame"])
def scrubber(context: Context) -> list[Any]:
    if not context.model_name or not (snapshots := context.run.snapshots()):
        return []
    manifest = context.run.status()
    if manifest.state in ACTIVE or not manifest.generation:
        return []
    frames = [generation for generation in snapshots if generation < manifest.generation]
    slider = widgets.slider(
        "Generation", "frame", frames, manifest.generation, "inline", playable=MILLISECONDS_A_FRAME
    )
    return [
        slider,
        None if context.view.frame is None else widgets.setter("End replay", {"frame": None}, quiet=True),
    ]
