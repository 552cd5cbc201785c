"""The Dash callbacks that carry panels' questions and their answers.

Dash drops a callback's reply when the same callback fires again. So there are several lines,
and `assets/panels.js` sends each question down a free one.
"""

import logging
import time
from collections.abc import Callable, Iterable
from typing import Any

from dash import Dash, Input, Output, dcc

from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, Panel
from paretoscope.components.core.view import View
from paretoscope.components.server.guard import is_local
from paretoscope.components.server.loading import Libraries
from paretoscope.engine.errors import UserError, explain
from paretoscope.engine.workspace import Workspace

LINES = 5
QUICK_SECONDS = 0.02  # a panel that took less may share its next question with others
log = logging.getLogger(__name__)


def stores() -> list[dcc.Store]:
    return [dcc.Store(f"{kind}-{line}") for line in range(LINES) for kind in ("ask", "answer")]


def connect(
    app: Dash,
    workspace: Workspace,
    parts: Iterable[Panel],
    libraries: Libraries,
    on_bad_view: Callable[[str], Answer],
) -> None:
    """`on_bad_view` draws the page panel's answer when the view itself cannot be read."""
    panels = {panel.key: panel for panel in parts}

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
            reason = reason_for(error)
            result = on_bad_view(reason) if name == "page" else Answer(message=reason)
        fields = {key: value for key, value in vars(result).items() if value is not None and key != "extra"}
        return fields | result.extra | {"quick": time.perf_counter() - began < QUICK_SECONDS}

    def answer(question: dict[str, Any]) -> dict[str, Any]:
        names = question["panels"][: len(panels)]
        return {
            "number": question["number"],
            "answers": [answer_for(name, question["view"]) for name in names],
        }

    for line in range(LINES):
        app.callback(Output(f"answer-{line}", "data"), Input(f"ask-{line}", "data"))(answer)
        app.clientside_callback(
            f"answer => {{ scope.receive({line}, answer); }}", Input(f"answer-{line}", "data")
        )


def reason_for(error: Exception) -> str:
    """What to tell the user. An error that is not theirs is logged too."""
    if not isinstance(error, UserError | OSError):
        log.exception("A request failed.")
    return explain(error)
