import pytest

from paretoscope.engine.studies.runner import run_study
from tests.engine.studies.support import new_study


@pytest.fixture(scope="package")
def reference(tmp_path_factory):
    """A finished study. Tests must not change it."""
    study = new_study(tmp_path_factory.mktemp("studies") / "one-worker")
    assert run_study(study, workers=1).state == "finished"
    return study
