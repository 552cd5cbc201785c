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

ROWS_AT_ONCE = 2000  # few enough that their cells stay in the processor's cache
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
    if not all(map(_is_plain_numbers, columns)):
        return csv_text(front.columns, _values(front, rows))
    parts = [csv_text(front.columns, [])]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        parts.append(_number_lines([column[start : start + ROWS_AT_ONCE] for column in columns]))
    return "".join(parts)


def _is_plain_numbers(column: np.ndarray) -> bool:
    return column.dtype.kind in "iuf" and bool(np.isfinite(column).all())


def _number_lines(columns: list[np.ndarray]) -> str:
    """Numbers need no quoting, and orjson finds their shortest exact digits far sooner than `repr`."""
    cells = [map(orjson.dumps, column.tolist()) for column in columns]
    lines = map(b",".join, zip(*cells, strict=True))
    return b"\n".join(lines).decode() + "\n"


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
