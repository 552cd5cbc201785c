import os

import pytest

from paretoscope.engine.workspace import Workspace
from tests.browser.driver import FLAGS, find_browser
from tests.support import serving


@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        if not (path := find_browser(playwright)):
            reason = "no Chromium was found: install it, or name it in PARETOSCOPE_BROWSER"
            pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("browser") / "workspace"
    with serving(root) as server:
        server.workspace = Workspace(root)
        yield server


@pytest.fixture
def expected_errors():
    """Parts of the console errors that a test brings about on purpose."""
    return []


@pytest.fixture
def page(browser, server, expected_errors):
    """Fails its test on a console error, a lost WebGL context or a request to another host."""
    problems = []
    context = browser.new_context(base_url=server.url, viewport={"width": 1280, "height": 720})
    context.set_default_timeout(90_000)
    context.add_init_script(
        "addEventListener('webglcontextlost', () => console.error('WebGL context lost'), true)"
    )
    context.on(
        "console",
        lambda message: (
            (message.type == "error" or "WebGL contexts" in message.text) and problems.append(message.text)
        ),
    )
    context.on("weberror", lambda error: problems.append(error.error.stack or error.error.message))
    context.on(
        "request",
        lambda request: (
            request.url.startswith((server.url, "data:", "blob:", "file:")) or problems.append(request.url)
        ),
    )
    yield context.new_page()
    context.close()
    assert [problem for problem in problems if not any(part in problem for part in expected_errors)] == []
    assert "Traceback" not in server.log.read_text()
