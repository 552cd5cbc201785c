"""An action happens once, to the thing that was meant, and is answered."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from paretoscope.components.talks import scenes
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study
from tests.browser.driver import (
    await_state,
    button,
    click,
    double_click,
    drag,
    fill,
    open_the_form,
    press,
    settle,
    view,
    visit,
)
from tests.components.client import act
from tests.support import DATA, small_run, wait_for

GAPS = pytest.mark.parametrize("gap", [0, 900])  # before the reply, and after the page has changed
SMALL_STUDY = {"task": "mux", "lifespan": 50, "population": 8, "generations": 3}


def empty(root):
    """Stop the runs, and remove all but the locks."""
    for run in (Run(path) for path in root.glob("*") if Run.is_at(path)):
        run.request("stop")
        wait_for(lambda run=run: run.status().state not in ACTIVE)
    for folder in root.glob("*/"):
        shutil.rmtree(folder)
    (root / "scenes.json").unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def empty_workspace(server):
    server.workspace.root.mkdir(exist_ok=True)
    empty(server.workspace.root)
    yield
    empty(server.workspace.root)


@pytest.fixture
def orders(page):
    """The names of the actions that the page has sent."""
    names = []
    page.on(
        "request", lambda sent: sent.url.endswith("/action") and names.append(sent.post_data_json["name"])
    )
    return names


def folders(server):
    return sorted(path.name for path in server.workspace.root.glob("[!.]*/"))


def captions(server):
    return [scene.caption for scene in scenes.read(scenes.own_file(server.workspace)).scenes]


def notices(page):
    return page.locator(".notice span").all_inner_texts()


def scene_button(page, caption, name):
    return page.locator(".listed", has_text=caption).first.get_by_role("button", name=name)


def copy_runs(server, finished, *names):
    for name in names:
        Run(shutil.copytree(finished["paper"].path, server.workspace.root / name)).rename(name)


@GAPS
def test_evolve_step_stop_and_resume_act_once(page, server, orders, gap):
    visit(page)
    open_the_form(page)
    fill(page, population=20, generations=200_000, replicates=1)
    double_click(page, "Evolve", gap)
    await_state(page, "running")
    (key,) = folders(server)
    run = Run(server.workspace.path(key))
    double_click(page, "Pause", gap)
    await_state(page, "paused")
    paused = run.manifest().generation
    double_click(page, "Step", gap)
    wait_for(lambda: run.manifest().generation > paused)
    double_click(page, "Stop", gap)
    await_state(page, "stopped")
    assert run.manifest().generation == paused + 1
    double_click(page, "Resume", gap)
    await_state(page, "running")
    assert orders == ["evolve", "request", "request", "request", "resume"] and notices(page) == []


@GAPS
@pytest.mark.parametrize(
    ("name", "query"), [("Evolve onward", "if_damage=0.3"), ("Run it again", "tab=progress")]
)
def test_a_run_from_a_run_is_made_once(page, server, finished, name, query, gap):
    copy_runs(server, finished, "first")
    visit(page, f"?run=first&{query}")
    double_click(page, name, gap)
    page.wait_for_function("() => scope.view.run !== 'first' && scope.view.state === 'finished'")
    assert folders(server) == [view(page)["run"], "first"]


def test_enter_pressed_twice_makes_one_run(page, server):
    visit(page)
    open_the_form(page)
    fill(page, population=8, generations=3)
    for _ in range(2):
        page.keyboard.press("Enter")
    page.wait_for_function("() => scope.view.run.startsWith('ageing') && scope.view.state === 'finished'")
    assert folders(server) == [view(page)["run"]]


def test_a_run_starts_though_the_reply_is_lost(page, server, expected_errors):
    expected_errors.append("net::ERR_FAILED")
    visit(page)
    page.route("**/action", lambda route: route.fetch() and route.abort())
    open_the_form(page)
    fill(page, population=8, generations=3)
    press(page, "Evolve")
    assert "may not have been done" in page.locator(".notice.bad").inner_text()
    page.close()
    (key,) = folders(server)
    wait_for(lambda: Run(server.workspace.path(key)).manifest().state == "finished")


@GAPS
def test_a_study_is_started_once_as_listed_and_deleted_once(page, server, gap):
    visit(page, "?page=studies")
    fill(page, **SMALL_STUDY, damage="0,1")
    press(page, "Estimate the time")
    assert "Write “0.1” for one" in page.locator("#study-form .complaint:not(:empty)").inner_text()
    fill(page, damage="0.1, 0.2")
    press(page, "Estimate the time")
    button(page, "Start this study").wait_for()
    assert page.locator(".conditions .badge").all_inner_texts() == ["mux", "0.1", "0.2", "50"]
    fill(page, damage="0.3")
    button(page, "Start this study").wait_for(state="detached")
    press(page, "Estimate the time")
    double_click(page, "Start this study", gap)
    button(page, "Delete").wait_for()
    (key,) = folders(server)
    manifest = Study(server.workspace.path(key)).manifest()
    assert (manifest.state, manifest.axes["damage"]) == ("finished", [0.3])
    page.on("dialog", lambda dialog: dialog.accept())
    double_click(page, "Delete", gap)
    page.wait_for_function("() => scope.view.study === 'gallery/pressure'")
    assert folders(server) == []
    press(page, "Undo")
    page.wait_for_function("key => scope.view.study === key", arg=key)
    assert folders(server) == [key]


@GAPS
def test_scenes_are_saved_moved_removed_and_restored_once(page, server, gap):
    visit(page)
    double_click(page, "Present", gap)
    for number, caption in enumerate("ABC", 1):
        fill(page, caption=caption)
        double_click(page, "Save as a scene", gap)
        page.get_by_text(f"{number}. {caption}").wait_for()
        settle(page)
    assert captions(server) == ["A", "B", "C"]
    double_click(page, scene_button(page, "3. C", "Move up"), gap)
    page.get_by_text("2. C").wait_for()
    double_click(page, scene_button(page, "1. A", "Remove"), gap)
    page.get_by_text("1. C").wait_for()
    assert captions(server) == ["C", "B"] and notices(page) == ["Removed “A”."]
    double_click(page, "Undo", gap)
    page.get_by_text("1. A").wait_for()
    assert captions(server) == ["A", "C", "B"]


@GAPS
def test_delete_takes_one_run_and_its_undo_outlasts_the_dialog(page, server, finished, gap):
    copy_runs(server, finished, "one", "two", "three")
    visit(page, "?run=three")
    click(page, "Runs")
    double_click(page, "Delete", gap)
    page.wait_for_function("() => scope.view.run === 'gallery/ageing'")
    settle(page)
    assert folders(server) == ["one", "two"] and notices(page) == ["Deleted “three”."]
    press(page, "Undo")
    page.wait_for_function("() => scope.view.run === 'three'")
    assert folders(server) == ["one", "three", "two"]


@GAPS
def test_export_and_open_file_act_once(page, server, orders, tmp_path, gap):
    visit(page)
    downloads = []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    page.get_by_text("Export", exact=True).click()
    before = view(page)
    with page.expect_download():
        double_click(page, "The front, as CSV", gap)
    settle(page)
    assert len(downloads) == 1 and orders == ["export"] and view(page) == before | {"changes": 1}

    choosers = []
    page.on("filechooser", lambda chooser: choosers.append(chooser))
    double_click(page, "Open file", gap)
    settle(page)
    (chooser,) = choosers
    (tmp_path / "mine.csv").write_text("cost,mass\n1,2\n2,1\n")
    chooser.set_files(tmp_path / "mine.csv")
    page.wait_for_function("() => scope.view.run.startsWith('front')")
    assert folders(server) == [view(page)["run"]]


def test_a_slow_action_and_a_quick_one_are_both_answered(page, server, finished):
    copy_runs(server, finished, "mine")
    visit(page, "?run=mine")
    held = []
    page.route("**/action", lambda route: held.append(route), times=1)
    page.get_by_text("Export", exact=True).click()
    press(page, "The front, as CSV")
    click(page, "Runs")
    press(page, "Rename")
    page.get_by_text("Renamed.").wait_for()
    with page.expect_download() as waiting:
        held[0].continue_()
    assert waiting.value.suggested_filename.startswith("mine")


def test_a_stale_tab_removes_the_scene_that_it_shows_or_none(page, server):
    shutil.copy(DATA / "format-1" / "scenes.json", server.workspace.root)
    other = page.context.new_page()
    for tab in (page, other):
        visit(tab, "?page=papers")
        click(tab, "Present")
    scene_button(other, "1. The front", "Remove").click()
    other.get_by_text("1. Twin").wait_for()
    scene_button(page, "1. The front", "Remove").click()
    page.get_by_text("1. Twin").wait_for()
    assert len(captions(server)) == 3 and notices(page) == ["That scene has been removed already."]
    scene_button(other, "1. Twin", "Remove").click()
    other.get_by_text("2. What if").wait_for()
    scene_button(page, "2. Twin", "Remove").click()
    page.get_by_text("1. What if").wait_for()
    assert captions(server) == ["What if δ is 0.3?"]


def test_a_stale_tab_is_told_that_a_run_is_gone_and_deletes_no_other(page, server, finished):
    copy_runs(server, finished, "one", "two")
    other = page.context.new_page()
    for tab in (page, other):
        visit(tab, "?page=papers")
        click(tab, "Runs")
    for tab in (other, page):
        click(tab, "Delete")
        tab.locator(".notice").wait_for()
        settle(tab)
    assert folders(server) == ["one"] and notices(page) == ["It has been deleted already."]
    assert page.locator('#library [name="title"]').count() == 1


def test_stop_is_acknowledged_before_the_job_has_heard_it(page, server):
    run = small_run(server.workspace.root / "run", "paper")
    with run.writing():  # as a job that is slow to stop
        run.update(state="running")
        page.goto("/?run=run")
        press(page, "Stop")
        page.locator("#status").get_by_text("Stopping…").wait_for()
        page.locator("#evolve button:disabled", has_text="Stopping…").wait_for()
        assert [request.action for request in run.take_requests()] == ["stop"]
        run.update(state="stopped")
    button(page, "Resume").wait_for()
    assert "Stopping" not in page.locator(".rail").first.inner_text()


def test_arrow_keys_steer_to_the_last_value(page, server):
    run = small_run(server.workspace.root / "run", "paper", generations=200_000)
    act(server.url, "resume", {"key": "run"})
    page.goto("/?run=run")
    await_state(page, "running")
    slider = page.locator("#evolve .slider").first
    values = json.loads(slider.get_attribute("data-slider"))["values"]
    wanted = values[values.index(0.04) + 8]
    for _ in range(8):
        slider.locator("input").press("ArrowRight")
    page.wait_for_function("value => scope.view.in_force.damage === value", arg=wanted)
    slider.get_by_text(str(wanted), exact=True).wait_for()
    assert run.settings().changes[-1].values == {"damage": wanted}


def test_a_rerun_shows_the_steering_in_force_and_can_be_steered(page, server):
    changes = [{"generation": 4, "values": {"damage": 0.3}}]
    run = small_run(server.workspace.root / "run", "paper", changes=changes)
    run.request("pause")
    run.request("step")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(evolve, run)
        try:
            page.goto("/?run=run")
            await_state(page, "paused")
            slider = page.locator("#evolve .slider").first
            assert slider.locator("output").inner_text() == "0.04"
            assert "δ → 0.3 at generation 4" in page.locator("#evolve").inner_text()
            drag(page, slider.locator("input"), 0.5, 0.1)
            steered = float(slider.locator("output").inner_text())
            page.wait_for_function("value => scope.view.in_force.damage === value", arg=steered)
            for _ in range(2):
                run.request("step")
            slider.get_by_text("0.3", exact=True).wait_for()
        finally:
            run.request("stop")
    assert [run.settings().at(generation).damage for generation in (1, 2, 4)] == [0.04, steered, 0.3]
