"""A panel: a part of the page that is drawn again whenever a view key that it has read changes."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.encoding import to_json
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
    span: int = 2  # sixths of a row on a sheet; as a tile, one that spans all six has a row to itself
    height: float = 20  # rem on a sheet; as a tile, its row's share of the height
    canvas: str = ""  # panels that are never on show together may share a plot, and so a WebGL context
    applies: Callable[[Context], bool] = lambda _: True  # if not, it is not offered as a tile
    is_played: bool = False  # its controls stay in sight on a tile
    is_ready: bool = False  # it is cheap, so the browser fetches it for each design that a drag may pick

    def answer(self, context: Context) -> Answer:
        answer = self.draw(context)
        if not isinstance(answer, Answer):
            answer = Answer(figure=answer) if self.is_plot else Answer(children=answer)
        if notes := set_aside_notes(context):
            answer = replace(answer, note=" ".join([*notes, answer.note or ""]).strip())
        if answer.figure and context.drawn_from:
            answer.figure["layout"].setdefault("meta", {})["population"] = min(context.drawn_from)
        if answer.children is None or answer.identity:
            return answer
        return replace(answer, identity=identity_of(answer.children))

    @property
    def is_wide(self) -> bool:
        return self.span == 6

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

    def filled_slot(self, context: Context, **attributes: Any) -> html.Div:
        """With its first answer in it, so that plots have their places from the start."""
        first = self.answer(context.unwatched())
        identity = widgets.data_attributes(identity=first.identity)
        return self.slot(eager=True, children=first.children, **identity, **attributes)

    def body(self, **attributes: Any) -> list[html.Div | html.P]:
        """The slot, and the line for its notes."""
        if self.is_plot:
            attributes |= {"role": "img", "aria-label": self.title}
        return [self.slot(**attributes), html.P(className="note live")]

    def card(self, context: Context) -> html.Section:
        """The body with its title, hint, controls and export buttons."""
        controls = self.controls_panel
        tools = html.Div(self.image_buttons(), className="tools")
        return html.Section(
            [
                html.Div([html.H3(self.title), tools], className="row apart"),
                widgets.hint(self.hint) if self.hint else None,
                controls.filled_slot(context, className="row controls") if controls else None,
                *self.body(),
            ],
            className="card",
            id=f"{self.key}-card",
            style={"--span": self.span, "--height": f"{self.height}rem"},
        )

    def image_buttons(self) -> list[html.Button]:
        return [
            widgets.button(
                form, quiet=True, data={"image": form.lower(), "name": self.key}, title=f"Save as {form}"
            )
            for form in ("PNG", "SVG")
            if self.is_plot
        ]


def identity_of(children: Any) -> str:
    return hashlib.sha256(to_json(children)).hexdigest()[:16]


def set_aside_notes(context: Context) -> list[str]:
    values = dict.fromkeys(map(str, context.view.set_aside.values()))
    return [f"“{value:.40}” does not apply here, and is set aside." for value in values]


def panel(key: str, title: str = "", hint: str = "", **options: Any) -> Callable[[Draw], Panel]:
    """Turn a function from a context to a figure into a panel."""
    return lambda draw: Panel(key, draw, title, hint, **options)


def region(key: str, title: str = "", hint: str = "", **options: Any) -> Callable[[Draw], Panel]:
    """The same for a function that returns Dash components."""
    return panel(key, title, hint, is_plot=False, **options)


def grid_columns(context: Context) -> int | None:
    """Small multiples stand in a row, but in two columns where their place is not wide."""
    return 2 if context.view[keys.COMPACT] else None
