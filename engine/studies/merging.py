"""Makes one run out of the runs of its replicates."""

from pathlib import Path

from paretoscope.engine.runs.folder import Run, reached, storable
from paretoscope.engine.search.replicates import merge
from paretoscope.engine.search.stopping import raise_if_stopped
from paretoscope.engine.settings import Settings


def merge_runs(parts: list[Run], settings: Settings, folder: Path) -> None:
    """Fill an empty folder with the run that these settings give."""
    run = Run.create(folder, settings, parts[0].inputs)
    numbers = settings.replicate_numbers()
    model = run.model()
    state = merge([part.state() for part in parts], numbers)
    run.save(state)
    for generation in set.intersection(*(set(part.snapshots()) for part in parts)):
        raise_if_stopped()
        merged = merge([part.state(generation) for part in parts], numbers)
        run.save_snapshot(generation, model.highlights(merged["population"]))
    run.update(
        state="finished" if reached(state) == settings.generations else "stopped",
        generation=reached(state),
        seconds=sum(part.manifest().seconds for part in parts),
        inputs=list(run.inputs),
        summary=storable(model.summary(state["population"])),
        replicates=[part.summaries()[0] for part in parts],
    )
