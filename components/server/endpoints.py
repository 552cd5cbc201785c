"""The plain requests beside Dash's: a button's action, an upload, the heartbeat, and reports of the view.

An action is no Dash callback, because Dash drops a callback's reply when it fires again, and
says nothing when a request fails.
"""

import secrets
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from flask import Flask, Response, abort, request
from plotly.io.json import to_json_plotly

from paretoscope.components.server.guard import MOST_UPLOAD_BYTES, may_change
from paretoscope.components.server.jobs import JobManager

if TYPE_CHECKING:
    from paretoscope.components.server.answers import Answers


def connect(
    server: Flask,
    answers: "Future[Answers]",
    manager: JobManager,
    on_view: Callable[[dict[str, Any]], None] | None,
) -> None:
    instance = secrets.token_hex(8)  # by which a page notices a restart

    @server.post("/action")
    def act() -> Response:
        reply = answers.result().to_order(request.get_json(), may_change())
        return Response(to_json_plotly(reply), mimetype="application/json")

    @server.post("/upload")
    def upload() -> dict[str, Any]:
        request.max_content_length = MOST_UPLOAD_BYTES
        name = request.headers.get("X-File-Name") or abort(400)  # other sites cannot send this header
        return answers.result().to_upload(request.get_data(), unquote(name))

    @server.get("/heartbeat")
    def heartbeat() -> dict[str, Any]:
        return {"instance": instance, "failure": manager.failure}

    if on_view:

        @server.post("/view")
        def report() -> dict[str, Any]:
            on_view(dict(request.get_json()))
            return {}
