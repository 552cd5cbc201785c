"""Controls. They are plain elements whose data attributes `assets/controls.js` acts on.

Most bind one key of the view; `fallback` is the value that holds while the view lacks the key.
"""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from dash import dcc, html

from paretoscope.components.core.view import query


def data_attributes(**values: Any) -> dict[str, Any]:
    return {
        f"data-{name}": value if isinstance(value, str) else json.dumps(value)
        for name, value in values.items()
    }


def button(
    words: Any,
    *,
    primary: bool = False,
    quiet: bool = False,
    css_class: str = "",
    label: str = "",  # for a button that shows only a symbol
    data: Mapping[str, Any] | None = None,
    **attributes: Any,
) -> html.Button:
    attributes |= {"aria-label": label, "title": label} if label else {}
    return html.Button(
        words,
        className=f"{'primary' * primary} {'quiet' * quiet} {css_class}".strip(),
        **data_attributes(**(data or {})),
        **attributes,
    )


def setter(
    words: Any, patch: dict[str, Any], data: Mapping[str, Any] | None = None, **options: Any
) -> html.Button:
    """A button that changes the view."""
    return button(words, data={"set": patch, **(data or {})}, **options)


def action(
    words: str,
    name: str,
    arguments: dict[str, Any] | None = None,
    *,
    changes: bool = True,
    confirm: str = "",
    css_class: str = "",
    data: Mapping[str, Any] | None = None,
    **options: Any,
) -> html.Button:
    """A button that sends its form to an action. One that `changes` anything is hidden from guests."""
    return button(
        words,
        css_class=f"{css_class} {'changes' * changes}",
        data={"action": name, "arguments": arguments or {}, "confirm": confirm, **(data or {})},
        **options,
    )


def link(
    words: Any, css_class: str = "button", attributes: dict[str, Any] | None = None, **view: Any
) -> html.A:
    return html.A(
        words, href=query(**view), className=css_class, **data_attributes(go=""), **(attributes or {})
    )


def switch(words: str, key: str, fallback: bool = False, also: dict[str, Any] | None = None) -> html.Button:
    return button(
        words, css_class="switch", data={"choice": {"key": key, "fallback": fallback, "also": also}}
    )


def choices(
    words: str,
    key: str,
    options: Mapping[Any, str],
    fallback: Any = None,
    css_class: str = "choices",
    also: dict[str, Any] | None = None,
) -> html.Div:
    """A row of buttons of which one is pressed; by default the first."""
    spec = {"key": key, "fallback": next(iter(options)) if fallback is None else fallback, "also": also}
    buttons = [button(name, data={"choice": spec | {"value": value}}) for value, name in options.items()]
    return html.Div(buttons, className=css_class, role="group", **{"aria-label": words})  # type: ignore[arg-type]


def select(
    words: str,
    key: str,
    options: Mapping[str, str],
    fallback: str | None = None,
    css_class: str = "inline",
    **behaviour: Any,
) -> html.Label:
    """`behaviour` may hold `also`, more keys to change; `go`, to leave the view; or an `action` to call."""
    spec = {"key": key, "fallback": next(iter(options), "") if fallback is None else fallback} | behaviour
    menu = html.Select(
        [html.Option(name, value=value) for value, name in options.items()],
        title=words or key,
        **data_attributes(select=spec),
    )
    return html.Label([words, menu], className=f"field {css_class}")


def slider(
    words: str, key: str, values: Iterable[float], fallback: float, css_class: str = "", **behaviour: Any
) -> html.Div:
    """`behaviour` may hold an `action` to call, `playable` (milliseconds a step), or values' `labels`."""
    spec = {
        "label": words,
        "key": key,
        "values": sorted({*values, fallback}),
        "fallback": fallback,
    } | behaviour
    return html.Div(className=f"slider {css_class}", key=key, **data_attributes(slider=spec))


def ladder(low: float, high: float, whole: bool = False) -> list[float]:
    """Round values in roughly even ratios, for a slider over several powers of ten."""
    values = [float(f"{value:.2g}") for value in np.geomspace(low, high, 240)]
    return [round(value) for value in values] if whole else values


def field(
    words: str,
    name: str,
    value: Any = "",
    options: Mapping[str, str] | None = None,
    help: str = "",
    css_class: str = "",
    **attributes: Any,
) -> html.Label:
    """A form's text box, or its menu if there are `options`."""
    if options is None:
        control: Any = dcc.Input(
            value=str(value), name=name, type="text", debounce=True, autoComplete="off", **attributes
        )
    else:
        control = html.Select(
            [html.Option(title, value=option, selected=option == value) for option, title in options.items()],
            name=name,
            key=f"{name} {value}",
        )
    return html.Label([words, control], className=f"field {css_class}", title=help)


def form(children: Sequence[Any], css_class: str = "stack", **attributes: Any) -> html.Div:
    """Its fields go to the action of any button in it, and a complaint comes back into it."""
    return html.Div(
        [*children, html.P(className="complaint live", role="alert")],
        className=css_class,
        **data_attributes(form=""),
        **attributes,
    )


def menu(words: str, children: Sequence[Any], css_class: str = "") -> html.Details:
    return html.Details([html.Summary(words), html.Div(list(children))], className=f"menu {css_class}")


def hint(words: Any, **attributes: Any) -> html.P:
    return html.P(words, className="hint", **attributes)


def row(*children: Any, css_class: str = "") -> html.Div:
    return html.Div(list(children), className=f"row {css_class}")


def facts(values: Mapping[str, Any]) -> html.Dl:
    return html.Dl(
        [
            part
            for name, value in values.items()
            for part in (html.Dt(name, title=name), html.Dd(shown(value), title=str(value)))
        ],
        className="facts",
    )


def table(names: Sequence[Any], rows: Iterable[html.Tr]) -> html.Div:
    return html.Div(
        html.Table([html.Thead(html.Tr([html.Th(name) for name in names])), html.Tbody(list(rows))]),
        className="scroll",
    )


def cells(values: Iterable[Any]) -> list[html.Td]:
    return [html.Td(shown(value)) for value in values]


def shown(value: Any) -> Any:
    """A number to four digits; anything else as it is."""
    if isinstance(value, float | np.floating):
        value = float(value)
        return "–" if math.isnan(value) else f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.4g}"
    return f"{value:,}" if isinstance(value, int | np.integer) else "–" if value is None else value


def grid(boxes: Sequence[Any]) -> html.Div:
    return html.Div(list(boxes), className="fields")
