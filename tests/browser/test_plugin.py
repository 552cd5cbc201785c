"""The example model, installed, in the page."""

import json
import os

import pytest

from tests.browser.driver import await_state, click, drag, fill, open_the_form, plot, press, settle, view
from tests.support import ROOT, install_models, serving


def test_it_evolves_steers_resumes_and_runs_in_a_study(browser, tmp_path, monkeypatch):
    install_models(tmp_path / "site", beam="paretoscope_beam:Beam")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "site"), str(ROOT)]))
    with serving(tmp_path / "space") as server, browser.new_context() as tabs:
        tabs.set_default_timeout(90_000)
        page = tabs.new_page()
        page.goto(f"{server.url}?model=beam")
        open_the_form(page)
        fill(page, load=2, generations=100_000)
        press(page, "Evolve")
        await_state(page, "running")
        drag(page, page.locator("#evolve").get_by_role("slider"), 0.65, 1)
        page.wait_for_function("() => scope.view.in_force.load === 10")
        press(page, "Stop")
        await_state(page, "stopped")
        manifest = tmp_path / "space" / view(page)["run"] / "manifest.json"
        stopped_at = json.loads(manifest.read_text())["generation"]
        press(page, "Resume")
        page.wait_for_function("version => scope.view.version > version", arg=view(page)["version"])
        press(page, "Stop")
        await_state(page, "stopped")
        settle(page)
        assert json.loads(manifest.read_text())["generation"] > stopped_at

        width, height = plot(page, "beam-section").evaluate("plot => [plot.data[0].x[1], plot.data[0].y[2]]")
        assert page.evaluate("scope.chosen.sag") == pytest.approx(10 / (width * height**3))
        click(page, "Filled")
        assert plot(page, "beam-section").evaluate("plot => plot.data[0].fill") == "none"

        page.goto(f"{server.url}?page=studies&model=beam")
        fill(page, load="1, 3", generations=3)
        click(page, "Estimate the time")
        press(page, "Start this study")
        page.get_by_role("heading", name="Beams, 2 conditions").wait_for()
        page.locator("#outcomes tbody tr").nth(1).wait_for()
        assert page.locator("#outcomes tbody td:first-child").all_inner_texts() == ["1", "3"]
    assert "Traceback" not in server.log.read_text()
