"""A noise-free front for any ageing condition, at once, from the gallery's wirings."""

from typing import Any

import numpy as np

from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import TASKS, AgeingSettings
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.search.replicates import advance
from paretoscope.engine.search.threads import ONE_THREAD
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import GALLERY

SHORT_SEARCH = range(1, 41)


def exact_front(settings: AgeingSettings) -> Front:
    """The nearest bundled condition's wirings, scored for this one; for another task, a short search."""
    study = Study(GALLERY / "exact")
    model = AgeingModel(settings.replace(method="exact"))
    members = [
        member for member in study.members() if TASKS[member.condition["task"]] == settings.truth_table
    ]
    if members:
        nearest = min(members, key=lambda member: _distance(member.condition, settings))
        state = study.run(nearest.name).state()
    else:
        state = advance(model.step, {}, 0, range(1), SHORT_SEARCH, ONE_THREAD)
    return model.front(model.designs(state["population"]))


def _distance(condition: dict[str, Any], settings: AgeingSettings) -> float:
    """In ratios. The best wirings depend less on τ than on δ."""
    in_damage = np.log(condition["damage"] / max(settings.damage, 1e-4))
    in_lifespan = np.log(condition["lifespan"] / settings.lifespan)
    return abs(in_damage) + 0.3 * abs(in_lifespan)
