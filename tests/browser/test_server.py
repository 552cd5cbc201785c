"""The server ends, comes back, or is busy, under an open tab."""

import signal
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from paretoscope.engine.runs.folder import Run
from tests.browser.driver import (
    await_state,
    button,
    drag,
    fill,
    open_the_form,
    plot,
    press,
    settle,
    view,
    visit,
)
from tests.support import serving

REFUSAL = "Not done: the server is not running."
CIRCUIT = "plot => JSON.stringify(plot.data)"


@pytest.fixture
def server(workspace):
    """`restart` starts another on the same port."""
    with ExitStack() as servers:
        first = servers.enter_context(serving(workspace.root))
        port = f"--port={urlsplit(first.url).port}"
        first.restart = lambda: servers.enter_context(serving(workspace.root, port))
        yield first


@pytest.fixture
def expected_errors():
    return ["net::ERR_", "Callback failed", "Failed to fetch"]


def start_a_long_run(page, workspace):
    visit(page)
    open_the_form(page)
    fill(page, population=20, generations=200_000, replicates=1)
    press(page, "Evolve")
    await_state(page, "running")
    button(page, "Stop").wait_for()
    return Run(workspace.path(view(page)["run"]))


def kill(server):
    server.kill()
    server.wait()


def test_without_a_server_stale_pictures_are_hidden_and_actions_refused_until_it_is_back(page, server):
    visit(page)
    page.get_by_text("A new run").click()
    fill(page, damage="0.123")
    before = plot(page, "circuit").evaluate(CIRCUIT)
    kill(server)
    page.locator("#banner", has_text="The server is not running").wait_for()
    assert plot(page, "lifetime").is_visible()
    drag(page, page.locator("#weights input").first, 0.4, 0.05)
    plot(page, "lifetime").wait_for(state="hidden")
    assert plot(page, "surface").is_visible()
    page.get_by_text("Export", exact=True).click()
    for name in ("The front, as CSV", "Open file", "Evolve"):
        press(page, name)
        assert page.locator(".notice").all_inner_texts() == [REFUSAL]
        page.locator(".notice").click()

    server.restart()
    page.locator("#banner").wait_for(state="hidden")
    settle(page)
    recovered = plot(page, "circuit").evaluate(CIRCUIT)
    assert plot(page, "circuit").is_visible() and recovered != before
    assert page.locator("[data-stale], .notice").count() == 0
    assert page.locator('[name="damage"]').input_value() == "0.123"
    page.reload()
    settle(page)
    assert plot(page, "circuit").evaluate(CIRCUIT) == recovered


def test_a_run_shows_its_true_state_after_a_restart_and_resumes(page, server, workspace):
    run = start_a_long_run(page, workspace)
    kill(server)
    page.locator("#status progress").wait_for(state="hidden")
    press(page, "Stop")
    assert page.locator(".notice").inner_text() == REFUSAL
    server.restart()
    await_state(page, "stopped")
    stopped = run.manifest().generation
    page.get_by_text(f"Generation {stopped:,} of 200,000. Stopped.").wait_for()
    press(page, "Resume")
    await_state(page, "running")


def test_a_restart_between_two_heartbeats_is_noticed(page, server, workspace):
    start_a_long_run(page, workspace)
    held = []
    page.route("**/heartbeat", lambda route: held.append(route), times=1)
    while not held:
        page.wait_for_timeout(50)
    with page.expect_event("requestfailed"):  # the question about the run's state
        kill(server)
    server.restart()
    held[0].continue_()
    button(page, "Resume").wait_for(timeout=45_000)  # sooner than a lost question is asked again
    assert page.locator("#banner").inner_text() == ""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_server_that_answers_late_is_not_called_down(page, server):
    visit(page)
    server.send_signal(signal.SIGSTOP)
    try:
        page.get_by_text("Export", exact=True).click()
        press(page, "The front, as CSV")
        page.locator("#banner", has_text="busy or paused").wait_for()
        assert page.locator("[data-stale], .notice").count() == 0
        with page.expect_download():
            server.send_signal(signal.SIGCONT)
    finally:
        server.send_signal(signal.SIGCONT)
    page.locator("#banner").wait_for(state="hidden")
