"""Assembles the Dash app from the pages' panels and actions."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePosixPath

import plotly
from dash import Dash, html
from flask import Response, request, send_file

from paretoscope import components
from paretoscope.components import shell
from paretoscope.components.core.actions import Action
from paretoscope.components.core.panel import Panel
from paretoscope.components.exports.files import ASSETS, PLOTLY_JS
from paretoscope.components.library import uploads
from paretoscope.components.server import endpoints, guard, jobs, wire
from paretoscope.components.server.loading import Libraries
from paretoscope.engine.workspace import Workspace

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/icon.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""
STATIC_FOLDERS = ("/assets/", "/_dash-component-suites/")
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def build(workspace: Workspace, manager: jobs.JobManager, host: str = "127.0.0.1") -> Dash:
    workspace.empty_old_trash()
    app = Dash(
        "paretoscope",
        title="Paretoscope",
        update_title=None,
        index_string=INDEX,
        assets_folder=str(ASSETS),
        external_scripts=[f"/plotly.min.js?{plotly.__version__}"],
        prevent_initial_callbacks=True,
        add_log_handler=False,
        enable_mcp=False,
    )
    app.layout = html.Div([shell.page.slot(eager=True), *wire.stores(), *jobs.stores()])
    guard.protect(app.server, host)
    panels = [part for part in parts() if isinstance(part, Panel)]
    actions = [part for part in parts() if isinstance(part, Action)]
    wire.connect(app, workspace, panels, Libraries(app.server), shell.lost)
    manager.connect(app, workspace)
    endpoints.connect(app.server, workspace, actions, manager)
    uploads.connect(app.server, workspace)
    app.server.after_request(_with_known_type)

    @app.server.get("/plotly.min.js")
    def plotly_js() -> Response:
        return send_file(PLOTLY_JS, "text/javascript", max_age=365 * 24 * 3600)

    return app


def _with_known_type(response: Response) -> Response:
    """Python takes files' types from the system, and the Windows registry may call a script plain text.

    `mimetypes.add_type` would not last: any library that calls `mimetypes.init` undoes it.
    """
    known = STATIC_TYPES.get(PurePosixPath(request.path).suffix)
    if known and request.path.startswith(STATIC_FOLDERS) and response.status_code == 200:
        response.mimetype = known
    return response


def parts() -> Iterator[Panel | Action]:
    """Every panel and action that a module of this package defines, alone or in a tuple."""
    for module in pkgutil.walk_packages(components.__path__, "paretoscope.components."):
        if module.name != "paretoscope.components.server.preload":
            for value in vars(import_module(module.name)).values():
                yield from (
                    part
                    for part in (value if isinstance(value, tuple) else [value])
                    if isinstance(part, Panel | Action)
                )
