import io
import json
import shutil
import zipfile

import numpy as np
import pytest

from paretoscope.engine.errors import UserError
from paretoscope.engine.runs import archive, files
from paretoscope.engine.runs.folder import Run
from tests.support import assert_same_state, small_run


@pytest.fixture
def copy(tmp_path, finished):
    return Run(shutil.copytree(finished["paper"].path, tmp_path / "copy"))


def test_a_folder_that_holds_something_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    for target in (tmp_path, tmp_path / "thesis.tex"):
        with pytest.raises(UserError, match="already holds something"):
            small_run(target, "paper")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["years of work"]
    (tmp_path / "empty").mkdir()
    assert small_run(tmp_path / "empty", "paper").manifest().state == "new"


@pytest.mark.parametrize("name", ["manifest.json", "state.npz"])
@pytest.mark.parametrize("keep", [0, 0.5, None])
def test_a_damaged_file_is_named(copy, name, keep):
    data = (copy.path / name).read_bytes()
    (copy.path / name).unlink() if keep is None else (copy.path / name).write_bytes(
        data[: int(keep * len(data))]
    )
    with pytest.raises(UserError, match=name):
        copy.front()


@pytest.mark.parametrize(
    "harm",
    [
        {"wiring": np.zeros((40, 2, 2), np.int8)},
        {"units": np.full((40, 2), 99, np.int8)},
        {"regeneration": np.full(40, np.nan)},
        {"connections": np.full(40, 999, np.int16)},
        {"error": np.zeros(3)},
    ],
)
def test_arrays_that_the_kernels_could_not_take_are_refused(copy, harm):
    state = copy.state()
    files.write_tables(copy.path / "state.npz", state | {"population": state["population"] | harm})
    with pytest.raises(UserError, match="damaged"):
        copy.front()


def test_a_newer_format_says_so(copy):
    (copy.path / "manifest.json").write_text(json.dumps({"format": 2, "novelty": 1}))
    with pytest.raises(UserError, match="newer Paretoscope"):
        copy.front()


def test_a_dead_writer_leaves_an_interrupted_run(copy):
    copy.update(state="running")
    assert copy.status().state == "interrupted"


@pytest.mark.parametrize("kind", ["paper", "exact", "reservoir"])
def test_an_archive_gives_the_same_run(tmp_path, finished, kind):
    run = archive.unpack(archive.pack(finished[kind]), tmp_path / "run")
    assert_same_state(run.state(), finished[kind].state())
    assert run.snapshots() == finished[kind].snapshots() and run.manifest() == finished[kind].manifest()


def pickled():
    buffer = io.BytesIO()
    np.savez(buffer, **{"population/wiring": np.array([{}], object)})
    return buffer.getvalue()


@pytest.mark.parametrize(
    "members",
    [
        {"../escaped.txt": b"x"},
        {"/tmp/escaped.txt": b"x"},
        {"replay/../../escaped.txt": b"x"},
        {"state.npz": b"junk"},
        {"state.npz": None},
        {"manifest.json": b"[]"},
        {"replay/000001.npz": b""},
        {"state.npz": pickled()},
        {"inputs.npz": b"junk"},
    ],
)
def test_a_damaged_archive_is_refused_whole(tmp_path, finished, members):
    whole, buffer = zipfile.ZipFile(io.BytesIO(archive.pack(finished["paper"]))), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as harmed:
        for name, data in ({name: whole.read(name) for name in whole.namelist()} | members).items():
            if data is not None:
                harmed.writestr(name, data)
    with pytest.raises(UserError, match="nothing was opened"):
        archive.unpack(buffer.getvalue(), tmp_path / "inner" / "run")
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


def test_an_archive_that_is_cut_short_or_too_large_is_refused(tmp_path, finished, monkeypatch):
    data = archive.pack(finished["paper"])
    with pytest.raises(UserError, match="nothing was opened"):
        archive.unpack(data[:-100], tmp_path / "run")
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(UserError, match="more than"):
        archive.unpack(data, tmp_path / "run")


@pytest.mark.parametrize(
    "key",
    [
        "..",
        "../workspace",
        "/etc",
        "gallery/../..",
        "gallery/ageing/../..",
        ".hidden",
        "a\\..\\..",
        "C:/x",
        "",
    ],
)
def test_a_key_cannot_leave_the_workspace(workspace, key):
    (workspace.root / ".hidden").mkdir(parents=True)
    with pytest.raises(UserError, match="nothing called"):
        workspace.path(key)
