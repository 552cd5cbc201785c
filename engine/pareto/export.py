"""A front's rows as CSV or JSON text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
import orjson

from paretoscope.engine.pareto.front import Front
from paretoscope.engine.table import Table

_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.,]+([eE][+-]?\d+)?$)")


class DesignModel(Protocol):
    def conditions(self) -> dict[str, Any]: ...

    def genome(self, designs: Table, row: int) -> Any: ...


def csv_text(names: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. NaN becomes empty."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, names))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return None if value != value else value


def _values(front: Front, rows: np.ndarray) -> Iterable[tuple[Any, ...]]:
    return zip(*(front.table[name][rows].tolist() for name in front.columns), strict=True)


def front_csv(front: Front, rows: np.ndarray) -> str:
    columns = [front.table[name][rows] for name in front.columns]
    if not len(rows) or any(
        column.dtype.kind not in "iuf" or not np.isfinite(column).all() for column in columns
    ):
        return csv_text(front.columns, _values(front, rows))
    # Plain numbers need no quoting, and orjson writes them several times as fast.
    lines = orjson.dumps(list(_values(front, rows)))[2:-2].replace(b"],[", b"\n")
    return f"{csv_text(front.columns, [])}{lines.decode()}\n"


def front_records(front: Front, rows: np.ndarray, model: DesignModel | None = None) -> list[dict[str, Any]]:
    """A dict for each row. A model adds the settings that the scores hold for, and the `weights`."""
    names = front.columns
    records = [dict(zip(names, map(_finite, values), strict=True)) for values in _values(front, rows)]
    if model is None:
        return records
    return [
        record | model.conditions() | {"weights": model.genome(front.table, row)}
        for record, row in zip(records, rows, strict=True)
    ]


def json_text(records: list[dict[str, Any]]) -> str:
    """A JSON list with one record a line."""
    return "[\n" + ",\n".join(json.dumps(record, ensure_ascii=False) for record in records) + "\n]\n"


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not np.isfinite(value) else value
