import pytest
from hypothesis import settings

from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.workspace import Workspace
from tests.support import small_run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("PARETOSCOPE_WORKSPACE", str(tmp_path / "workspace"))


@pytest.fixture
def workspace():
    return Workspace()


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A small finished run of each kind. Tests must not change them."""
    folder = tmp_path_factory.mktemp("finished")
    runs = {kind: small_run(folder / kind, kind) for kind in ("paper", "exact", "nsga2", "reservoir")}
    for run in runs.values():
        evolve(run)
    return runs
