"""Answers the page's questions, orders and uploads. It is loaded after the server has begun to listen."""

import base64
import logging
import time
from operator import itemgetter
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached

from paretoscope.components import shell
from paretoscope.components.core import keys
from paretoscope.components.core.actions import Reply
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer
from paretoscope.components.core.view import View
from paretoscope.components.library.uploads import add_file
from paretoscope.components.parts import build_registry
from paretoscope.components.server.guard import READ_ONLY
from paretoscope.components.server.jobs import JobManager
from paretoscope.engine.errors import SettingsError, UserError, explain
from paretoscope.engine.workspace import Workspace

QUICK_SECONDS = 0.02  # a panel that took less may share its next question with others
MOST_PANELS = 24  # in one question; `assets/panels.js` has the same number
REMEMBERED_ORDERS = 256
Json = dict[str, Any]
log = logging.getLogger(__name__)


class Answers:
    def __init__(self, workspace: Workspace, manager: JobManager) -> None:
        self.workspace = workspace
        self.registry = build_registry()
        self._manager = manager
        # A browser sends a request again by itself if the connection breaks before the reply.
        once = cached(LRUCache(REMEMBERED_ORDERS), key=itemgetter("id"), condition=Condition())
        self._perform_once = once(self._perform)

    def context(self, view: Json, may_change: bool = True) -> Context:
        return Context(self.workspace, View(view), self.registry, may_change)

    def to_question(self, question: Json, may_change: bool) -> list[Json]:
        """Each of its `panels` has a `name`, and a `patch` of the `view` for itself alone."""
        return [
            self._draw(panel["name"], self.context(question["view"] | panel["patch"], may_change))
            for panel in question["panels"][:MOST_PANELS]
        ]

    def _draw(self, name: str, context: Context) -> Json:
        began = time.perf_counter()
        is_ready = False
        try:
            panel = self.registry.panels[name]
            answer = panel.answer(context)
            is_ready = panel.is_ready
        except Exception as error:
            reason = _reason_for(error)
            answer = shell.lost(reason) if name == shell.page.key else Answer(message=reason)
        fields = {field: value for field, value in vars(answer).items() if value is not None}
        fields |= fields.pop("extra")
        return fields | {
            "watch": sorted(context.view.read),
            "isReady": is_ready,
            "quick": time.perf_counter() - began < QUICK_SECONDS,
        }

    def to_order(self, order: Json, may_change: bool) -> Json:
        try:
            if not self.registry.actions[order["name"]].changes:
                return _fields(self._perform(order, may_change))
            if not may_change:
                raise UserError(READ_ONLY)
            return _fields(self._perform_once(order))
        except Exception as error:
            problems = error.problems if isinstance(error, SettingsError) else {}
            return {"error": _reason_for(error), "problems": problems}

    def _perform(self, order: Json, may_change: bool = True) -> Reply:
        action = self.registry.actions[order["name"]]
        reply = action.perform(self.context(order["view"], may_change), order["values"])
        if reply.job:
            self._manager.start(reply.job)
        return reply

    def to_upload(self, data: bytes, name: str) -> Json:
        try:
            return {"go": keys.RUN.to(add_file(self.workspace, data, name))}
        except Exception as error:
            return {"error": _reason_for(error)}


def _fields(reply: Reply) -> Json:
    fields = dict(vars(reply))
    if reply.download:
        name, content = reply.download
        fields["download"] = {"name": name, "content": base64.b64encode(content).decode()}
    return fields


def _reason_for(error: Exception) -> str:
    """What to tell the user. An error that is not theirs is logged too."""
    if not isinstance(error, UserError | OSError):
        log.exception("A request failed.")
    return explain(error)
