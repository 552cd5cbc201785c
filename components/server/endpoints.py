"""The page's requests: panels, a button's action, an upload, the heartbeat, and reports of the view.

They are no Dash callbacks: Dash drops a callback's reply when it fires again, says nothing when a
request fails, and takes the browser longer than most panels take the server.
"""

import secrets
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from flask import Flask, Response, abort, request

from paretoscope.components.core.encoding import to_json
from paretoscope.components.server.guard import MOST_UPLOAD_BYTES, may_change
from paretoscope.components.server.jobs import JobManager
from paretoscope.components.server.lanes import Lanes

if TYPE_CHECKING:
    from paretoscope.components.server.answers import Answers


def connect(
    server: Flask,
    answers: "Future[Answers]",
    manager: JobManager,
    on_view: Callable[[dict[str, Any]], None] | None,
) -> None:
    instance = secrets.token_hex(8)  # by which a page notices a restart
    lanes = Lanes()

    def reply_with(answer: Callable[[dict[str, Any], bool], Any]) -> Response:
        body = request.get_json()
        with lanes.presenter() if may_change() else lanes.guest():
            return Response(to_json(answer(body, may_change())), mimetype="application/json")

    @server.before_request
    def hold_the_layout() -> None:
        """Plotly's JSON encoder looks into pandas if that is there at all, even half imported."""
        if request.path == "/_dash-layout":
            answers.result()

    @server.post("/panels")
    def draw() -> Response:
        return reply_with(answers.result().to_question)

    @server.post("/action")
    def act() -> Response:
        return reply_with(answers.result().to_order)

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
