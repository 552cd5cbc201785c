"""Actions, and damaged files, through the app's own requests."""

import errno
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from paretoscope.components.library import lookup
from paretoscope.components.library.uploads import add_file
from paretoscope.components.studies.planning import listed_values
from paretoscope.components.talks import scenes
from paretoscope.engine import catalogue
from paretoscope.engine.errors import SettingsError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.workspace import TRASH_SECONDS
from tests.support import DATA, small_run

RELEASED_SCENES = DATA / "format-1" / "scenes.json"
DAMAGES = {
    "empty": lambda text: b"",
    "cut short": lambda text: text[: len(text) // 2],
    "a list": lambda text: b"[1, 2]",
    "wrong types": lambda text: json.dumps(dict.fromkeys(json.loads(text), 1)).encode(),
    "binary": lambda text: bytes(range(128, 256)),
    "nested": lambda text: b"[" * 100_000,
    "unreadable": lambda text: text,
}


@pytest.fixture(params=DAMAGES)
def damage(request, monkeypatch):
    def damage(file):
        file.write_bytes(DAMAGES[request.param](file.read_bytes()))
        if request.param == "unreadable":  # permissions do not stop root
            read = Path.read_bytes
            inode = file.stat().st_ino

            def refusing(path):
                if path == file and path.stat().st_ino == inode:
                    raise PermissionError(errno.EACCES, "Permission denied", str(path))
                return read(path)

            monkeypatch.setattr(Path, "read_bytes", refusing)

    return damage


def text_of(answer):
    return json.dumps(answer, ensure_ascii=False)


def own_scenes(workspace):
    return scenes.read(scenes.own_file(workspace)).scenes


def new_study(workspace, name):
    study = Study.create(workspace.root / name, plan("ageing", {}, {"damage": [0.1]}))
    study.update(state="stopped")
    return study


def test_a_damaged_run_or_front_leaves_its_neighbours_listed_and_can_be_deleted(
    workspace, finished, damage, ask, act
):
    for name in ("good", "bad"):
        shutil.copytree(finished["paper"].path, workspace.root / name)
    Run(workspace.root / "good").rename("The good one")
    front = add_file(workspace, b"1 2\n2 1\n", "front.txt")
    damage(workspace.root / "bad" / "manifest.json")
    damage(workspace.root / front / "front.json")
    assert ask("page")["patch"]["run"] == "gallery/ageing"
    for panel in ("run-chooser", "library-list"):
        text = text_of(ask(panel, run="good"))
        assert all(title in text for title in ("The good one", "bad (cannot be read)", f"{front} (cannot be"))
    assert "The good one" in text_of(ask("surface-controls", run="gallery/ageing"))
    for key in ("bad", front):
        assert act("delete", {"key": key})["notice"] == f"Deleted “{key} (cannot be read)”."


def test_a_damaged_study_leaves_the_page_its_menu_and_its_form(workspace, damage, ask):
    new_study(workspace, "good")
    damage(new_study(workspace, "bad").path / "study.json")
    assert ask("page", page="studies")["patch"]["study"] == "good"
    text = text_of(ask("page", page="studies", study="bad"))
    assert all(part in text for part in ("This study cannot be read", "Delete", "study-menu", "study-form"))
    menu = text_of(ask("study-menu", page="studies", study="bad"))
    assert "bad (cannot be read)" in menu and "Ageing, 1 condition" in menu


@pytest.mark.parametrize("nonsense", [{"axes": {}}, {"model": "gone"}, {"settings": {"damage": "x"}}])
def test_the_studies_page_does_not_open_on_a_plan_that_makes_no_sense(workspace, ask, nonsense):
    new_study(workspace, "bad").update(**nonsense)
    assert ask("page", page="studies")["patch"]["study"] == "gallery/pressure"


def test_damaged_scenes_leave_the_bundled_tours_and_are_never_overwritten(workspace, damage, ask, act):
    workspace.root.mkdir()
    file = Path(shutil.copy(RELEASED_SCENES, workspace.root))
    damage(file)
    with file.open("rb") as stream:
        content = stream.read()
    text = text_of(ask("tour-list"))
    assert (
        "Networks that age" in text
        and "Reservoirs that carry" in text
        and "scenes.json cannot be read" in text
    )
    assert "cannot be read" in act("remove-scene", {"scene": "any"})["error"]
    notice = act("save-scene", {"caption": "New"})["notice"]
    (kept,) = workspace.root.glob("scenes-damaged-*.json")
    assert kept.read_bytes() == content and kept.name in notice
    assert [scene.caption for scene in own_scenes(workspace)] == ["New"]


def test_released_scenes_open_whole_and_keep_their_identities_through_edits(workspace, act):
    workspace.root.mkdir()
    shutil.copy(RELEASED_SCENES, workspace.root)
    released = json.loads(RELEASED_SCENES.read_bytes())["scenes"]
    first, twin, other_twin, last = before = own_scenes(workspace)
    assert [scene.model_dump(exclude={"id"}) for scene in before] == released
    undo = act("remove-scene", {"scene": twin.id})["undo"]
    assert "already" in act("remove-scene", {"scene": twin.id})["notice"]
    assert "Nothing was moved" in act("move-scene", {"scene": other_twin.id, "before": twin.id})["notice"]
    assert own_scenes(workspace) == [first, other_twin, last]
    for _ in range(2):
        act(*undo)
        assert own_scenes(workspace) == before
    for _ in range(2):
        act("move-scene", {"scene": last.id, "before": other_twin.id})
        assert own_scenes(workspace) == [first, twin, last, other_twin]


def test_what_is_deleted_comes_back_whole_until_the_trash_is_old(workspace, finished, act):
    shutil.copytree(finished["paper"].path, workspace.root / "run")
    new_study(workspace, "study")
    front = add_file(workspace, b"1 2\n2 1\n", "front.txt")

    def contents():
        return {file: file.read_bytes() for file in workspace.root.rglob("*.*[nz]") if file.is_file()}

    before = contents()
    views = {"run": {"run": "run"}, front: {"run": front}, "study": {"page": "studies", "study": "study"}}
    undos = [act("delete", {"key": key}, **view)["undo"] for key, view in views.items()]
    assert list(workspace.root.glob("[!.]*")) == []
    assert [act(*undo)["go"] for undo in undos] == list(views.values())
    assert contents() == before

    undo = act("delete", {"key": "run"})["undo"]
    long_ago = time.time() - TRASH_SECONDS - 1
    os.utime(workspace.trash / undo[1]["ticket"], (long_ago, long_ago))
    act("delete", {"key": "study"})
    assert [path.name for path in workspace.trash.glob("*/*")] == ["study"]
    assert "no longer in the trash" in act(*undo)["error"]


def test_on_a_full_disk_deleting_frees_the_space_and_offers_no_undo(workspace, act, monkeypatch):
    new_study(workspace, "study")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "rename", full)
    assert act("delete", {"key": "study"})["undo"] is None
    assert list(workspace.root.rglob("study.json")) == []


