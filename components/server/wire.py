"""The Dash callbacks that carry panels' questions and their answers.

Dash drops a callback's reply when the same callback fires again. So there are several channels,
and `assets/panels.js` sends each question down a free one.
"""

from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from dash import Dash, Input, Output, dcc
from flask import request

from paretoscope.components.server.guard import may_change

if TYPE_CHECKING:
    from paretoscope.components.server.answers import Answers

CHANNELS = 5


def stores() -> list[dcc.Store]:
    return [dcc.Store(f"{kind}-{channel}") for channel in range(CHANNELS) for kind in ("ask", "answer")]


def connect(app: Dash, answers: "Future[Answers]") -> None:
    def answer(question: dict[str, Any]) -> dict[str, Any]:
        return answers.result().to_question(question, may_change())

    for channel in range(CHANNELS):
        app.callback(Output(f"answer-{channel}", "data"), Input(f"ask-{channel}", "data"))(answer)
        app.clientside_callback(
            f"answer => {{ scope.receive({channel}, answer); }}", Input(f"answer-{channel}", "data")
        )

    @app.server.before_request
    def hold_the_layout() -> None:
        """Plotly's JSON encoder looks into pandas if that is there at all, even half imported."""
        if request.path == "/_dash-layout":
            answers.result()
