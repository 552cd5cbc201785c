"""Windows refuses to touch a file that is open elsewhere. These tests inject its refusals."""

import errno
import itertools
import os
from collections import defaultdict
from pathlib import Path

import pytest

from paretoscope.engine.runs import archive, files
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.studies.runner import run_study
from tests.support import assert_same_state, small_run


def refuse(patch, owner, name, is_busy):
    real = getattr(owner, name)

    def call(*arguments, **options):
        if is_busy(*arguments):
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(*arguments, **options)

    patch.setattr(owner, name, call)


@pytest.fixture
def often_busy(monkeypatch):
    """Every other attempt to read, move or delete a file fails."""
    for owner, name in ((os, "replace"), (os, "rename"), (Path, "unlink"), (Path, "read_bytes")):
        turns = defaultdict(lambda: itertools.cycle([True, False]))

        def is_busy(path, *_, turns=turns):
            return next(turns[path])

        refuse(monkeypatch, owner, name, is_busy)


def test_a_run_is_written_read_renamed_and_deleted_among_busy_files(tmp_path, finished, often_busy):
    run = small_run(tmp_path / "run", "paper")
    run.request("continue")
    assert evolve(run).state == "finished"
    run.rename("Mine")
    copy = archive.unpack(archive.pack(run), tmp_path / "copy")
    assert copy.title() == "Mine"
    assert_same_state(copy.state(), finished["paper"].state())
    run.delete()
    assert list(tmp_path.iterdir()) == [copy.path]


@pytest.mark.parametrize("replicates", [1, 2])
def test_a_study_finishes_among_busy_files(tmp_path, finished, often_busy, replicates):
    sizes = {"population": 8, "generations": 2, "replicates": replicates}
    study = Study.create(tmp_path / "study", plan("ageing", sizes, {"damage": [0.1]}))
    assert run_study(study, 1).state == "finished"
    assert len(study.outcomes()) == 1


def test_a_checkpoint_that_is_kept_open_is_skipped(tmp_path, finished, monkeypatch):
    run = small_run(tmp_path / "run", "paper")
    reached = [0]
    monkeypatch.setattr(files, "PATIENCE", 0)
    refuse(
        monkeypatch, os, "replace", lambda _, target: Path(target).name == "state.npz" and reached[-1] < 30
    )
    assert evolve(run, report=lambda now: reached.append(now.generation)).state == "finished"
    assert_same_state(run.state(), finished["paper"].state())


def test_a_run_that_is_kept_open_is_not_half_deleted(tmp_path, monkeypatch):
    run = small_run(tmp_path / "run", "paper")
    monkeypatch.setattr(files, "PATIENCE", 0)
    refuse(monkeypatch, os, "replace", lambda *_: True)
    with pytest.raises(PermissionError):
        run.delete()
    assert run.manifest().state == "new"
