"""Controls. They are plain elements whose data attributes `assets/controls.js` acts on.

Most set one key of the view. Their `fallback` is what they show while the view lacks the key,
or has a value that they do not offer.
"""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from dash import dcc, html

from paretoscope.components.core.view import Key, Patch

LADDER_STEPS = 240


def data_attributes(**values: Any) -> dict[str, Any]:
    return {
        f"data-{name}": value if isinstance(value, str) else json.dumps(value)
        for name, value in values.items()
    }


def css_classes(*always: str, **if_true: object) -> str:
    names = [*always, *(name for name, is_wanted in if_true.items() if is_wanted)]
    return " ".join(filter(None, names))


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
    if label:
        attributes |= {"aria-label": label, "title": label}
    attributes |= data_attributes(**(data or {}))
    return html.Button(words, className=css_classes(css_class, primary=primary, quiet=quiet), **attributes)


def setter(words: Any, patch: Patch, data: Mapping[str, Any] | None = None, **options: Any) -> html.Button:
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
        css_class=css_classes(css_class, changes=changes),
        data={"action": name, "arguments": arguments or {}, "confirm": confirm, **(data or {})},
        **options,
    )


def link(words: Any, view: Patch, css_class: str = "button", **attributes: Any) -> html.A:
    """To another view altogether. The browser works out its address."""
    return html.A(words, className=css_class, **data_attributes(go=view), **attributes)


def switch(
    words: str, key: Key[bool] | Key[bool | None], fallback: bool | None = None, also: Patch | None = None
) -> html.Button:
    """`also` changes more keys, here and below."""
    spec = {"key": key.name, "fallback": bool(key.default) if fallback is None else fallback, "also": also}
    return button(words, css_class="switch", data={"choice": spec})


def choices(
    words: str,
    key: Key[Any],
    options: Mapping[Any, str],
    css_class: str = "choices",
    also: Patch | None = None,
) -> html.Div:
    """A row of buttons of which one is pressed."""
    spec = {"key": key.name, "fallback": _fallback(key, options), "values": list(options), "also": also}
    buttons = [button(name, data={"choice": spec | {"value": value}}) for value, name in options.items()]
    label: dict[str, Any] = {"aria-label": words}
    return html.Div(buttons, className=css_class, role="group", **label)


def select(
    words: str,
    key: Key[Any],
    options: Mapping[str, str],
    fallback: str | None = None,
    css_class: str = "inline",
    *,
    also: Patch | None = None,
    also_by_option: Mapping[str, Patch] | None = None,
    go: bool = False,
    label: str = "",  # for a menu without `words`
) -> html.Label:
    """With `go`, a choice replaces the whole view."""
    shown = _fallback(key, options) if fallback is None else fallback
    spec = {"key": key.name, "fallback": shown, "also": also, "alsoByOption": also_by_option, "go": go}
    return _select(words, options, css_class, spec, label)


def action_select(
    words: str, action: str, name: str, options: Mapping[str, str], value: str, css_class: str = ""
) -> html.Label:
    """A menu that sends a choice to an action, as its value `name`."""
    return _select(words, options, css_class, {"key": name, "fallback": value, "action": action})


def _select(
    words: str, options: Mapping[str, str], css_class: str, spec: dict[str, Any], label: str = ""
) -> html.Label:
    menu = html.Select(
        [html.Option(name, value=value) for value, name in options.items()],
        title=label or words or spec["key"],
        **data_attributes(select=spec),
    )
    return html.Label([words, menu], className=css_classes("field", css_class))


def _fallback(key: Key[Any], options: Mapping[Any, str]) -> Any:
    return key.default if key.default in options else next(iter(options), "")


def slider(
    words: str,
    key: Key[Any],
    values: Iterable[float],
    fallback: float | None = None,
    css_class: str = "",
    *,
    playable: int | None = None,  # milliseconds a step
    labels: Sequence[float] | None = None,  # shown in place of the values
) -> html.Div:
    spec = {"key": key.name, "playable": playable, "labels": labels}
    return _slider(words, values, key.default if fallback is None else fallback, css_class, spec)


def action_slider(words: str, action: str, name: str, values: Iterable[float], value: float) -> html.Div:
    """A slider that sends the end of a drag to an action, as its value `name`."""
    return _slider(words, values, value, "", {"key": name, "action": action})


def _slider(
    words: str, values: Iterable[float], fallback: float, css_class: str, spec: dict[str, Any]
) -> html.Div:
    spec = spec | {"label": words, "values": sorted({*values, fallback}), "fallback": fallback}
    return html.Div(
        className=css_classes("slider", css_class), key=spec["key"], **data_attributes(slider=spec)
    )


def ladder(low: float, high: float, whole: bool = False) -> list[float]:
    """Round values for a slider: in even ratios over a power of ten or more, else in even steps."""
    if low > 0 and high >= 10 * low:
        values = [float(f"{value:.2g}") for value in np.geomspace(low, high, LADDER_STEPS)]
    else:
        decimals = 2 - math.floor(math.log10(high - low or 1))
        values = np.linspace(low, high, 101).round(decimals).tolist()
    values = [min(max(value, low), high) for value in values]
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
    return html.Label([words, control], className=css_classes("field", css_class), title=help)


def form(children: Sequence[Any], css_class: str = "stack", keeps: str = "", **attributes: Any) -> html.Div:
    """Its fields go to the action of any button in it, and a complaint comes back into it.

    What is typed in a form that `keeps` it is found under that name in `keys.TYPED`.
    """
    return html.Div(
        [*children, html.P(className="complaint live", role="alert")],
        className=css_class,
        **data_attributes(form=keeps),
        **attributes,
    )


def menu(words: str, children: Sequence[Any], label: str = "") -> html.Details:
    named: dict[str, Any] = {"aria-label": label, "title": label} if label else {}
    return html.Details([html.Summary(words, **named), html.Div(list(children))], className="menu")


def dialog(title: str, identity: str, content: Any) -> html.Dialog:
    """A button whose `open` is its identity opens it."""
    heading = row(html.H2(title), button("Close", quiet=True, data={"close": ""}), css_class="apart")
    return html.Dialog(html.Div([heading, content], className="stack"), id=identity)


def hint(words: Any, **attributes: Any) -> html.P:
    return html.P(words, className="hint", **attributes)


def row(*children: Any, css_class: str = "") -> html.Div:
    return html.Div(list(children), className=css_classes("row", css_class))


def grid(boxes: Sequence[Any]) -> html.Div:
    return html.Div(list(boxes), className="fields")


def facts(values: Mapping[str, Any]) -> html.Dl:
    parts: list[Any] = []
    for name, value in values.items():
        parts += [html.Dt(name, title=name), html.Dd(shown(value), title=str(value))]
    return html.Dl(parts, className="facts")


def table(names: Sequence[Any], rows: Iterable[html.Tr]) -> html.Div:
    head = html.Thead(html.Tr([html.Th(name) for name in names]))
    return html.Div(html.Table([head, html.Tbody(list(rows))]), className="scroll")


def cells(values: Iterable[Any]) -> list[html.Td]:
    return [html.Td(shown(value)) for value in values]


def shown(value: Any, digits: int = 4) -> Any:
    """A number to so many digits, or whole if it is larger; anything else as it is."""
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if not isinstance(value, float | np.floating):
        return "–" if value is None else value
    value = float(value)
    if math.isnan(value):
        return "–"
    whole_digits = len(f"{abs(value):.0f}") if abs(value) < 1e9 else 0
    return f"{value:,.{max(digits, whole_digits)}g}"
