"""Whether repeating a run from its settings and inputs gives that run again."""

import numpy as np
from threadpoolctl import threadpool_limits

from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.search.replicates import advance
from paretoscope.engine.search.threads import ONE_THREAD


def rerun_warning(run: Run) -> str:
    """Why a rerun will differ from the run; empty if it will not. Raises if there can be no rerun."""
    if run.inputs:
        return ""
    settings = run.settings()
    for name in settings.folder_settings():
        if getattr(settings, name):
            raise UserError(
                f"This run cannot be repeated: inputs.npz, which held what it read from its {name}, "
                f"is missing. Start a new run with the same {name}."
            )
    if run.manifest().inputs or _had_seeds_from_a_study(run):
        return (
            "This rerun will not reproduce the run. That started from seeds, such as the designs of a "
            "study's other conditions, and its inputs.npz with them is missing; bundled runs leave it out. "
            "The rerun has the same settings but starts from scratch, so it finds another front."
        )
    return ""


def _had_seeds_from_a_study(run: Run) -> bool:
    """Not every manifest lists its inputs, but seeds show: without them the first generation differs."""
    model = run.model(1)
    if not model.sharing_group() or not run.manifest().generation:
        return False
    settings = model.settings
    with threadpool_limits(1):
        fresh = advance(model.step, {}, settings.seed, settings.replicate_numbers(), range(1, 2), ONE_THREAD)
    stored = run.progress()
    names = [measure.name for measure in model.objectives if measure.name in stored]
    return not all(np.isclose(fresh["progress"][name][0], stored[name][0], rtol=1e-4) for name in names)
