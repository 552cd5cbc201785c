import pytest

from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.rerun import rerun_warning
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.workspace import GALLERY
from tests.support import small_settings


def test_runs_that_lack_nothing_get_no_warning(finished):
    bundled = [Run(GALLERY / name) for name in ("ageing", "reservoir", "pressure/mux_0.7_50")]
    assert [rerun_warning(run) for run in [*finished.values(), *bundled]] == [""] * 7


@pytest.mark.parametrize("name", ["mux_0.7_50", "maj_0.01_1500"])
def test_bundled_exact_runs_say_that_their_seeds_are_missing(name):
    assert "will not reproduce" in rerun_warning(Run(GALLERY / "exact" / name))


def test_a_run_that_lost_its_seeds_says_so_and_does_not_go_on_without_them(tmp_path, finished):
    population = finished["paper"].state()["population"]
    seeds = {name: population[name] for name in ("wiring", "units", "regeneration")}
    run = Run.create(tmp_path / "run", small_settings("paper"), {"seeds": seeds})
    evolve(run, seconds=1e-9)
    assert rerun_warning(run) == ""
    (run.path / "inputs.npz").unlink()
    assert "inputs.npz" in rerun_warning(Run(run.path))
    with pytest.raises(UserError, match=r"inputs\.npz is missing"):
        evolve(Run(run.path))


def test_a_run_that_lost_its_signal_is_not_repeated_on_the_bundled_images(tmp_path):
    run = Run.create(tmp_path / "run", small_settings("reservoir", images="holiday"), {})
    with pytest.raises(UserError, match="cannot be repeated"):
        rerun_warning(run)


def test_the_manifest_of_a_run_without_inputs_does_not_mention_them(finished):
    assert "inputs" not in (finished["paper"].path / "manifest.json").read_text()
