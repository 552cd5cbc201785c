import shutil

import pytest

from paretoscope.engine.ageing.network import from_records
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from tests.components.ageing.cases import POPULATION, ROW, SETTINGS, WEIGHTS


@pytest.fixture(scope="session")
def made_up_run(tmp_path_factory):
    """A finished run whose population is that of `cases`."""
    count = len(POPULATION["error"])
    run = Run.create(
        tmp_path_factory.mktemp("ageing") / "run", SETTINGS.replace(population=count, generations=1)
    )
    evolve(run)
    chain = [[[1], [0], [0]], [[1]], [[1]]]
    # A first unit that hears an input but reaches no output, which no view may show.
    with_dead_unit = [[[1, *row] for row in WEIGHTS[0]], [[0, 0, 0], *WEIGHTS[1]], WEIGHTS[2]]
    records = [
        {"weights": with_dead_unit if row == ROW else chain, "regeneration": 1} for row in range(count)
    ]
    state = run.state()
    run.save(state | {"population": state["population"] | from_records(records) | POPULATION})
    return run


@pytest.fixture
def on_run(made_up_run, workspace, context_of):
    """Makes a context of that run, with the network of `cases` chosen."""
    shutil.copytree(made_up_run.path, workspace.root / "run")
    return lambda **view: context_of(**{"run": "run", "selected": ROW} | view)
