"""A noise-free front for any ageing condition, at once, from the gallery's wirings."""

import numpy as np

from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.catalogue import model_for
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.search.replicates import advance
from paretoscope.engine.search.threads import ONE_THREAD
from paretoscope.engine.studies.folder import Study, members_of
from paretoscope.engine.workspace import GALLERY

SHORT_SEARCH = range(1, 41)


def exact_front(settings: AgeingSettings) -> Front:
    """The nearest bundled condition's wirings, scored for this one; for another task, a short search."""
    study, model = Study(GALLERY / "exact"), AgeingModel(settings.replace(method="exact"), {})
    kin = [
        member
        for member in members_of(study.manifest())
        if model.kinship() == model_for(member.settings).kinship()
    ]
    if kin:
        wanted = np.log([max(settings.damage, 1e-4), settings.lifespan])
        nearest = min(
            kin,
            key=lambda member: (
                np.abs(np.log([member.condition["damage"], member.condition["lifespan"]]) - wanted) @ (1, 0.3)
            ),
        )
        state = study.run(nearest.name).state()
    else:
        state = advance(model.step, {}, 0, range(1), SHORT_SEARCH, ONE_THREAD)
    return model.front(model.designs(state["population"]))
