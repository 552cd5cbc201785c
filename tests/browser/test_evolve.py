import numpy as np
import pytest

from paretoscope.engine.pareto import choice
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study
from tests.browser.driver import centre, click, drag, fill, open_the_form, plot, press, settle, view, visit
from tests.support import wait_for


def evolve(page, server, **settings):
    before = view(page)["run"]
    open_the_form(page)
    fill(page, **settings)
    press(page, "Evolve")
    page.wait_for_function("before => scope.view.run !== before && scope.view.version", arg=before)
    return Run(server.workspace.path(view(page)["run"]))


def test_evolve_reload_steer_stop_resume_pick_rename_and_delete(page, server):
    visit(page)
    run = evolve(page, server, population=60, generations=200_000, replicates=1)
    page.reload()
    page.wait_for_function("() => scope.view.state === 'running'")
    page.wait_for_function("seen => scope.view.version > seen", arg=view(page)["version"])
    second = page.context.new_page()
    second.goto("/")
    press(second, "Pause")
    second.wait_for_function("() => scope.view.state === 'paused'")
    second.close()
    paused = run.manifest().generation
    press(page, "Step")
    wait_for(lambda: run.manifest().generation == paused + 1)
    drag(page, page.locator("#evolve .slider input").first, 0.5, 0.9)
    change = wait_for(lambda: page.wait_for_timeout(20) or run.settings().changes)[0]
    assert change.generation == paused + 2 and change.values["damage"] > 0.2
    press(page, "Continue")
    press(page, "Stop")
    press(page, "Resume")
    page.wait_for_function("() => scope.view.state === 'running'")
    press(page, "Stop")
    page.wait_for_function("() => scope.view.state === 'stopped'")
    settle(page)

    drag(page, page.locator("#weights input").first, 0.4, 0.9)
    row = choice.pick(run.front(), view(page)["weights"])
    assert view(page)["row"] == row and page.evaluate("scope.chosen.error") == run.front().table["error"][row]
    click(page, "Progress")
    settle(page)
    assert "δ → " in plot(page, "hypervolume").text_content()

    click(page, "Runs")
    page.locator('#library [name="title"]').first.fill("<i>mine</i>")
    click(page, "Rename")
    assert run.title() == "<i>mine</i>" and "<i>mine</i>" in page.locator("#run-chooser").inner_text()
    click(page, "Delete")
    assert not run.path.exists() and view(page)["run"] == "gallery/ageing"


def test_bad_settings_are_explained_in_the_form(page, server):
    visit(page)
    before = list(server.workspace.root.glob("*"))
    open_the_form(page)
    page.locator('[name="damage"]').fill("2")
    page.locator('[name="task"]').fill("0001101")
    press(page, "Evolve")
    complaint = page.locator("#new-run .complaint:not(:empty)")
    assert "between 0 and 1" in complaint.inner_text() and "7 characters" in complaint.inner_text()
    assert complaint.bounding_box()["y"] < 690 and page.locator('[aria-invalid="true"]').count() == 2
    assert list(server.workspace.root.glob("*")) == before


def test_a_failed_job_says_why(page, server):
    visit(page)
    run = evolve(page, server, population=20, generations=200_000, replicates=1)
    press(page, "Stop")
    page.wait_for_function("() => scope.view.state === 'stopped'")
    (run.path / "inputs.npz").write_text("junk")
    press(page, "Resume")
    assert "inputs.npz cannot be read" in page.locator("#status .complaint").inner_text()


def test_evolving_onward_starts_a_new_run_from_the_what_if_front(page, server):
    visit(page, "?if_damage=0.3&if_lifespan=20")
    press(page, "Evolve onward")
    page.wait_for_function("() => !scope.view.run.startsWith('gallery') && scope.view.version")
    run = Run(server.workspace.path(view(page)["run"]))
    run.request("stop")
    assert (run.settings().damage, run.settings().lifespan) == (0.3, 20) and run.progress()["connections"][
        0
    ] < 50
    wait_for(lambda: run.status().state in ("stopped", "finished"))


def test_a_small_reservoir_run_shows_the_picked_circuits_wiring_and_trajectories(page, server):
    visit(page, "?model=reservoir")
    run = evolve(page, server, population=10, generations=4, scenes=5)
    page.wait_for_function("() => scope.view.state === 'finished'")
    settle(page)
    drag(page, page.locator("#weights input").first, 0.4, 1)
    settle(page)
    front = run.front()
    row = choice.pick(front, view(page)["weights"], normalize=True)
    np.testing.assert_allclose(
        plot(page, "wiring").evaluate("plot => plot.data[0].z"),
        run.model().genome(front.table, row),
        atol=1e-3,
    )
    loops = plot(page, "trajectory").evaluate("plot => plot.data.map((trace) => trace.x)")
    assert len(loops) == 8 and min(map(len, loops)) > 100
    drag(page, page.locator("#what-if input").first, 0.5, 0.9)
    settle(page)
    assert plot(page, "trajectory").evaluate("plot => plot.data[0].x") != loops[0]
    leaky = run.front(leak=view(page)["if_leak"])
    assert page.evaluate("scope.chosen.te") == pytest.approx(leaky.table["te"][view(page)["row"]])
    assert view(page)["row"] == choice.pick(leaky, view(page)["weights"], normalize=True)


def test_a_study_is_estimated_started_watched_and_browsed(page, server):
    visit(page, "?page=studies")
    fill(page, task="mux", damage="0.04, 0.3", lifespan=50, population=20, generations=20, replicates=2)
    press(page, "Estimate the time")
    assert "4 runs: about" in page.locator("#forecast p").inner_text()
    press(page, "Start this study")
    page.wait_for_function("() => scope.view.study.startsWith('study')")
    study = Study(server.workspace.path(view(page)["study"]))
    page.get_by_role("heading", name="Ageing, 2 conditions").wait_for()
    page.locator("#outcomes-card").scroll_into_view_if_needed()
    page.locator("#outcomes tbody tr").nth(1).wait_for()
    wait_for(lambda: study.status().state == "finished")
    for _ in range(2):
        click(page, "Mark")
    click(page, "Overlay the 2 marked runs", "link")
    assert (
        plot(page, "surface").evaluate(
            "plot => plot.data.filter((trace) => trace.name?.startsWith('mux')).length"
        )
        == 2
    )
    page.go_back()
    page.locator("#hypervolume-map-card").scroll_into_view_if_needed()
    settle(page)
    x, y = centre(plot(page, "hypervolume-map"))
    page.mouse.click(x + 100, y - 20, delay=50)
    assert view(page)["run"] == f"{study.path.name}/mux_0.3_50"
