"""Answers as JSON."""

from typing import Any

import orjson
from dash.development.base_component import Component


def to_json(answer: Any) -> bytes:
    """Plotly's own encoder would first copy all of an answer that has a component in it."""
    return orjson.dumps(answer, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def _plain(value: Any) -> Any:
    """A component, or an array that is not contiguous or holds text."""
    return value.to_plotly_json() if isinstance(value, Component) else value.tolist()
