"""The plain requests beside Dash's: a button's action, and the heartbeat.

An action is no Dash callback, because Dash drops a callback's reply when it fires again, and
says nothing when a request fails.
"""

import base64
import secrets
from collections.abc import Iterable
from operator import itemgetter
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached
from flask import Flask, Response, request
from plotly.io.json import to_json_plotly

from paretoscope.components.core.actions import Action, Reply
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import View
from paretoscope.components.server.guard import READ_ONLY, is_local
from paretoscope.components.server.jobs import JobManager
from paretoscope.components.server.wire import reason_for
from paretoscope.engine.errors import SettingsError, UserError
from paretoscope.engine.workspace import Workspace

REMEMBERED_ORDERS = 256


def connect(server: Flask, workspace: Workspace, actions: Iterable[Action], manager: JobManager) -> None:
    by_name = {action.key: action for action in actions}
    instance = secrets.token_hex(8)  # by which a page notices a restart

    def perform(order: dict[str, Any]) -> Reply:
        context = Context(workspace, View.parse(order["view"]), is_local())
        reply = by_name[order["name"]].perform(context, order["values"])
        if reply.job:
            manager.start(reply.job)
        return reply

    # A browser sends a request again by itself if the connection breaks before the reply.
    @cached(LRUCache(REMEMBERED_ORDERS), key=itemgetter("id"), condition=Condition())
    def perform_once(order: dict[str, Any]) -> Reply:
        return perform(order)

    def answer(order: dict[str, Any]) -> dict[str, Any]:
        try:
            if not by_name[order["name"]].changes:
                return _fields(perform(order))
            if not is_local():
                raise UserError(READ_ONLY)
            return _fields(perform_once(order))
        except Exception as error:
            problems = error.problems if isinstance(error, SettingsError) else {}
            return {"error": reason_for(error), "problems": problems}

    @server.post("/action")
    def act() -> Response:
        return Response(to_json_plotly(answer(request.get_json())), mimetype="application/json")

    @server.get("/heartbeat")
    def heartbeat() -> dict[str, Any]:
        return {"instance": instance, "failure": manager.failure}


def _fields(reply: Reply) -> dict[str, Any]:
    fields = dict(vars(reply))
    if reply.download:
        name, content = reply.download
        fields["download"] = {"name": name, "content": base64.b64encode(content).decode()}
    return fields
