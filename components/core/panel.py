"""A panel: a part of the page that is drawn again whenever a view key that it has read changes."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from dash import html
from plotly.io.json import to_json_plotly

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.view import Patch
from paretoscope.engine.errors import UserError


@dataclass(frozen=True)
class Answer:
    """What a panel sends to the browser. Most panels just return a figure or their children."""

    figure: Figure | None = None
    children: Any = None
    note: str | None = None  # a line under a card, such as how many points are drawn
    message: str | None = None  # shown in place of the content
    patch: Patch | None = None  # a change of the view
    again: int | None = None  # milliseconds until the panel should ask again
    identity: str | None = None  # children with the identity of those on show are not swapped in
    extra: dict[str, Any] = field(default_factory=dict)  # for the scripts: front, design, scenes


Draw = Callable[[Context], Any]


@dataclass(frozen=True)
class Panel:
    key: str
    draw: Draw
    title: str = ""
    hint: str = ""  # one sentence on how to read it
    controls: Callable[[Context], Sequence[Any]] | None = None  # a row above it
    is_plot: bool = True
    span: int = 2  # sixths of a row
    height: float = 20  # rem
    canvas: str = ""  # panels that are never on show together may share a plot, and so a WebGL context

    def answer(self, context: Context) -> Answer:
        answer = self.draw(context)
        if not isinstance(answer, Answer):
            answer = Answer(figure=answer) if self.is_plot else Answer(children=answer)
        if answer.children is None or answer.identity:
            return answer
        return replace(
            answer, identity=hashlib.sha256(to_json_plotly(answer.children).encode()).hexdigest()[:16]
        )

    @cached_property
    def controls_panel(self) -> "Panel | None":
        """The controls follow the view by themselves, so that the card around them can stay."""
        controls = self.controls
        if controls is None:
            return None

        def draw(context: Context) -> list[Any]:
            try:
                return list(controls(context))
            except UserError:  # the panel below says why
                return []

        return Panel(f"{self.key}-controls", draw, is_plot=False)

    def slot(self, eager: bool = False, **attributes: Any) -> html.Div:
        """The element that the answers go into. An `eager` one is drawn even when out of sight."""
        own: dict[str, Any] = {"id": self.key}
        if self.is_plot:
            own = {"className": "holder", "key": self.key, "data-canvas": self.canvas or self.key}
        own["data-panel"] = self.key
        if eager:
            own["data-eager"] = ""
        return html.Div(**(own | attributes))

    def card(
        self, context: Context, enlarge: bool = False, tools: Sequence[Any] = (), **attributes: Any
    ) -> html.Section:
        """The slot with its title, hint, controls and export buttons."""
        if self.is_plot:
            tools = [*self._image_buttons(), *tools]
            attributes |= {"role": "img", "aria-label": self.title}
        if self.is_plot and enlarge:
            tools = [*tools, widgets.setter("Enlarge", keys.FOCUS.to(self.key), quiet=True, data={"top": ""})]
        return html.Section(
            [
                html.Div([html.H3(self.title), html.Div(tools, className="tools")], className="row apart"),
                widgets.hint(self.hint) if self.hint else None,
                self._controls_slot(context),
                self.slot(**attributes),
                html.P(className="note live"),
            ],
            className="card",
            id=f"{self.key}-card",
            style={"--span": self.span, "--height": f"{self.height}rem"},
        )

    def _image_buttons(self) -> list[html.Button]:
        return [
            widgets.button(
                form, quiet=True, data={"image": form.lower(), "name": self.key}, title=f"Save as {form}"
            )
            for form in ("PNG", "SVG")
        ]

    def _controls_slot(self, context: Context) -> html.Div | None:
        """Filled already, so that the plot below has its final size from the start."""
        if self.controls_panel is None:
            return None
        first = self.controls_panel.answer(context.unwatched())
        identity = widgets.data_attributes(identity=first.identity)
        return self.controls_panel.slot(
            eager=True, children=first.children, className="row controls", **identity
        )


def panel(key: str, title: str = "", hint: str = "", **options: Any) -> Callable[[Draw], Panel]:
    """Turn a function from a context to a figure into a panel."""
    return lambda draw: Panel(key, draw, title, hint, **options)


def region(key: str, title: str = "", hint: str = "", **options: Any) -> Callable[[Draw], Panel]:
    """The same for a function that returns Dash components."""
    return panel(key, title, hint, is_plot=False, **options)


def grid_columns(context: Context, key: str) -> int | None:
    """Small multiples stand in a row, but in two columns when their panel is enlarged."""
    return 2 if context.view[keys.FOCUS] == key else None
