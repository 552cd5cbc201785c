import numpy as np
import pytest

from paretoscope import best_known
from paretoscope.engine.ageing import exact
from paretoscope.engine.ageing import model as ageing
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.libraries import library_of
from tests.support import SEARCHED_FRONTS, small_run


@pytest.mark.parametrize(("task", "damage", "lifespan"), SEARCHED_FRONTS)
def test_the_bundled_library_is_as_good_as_a_long_search(workspace, task, damage, lifespan):
    model = AgeingModel(AgeingSettings(task=task, damage=damage, lifespan=lifespan))
    front = library_of(model, workspace).front_for(model)
    assert front.hypervolume() >= 0.997 * SEARCHED_FRONTS[task, damage, lifespan]
    rows = front.optimal[::400]
    errors = exact.errors(front.table["wiring"][rows], front.table["regeneration"][rows], model.settings)
    np.testing.assert_allclose(front.table["error"][rows], errors, atol=1e-8)


def test_a_missing_library_is_built_once_and_the_runs_own_designs_compete(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(ageing, "LIBRARY_GRID", {"damage": [0.1], "lifespan": [20], "generations": [1]})
    run = small_run(tmp_path / "run", "exact", task="01101001", generations=20)
    evolve(run)
    assert library_of(run.model(), workspace) is None
    volume = best_known(run).hypervolume()
    library = library_of(run.model(), workspace)
    assert volume >= run.front().hypervolume() > library.front_for(run.model()).hypervolume()
    best_known(run, damage=0.5)
    assert library_of(run.model(), workspace) is library


def test_a_model_without_a_library_says_so(finished):
    with pytest.raises(UserError, match="'reservoir' has no library"):
        best_known(finished["reservoir"])
