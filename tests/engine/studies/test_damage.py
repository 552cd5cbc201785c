import json
import shutil

import pytest

from paretoscope.engine.errors import UserError
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.studies.runner import run_study
from tests.engine.studies.support import assert_same_results, new_study


@pytest.fixture
def study(tmp_path, reference):
    return Study(shutil.copytree(reference.path, tmp_path / "study"))


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}


def changed(**values):
    return lambda data: json.dumps(json.loads(data) | values).encode()


HARMS = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "a list": lambda data: b"[1, 2]",
    "binary": lambda data: bytes(range(256)),
    "nested": lambda data: b"[" * 100_000,
    "wrong type": changed(settings=[]),
    "wrong format": changed(format="one"),
    "wrong time": changed(created=1e300),
}
PLAN_HARMS = {
    "no settings": changed(settings={}),
    "empty axis": changed(axes={"damage": []}),
    "bad value": changed(axes={"damage": ["much"]}),
    "unknown model": changed(model="none"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_member_is_named_and_the_others_are_shown(study, reference, harm):
    file = study.path / "mux_0.04_300" / "manifest.json"
    assert study.damaged() == {}
    file.write_bytes(HARMS[harm](file.read_bytes()))
    assert study.outcomes() == [reference.outcomes()[index] for index in (0, 2, 3)]
    assert list(study.damaged()) == ["mux_0.04_300"]
    assert "manifest.json" in study.status().failures["mux_0.04_300"]


@pytest.mark.parametrize("harm", HARMS | PLAN_HARMS)
def test_a_damaged_plan_is_named(study, harm):
    file = study.path / "study.json"
    file.write_bytes((HARMS | PLAN_HARMS)[harm](file.read_bytes()))
    for use in (Study.outcomes, run_study):
        with pytest.raises(UserError, match="no model called" if harm == "unknown model" else r"study\.json"):
            use(study)


def test_resume_makes_damaged_members_again_and_keeps_what_was_there(study, reference):
    (study.path / "mux_0.04_50" / "state.npz").write_bytes(b"junk")
    (study.path / "mux_0.04_50" / "notes.txt").write_text("mine")
    (study.path / "mux_0.3_50" / "manifest.json").unlink()
    before = [contents(study.path / name) for name in ("mux_0.04_50", "mux_0.3_50")]
    sound = study.run("mux_0.3_300").version()
    assert (study.status().state, len(study.outcomes())) == ("failed", 2)
    run_study(study)
    assert study.status().state == "finished"
    assert_same_results(study, reference)
    assert [contents(folder) for folder in sorted((study.path / "damaged").iterdir())] == before
    assert study.run("mux_0.3_300").version() == sound


def test_resume_makes_only_the_damaged_replicate_again(tmp_path, reference):
    study = new_study(tmp_path / "study")
    run_study(study, 1, report=lambda now: now.done == 2 and study.request("stop"))
    (study.parts / "mux_0.04_50.0" / "state.npz").write_bytes(b"")
    done = []
    assert run_study(study, report=lambda now: done.append(now.done)).state == "finished"
    assert min(done) == 1
    assert_same_results(study, reference)


def test_a_member_that_started_from_its_kin_is_made_again_from_the_same_seeds(tmp_path):
    manifest = plan(
        "ageing", {"method": "exact", "population": 20, "generations": 6}, {"damage": [0.02, 0.5]}
    )
    whole = Study.create(tmp_path / "whole", manifest)
    run_study(whole)
    study = Study(shutil.copytree(whole.path, tmp_path / "study"))
    (study.path / "mux_0.5_300" / "inputs.npz").write_bytes(b"junk")
    assert list(study.damaged()) == ["mux_0.5_300"]
    run_study(study)
    assert_same_results(study, whole)


def test_a_flipped_byte_spoils_no_figure_and_is_repaired_by_resuming(study, reference):
    file = study.path / "mux_0.04_50" / "state.npz"
    data = bytearray(file.read_bytes())
    data[120] ^= 0xFF
    file.write_bytes(data)
    assert study.outcomes() == reference.outcomes()
    with pytest.raises(UserError, match="damaged"):
        study.run("mux_0.04_50").front()
    run_study(study)
    assert_same_results(study, reference)
