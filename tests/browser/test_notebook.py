"""The example notebook in a real JupyterLab."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

import paretoscope
from tests.support import ROOT, wait_for

HUB_PREFIX = "/user/ada/"


@contextmanager
def jupyter_lab(folder, prefix):
    """Yields the notebook's address. Under a prefix, the kernel is told what JupyterHub would tell it."""
    shutil.copy(ROOT / "examples" / "notebook.ipynb", folder)
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(folder / f".{name}") for name in homes} | {"PYTHONPATH": str(ROOT)}
    if prefix != "/":
        environment["JUPYTERHUB_SERVICE_PREFIX"] = prefix
    flags = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=test"),
        f"--ServerApp.base_url={prefix}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    log = folder / ".log"
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with log.open("w") as file, subprocess.Popen(command, cwd=folder, env=environment, stderr=file) as lab:
        try:
            found = wait_for(lambda: re.search(r"http://127.0.0.1:[1-9]\d*", log.read_text()))
            yield f"{found[0]}{prefix}lab/tree/notebook.ipynb?token=test"
        finally:
            lab.terminate()


def run_cell(page, start):
    cell = page.locator(".jp-CodeCell", has_text=start).first
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    cell.locator(".jp-InputPrompt", has_text=re.compile(r"\[\d+\]")).wait_for()
    return cell


def drag_inline(page, inline, slider, *shares):
    """In a narrow cell the frame is zoomed, which Playwright's own boxes overlook."""
    frame = inline.bounding_box()
    box = slider.evaluate("input => ({...input.getBoundingClientRect().toJSON(), innerWidth})")
    zoom = frame["width"] / box["innerWidth"]
    y = frame["y"] + zoom * (box["y"] + box["height"] / 2)
    start, end = (frame["x"] + zoom * (box["x"] + share * box["width"]) for share in shares)
    page.mouse.move(start, y)
    page.mouse.down()
    page.mouse.move(end, y, steps=6)
    page.mouse.up()


@pytest.mark.parametrize("prefix", ["/", HUB_PREFIX], ids=["local", "behind a hub's proxy"])
def test_a_slider_dragged_inline_is_read_back_in_the_next_cell(browser, tmp_path, prefix):
    with (
        jupyter_lab(tmp_path, prefix) as address,
        browser.new_context(viewport={"width": 1280, "height": 1700}) as tabs,
    ):
        tabs.set_default_timeout(120_000)
        page = tabs.new_page()
        page.goto(address)
        page.get_by_text(re.compile(r"\| Idle")).wait_for()
        summary = run_cell(page, "import numpy").locator(".jp-OutputArea-output").inner_text()

        width, height, grade = np.random.default_rng(0).uniform(0.3, 1, (3, 2000))
        mass = width * height
        front = paretoscope.open_front(
            np.column_stack([mass, -np.log(grade * mass * height**2), mass * grade**2])
        )
        assert summary.startswith(f"{len(front.optimal)} of 2,000 rows are non-dominated in mass (min)")

        inline = run_cell(page, "paretoscope.explore").locator("iframe")
        assert inline.get_attribute("src").startswith(
            "http://127.0.0.1:" if prefix == "/" else f"{prefix}proxy/"
        )
        dashboard = inline.element_handle().content_frame()
        dashboard.locator(".marker").first.wait_for()
        before = dashboard.evaluate("scope.view.row")
        drag_inline(page, inline, dashboard.locator("#weights input").nth(1), 0.4, 0.95)
        weights, row = dashboard.evaluate("[scope.view.weights, scope.view.row]")
        assert before != row == paretoscope.pick(front, weights, normalize=True)

        chosen = run_cell(page, "view.selected").locator(".jp-OutputArea-output").inner_text()
        assert f"Name: {row}," in chosen
        assert f"{mass[row]:.4f}"[:-1] in chosen

        run_cell(page, "view.close")
        page.get_by_text("Paretoscope was closed.").wait_for()
        assert page.locator("iframe[title=Paretoscope]").count() == 0
