"""The Dash callbacks that carry panels' questions and buttons' actions, and their answers.

Dash drops a callback's reply when the same callback fires again. So there are several lines,
and `assets/panels.js` sends each question down a free one.
"""

import logging
import time
from collections.abc import Callable, Iterable
from typing import Any

from dash import Dash, Input, Output, dcc, no_update

from components.actions import Action
from components.context import Context
from components.guard import READ_ONLY, is_local
from components.loading import Libraries
from components.panel import Answer, Panel
from components.view import View
from engine.errors import SettingsError, UserError, explain
from engine.workspace import Workspace

LINES = 5
QUICK_SECONDS = 0.02  # a panel that took less may share its next question with others
log = logging.getLogger(__name__)


def stores() -> list[Any]:
    names = [f"{kind}-{line}" for line in range(LINES) for kind in ("ask", "answer")]
    return [
        *(dcc.Store(name) for name in (*names, "action", "reply", "job", "job-ended")),
        dcc.Download("download"),
    ]


def connect(
    app: Dash,
    workspace: Workspace,
    parts: Iterable[Panel | Action],
    libraries: Libraries,
    on_bad_view: Callable[[str], Answer],
) -> None:
    """`on_bad_view` draws the page panel's answer when the view itself cannot be read."""
    parts = list(parts)
    panels = {part.key: part for part in parts if isinstance(part, Panel)}
    actions = {part.key: part for part in parts if isinstance(part, Action)}

    def draw(panel: Panel, context: Context) -> Any:
        try:
            return panel.draw(context)
        except (ImportError, AttributeError, RuntimeError):  # it may have met a half-loaded library
            libraries.await_the_rest()
            return panel.draw(context)

    def answer_for(name: str, view: dict[str, Any]) -> dict[str, Any]:
        began = time.perf_counter()
        try:
            panel = panels[name]
            result = draw(panel, Context(workspace, View.parse(view), is_local()))
            if not isinstance(result, Answer):
                result = Answer(figure=result) if panel.plot else Answer(children=result)
        except Exception as error:
            result = on_bad_view(_reason(error)) if name == "page" else Answer(message=_reason(error))
        fields = {key: value for key, value in vars(result).items() if value is not None and key != "extra"}
        return fields | result.extra | {"quick": time.perf_counter() - began < QUICK_SECONDS}

    def answer(question: dict[str, Any]) -> dict[str, Any]:
        names = question["panels"][: len(panels)]
        return {
            "number": question["number"],
            "answers": [answer_for(name, question["view"]) for name in names],
        }

    def act(request: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        try:
            action = actions[request["name"]]
            if action.changes and not is_local():
                raise UserError(READ_ONLY)
            reply = action.perform(
                Context(workspace, View.parse(request["view"]), is_local()), request["values"]
            )
        except Exception as error:
            return {
                "error": _reason(error),
                "problems": error.problems if isinstance(error, SettingsError) else {},
                "at": request["at"],
            }, no_update
        fields = {name: value for name, value in vars(reply).items() if name != "download"}
        return fields | {"at": request["at"]}, dcc.send_bytes(
            reply.download[1], reply.download[0]
        ) if reply.download else no_update

    for line in range(LINES):
        app.callback(Output(f"answer-{line}", "data"), Input(f"ask-{line}", "data"))(answer)
        app.clientside_callback(
            f"answer => {{ scope.receive({line}, answer); }}", Input(f"answer-{line}", "data")
        )
    app.callback(Output("reply", "data"), Output("download", "data"), Input("action", "data"))(act)
    app.clientside_callback("reply => { scope.obey(reply); }", Input("reply", "data"))
    app.clientside_callback("reply => { scope.obey(reply); }", Input("job-ended", "data"))


def _reason(error: Exception) -> str:
    if not isinstance(error, UserError | OSError):
        log.exception("A request failed.")
    return explain(error)