def test_deleting_waits_for_a_stopped_job_to_let_go(workspace, act):
    study = new_study(workspace, "study")
    with ThreadPoolExecutor(1) as tab:
        with study.writing():
            reply = tab.submit(act, "delete", {"key": "study"})
            assert not wait([reply], 1.5).done
        assert reply.result()["undo"] and not study.path.exists()


def test_a_job_that_is_about_to_start_cannot_be_deleted(workspace, act):
    small_run(workspace.root / "run", "paper")
    assert "Stop it first" in act("delete", {"key": "run"})["error"]


@pytest.mark.parametrize(
    ("model", "name", "text", "values"),
    [
        ("ageing", "lifespan", "1, 500", ["1", "500"]),
        ("ageing", "lifespan", "1;500,", ["1", "500"]),
        ("ageing", "lifespan", "50,300,800", ["50", "300", "800"]),
        ("ageing", "lifespan", "300,1500", ["300", "1500"]),
        ("ageing", "damage", "0.04,0.1", ["0.04", "0.1"]),
        ("ageing", "task", "mux,maj", ["mux", "maj"]),
        ("reservoir", "objectives", "te+cost, te", ["te+cost", "te"]),
    ],
)
def test_a_list_that_has_one_reading_is_taken(model, name, text, values):
    assert listed_values(catalogue.model_class(model).settings_class, name, text) == values


@pytest.mark.parametrize(
    ("model", "name", "text", "advice"),
    [
        ("ageing", "lifespan", "1,500", "“1500” for one, or “1, 500” for 2"),
        ("ageing", "lifespan", "50, 1,500", "“1500” for one"),
        ("ageing", "damage", "0,1", "“0.1” for one, or “0, 1” for 2"),
        ("reservoir", "objectives", "te,cost", "“te+cost” for one, or “te, cost” for 2"),
    ],
)
def test_a_list_that_has_two_readings_is_asked_about(model, name, text, advice):
    with pytest.raises(SettingsError) as refusal:
        listed_values(catalogue.model_class(model).settings_class, name, text)
    assert advice in refusal.value.problems[name]


def test_a_study_starts_only_as_it_is_listed(workspace, act, ask):
    form = {"model": "ageing", "damage": "0.1, 0.2", "population": "8", "generations": "2"}
    draft = act("estimate", form)["patch"]["draft"]
    assert "1 × 2 × 1 = 2 conditions" in text_of(ask("forecast", draft=draft))
    for edit in ({"damage": "0.3"}, {"population": "10"}):
        reply = act("start-study", form | edit, draft=draft)
        assert "nothing was started" in reply["notice"] and reply["patch"]["draft"]["plan"] != draft["plan"]
    assert not workspace.root.exists()


def test_the_settings_card_has_the_values_of_the_generation_on_show(workspace, ask):
    changes = [{"generation": 20, "values": {"damage": 0.3}}]
    evolve(small_run(workspace.root / "run", "paper", changes=changes))

    def damage_shown(**view):
        facts = ask("settings", run="run", **view)["children"][0]["props"]["children"]
        return facts[1]["props"]["children"]

    assert damage_shown() == "0.3"
    assert damage_shown(frame=1) == "0.04"
    assert "began with δ 0.04, τ 70, and was steered: δ → 0.3 at generation 20." in text_of(
        ask("settings", run="run")
    )


def test_runs_with_equal_settings_have_different_names(workspace):
    for key, created in (("first", 1e9), ("second", 2e9), ("twin", 2e9)):
        small_run(workspace.root / key, "paper").update(created=created)
    names = lookup.titles(workspace, ["first", "second", "twin", "gallery/ageing"])
    assert len(set(names.values())) == 4 and names["gallery/ageing"] == "Ageing: multiplexer"
    assert names["first"] == f"mux, δ 0.04, τ 70 · {lookup.time_made(workspace, 'first')}"
