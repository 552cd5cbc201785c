"""A panel: a part of the page that is drawn again whenever the view keys that it watches change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure

SOURCE = ("run", "version", "frame", "sampled", "if_*")  # what decides the designs
FRONT = (*SOURCE, "where", "ranges", "lasso")  # and which of them are optimal
WEIGHTED = (*FRONT, "normalize", "rule")  # and what the weights multiply
DESIGN = (*SOURCE, "row")  # the chosen design


@dataclass(frozen=True)
class Answer:
    """What a panel sends to the browser. Most panels just return a figure or their children."""

    figure: Figure | None = None
    children: Any = None
    note: str | None = None  # a line under a card, such as how many points are drawn
    message: str | None = None  # shown in place of the content
    patch: dict[str, Any] | None = None  # a change of the view
    again: int | None = None  # milliseconds until the panel should ask again
    identity: str | None = None  # children with the identity of those on show are not swapped in
    extra: dict[str, Any] = field(default_factory=dict)  # for the scripts: front, design, scenes


Draw = Callable[[Context], Any]


@dataclass(frozen=True)
class Panel:
    key: str
    draw: Draw
    watch: tuple[str, ...]
    title: str = ""
    hint: str = ""  # one sentence on how to read it
    controls: Callable[[Context], Sequence[Any]] = lambda _: ()
    plot: bool = True
    span: int = 2  # sixths of a row
    height: float = 20  # rem
    canvas: str = ""  # panels that are never on show together may share a plot, and so a WebGL context

    def slot(self, eager: bool = False, **attributes: Any) -> html.Div:
        """The element that the answers go into. An `eager` one is drawn even when out of sight."""
        watch = (*self.watch, "theme") if self.plot else self.watch
        own: dict[str, Any] = (
            {"className": "holder", "key": self.key, "data-canvas": self.canvas or self.key}
            if self.plot
            else {"id": self.key}
        )
        data: dict[str, Any] = {"data-panel": self.key, "data-watch": " ".join(watch)} | (
            {"data-eager": ""} if eager else {}
        )
        return html.Div(**(own | data | attributes))

    def card(
        self, context: Context, enlarge: bool = False, tools: Sequence[Any] = (), **attributes: Any
    ) -> html.Section:
        """The slot with its title, hint, controls and export buttons."""
        if self.plot:
            saves = [
                widgets.button(
                    form.upper(),
                    quiet=True,
                    data={"image": form, "name": self.key},
                    title=f"Save as {form.upper()}",
                )
                for form in ("png", "svg")
            ]
            tools = [
                *saves,
                *tools,
                *(
                    [widgets.setter("Enlarge", {"focus": self.key}, quiet=True, data={"top": ""})]
                    if enlarge
                    else []
                ),
            ]
        attributes |= {"role": "img", "aria-label": self.title} if self.plot else {}
        controls = list(self.controls(context))
        return html.Section(
            [
                html.Div([html.H3(self.title), html.Div(tools, className="tools")], className="row apart"),
                html.P(self.hint, className="hint") if self.hint else None,
                html.Div(controls, className="row controls") if controls else None,
                self.slot(**attributes),
                html.P(className="note live"),
            ],
            className="card",
            id=f"{self.key}-card",
            style={"--span": self.span, "--height": f"{self.height}rem"},
        )


def panel(
    key: str, watch: Sequence[str], title: str = "", hint: str = "", **options: Any
) -> Callable[[Draw], Panel]:
    """Turn a function from a context to a figure into a panel."""
    return lambda draw: Panel(key, draw, tuple(watch), title, hint, **options)


def region(
    key: str, watch: Sequence[str], title: str = "", hint: str = "", **options: Any
) -> Callable[[Draw], Panel]:
    """The same for a function that returns Dash components."""
    return panel(key, watch, title, hint, plot=False, **options)
