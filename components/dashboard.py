"""Assembles the Dash app."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import PurePosixPath
from threading import Thread
from typing import TYPE_CHECKING, Any

import plotly
from dash import Dash, html
from flask import Response, request, send_file

from paretoscope.components.core.assets import ASSETS, PLOTLY_JS
from paretoscope.components.server import endpoints, guard, jobs
from paretoscope.components.server.private_dash import PrivateDash, dash_globals_set_aside
from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.workspace import Workspace

if TYPE_CHECKING:
    from paretoscope.components.server.answers import Answers

INDEX = """<!DOCTYPE html>
<html lang="en" ATTRIBUTES>
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="assets/icon.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""
PAGE_SLOT: dict[str, Any] = {"id": "page", "data-panel": "page", "data-eager": ""}  # of `shell.page`
STATIC_FOLDERS = ("/assets/", "/_dash-component-suites/")
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def build(
    workspace: Workspace,
    manager: jobs.JobManager,
    host: str = "127.0.0.1",
    *,
    token: str = "",
    on_view: Callable[[dict[str, Any]], None] | None = None,
    load_in_background: bool = False,
) -> Dash:
    """With a `token`, that alone gives the right to look and change. `on_view` hears what the user does.

    A browser can fetch its scripts while the engine loads in the background, if nothing else is importing.
    """
    workspace.empty_old_trash()
    answers = Future["Answers"]()
    with dash_globals_set_aside():
        app = PrivateDash(
            "paretoscope",
            title="Paretoscope",
            update_title=None,
            index_string=INDEX.replace("ATTRIBUTES", "data-reports-view" if on_view else ""),
            assets_folder=str(ASSETS),
            external_scripts=[f"plotly.min.js?{plotly.__version__}"],
            prevent_initial_callbacks=True,
            add_log_handler=False,
            enable_mcp=False,
        )
        app.layout = html.Div([html.Div(**PAGE_SLOT), *jobs.stores()])
        guard.protect(app.server, host, token)
        manager.connect(app, workspace)
        endpoints.connect(app.server, answers, manager, on_view)
        app.server.after_request(_with_known_type)
        app.server.add_url_rule("/plotly.min.js", view_func=_plotly_js)
        app.seal()
    if load_in_background:
        Thread(target=_load, args=(answers, workspace, manager), daemon=True).start()
    else:
        _load(answers, workspace, manager)
        answers.result()
    return app


def _load(answers: "Future[Answers]", workspace: Workspace, manager: jobs.JobManager) -> None:
    """This imports all that panels need, and no request for one is taken up before it has."""
    try:
        with IMPORT_LOCK:
            from paretoscope.components.server.answers import Answers

        answers.set_result(Answers(workspace, manager))
    except Exception as error:
        answers.set_exception(error)


def _plotly_js() -> Response:
    return send_file(PLOTLY_JS, "text/javascript", max_age=365 * 24 * 3600)


def _with_known_type(response: Response) -> Response:
    """Python takes files' types from the system, and the Windows registry may call a script plain text.

    `mimetypes.add_type` would not last: any library that calls `mimetypes.init` undoes it.
    """
    known = STATIC_TYPES.get(PurePosixPath(request.path).suffix)
    if known and request.path.startswith(STATIC_FOLDERS) and response.status_code == 200:
        response.mimetype = known
    return response
