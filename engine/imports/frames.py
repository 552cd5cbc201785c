"""Tables that are Python objects: arrays, data frames, pymoo's results, and JSON once it is parsed."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.cells import cell_of
from paretoscope.engine.imports.grid import Grid, column_of, require_shape
from paretoscope.engine.imports.header import Header

PYMOO = "pymoo"  # as the comments of a grid from its result
_JSON_START = re.compile(r"(\s*//.*\n)*\s*(?=[\[{]\s*[\[{\"\]}])")


def frame_of(source: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    array = np.asarray(source)
    if array.ndim not in (1, 2) or not (array.dtype.names or array.dtype.kind in "iuf"):
        raise UserError(
            f"Expected rows of numbers, not an array of shape {array.shape} and type {array.dtype}."
        )
    return pd.DataFrame(array.astype(array.dtype.newbyteorder("="), copy=False))


def is_pymoo_result(source: Any) -> bool:
    return hasattr(source, "F") and hasattr(source, "X") and not isinstance(source, pd.DataFrame)


def frame_of_result(result: Any) -> pd.DataFrame:
    """Objectives as f1…, variables as x1…, and any constraints as g1… with their violation, CV."""
    if result.F is None:
        raise UserError("This pymoo result has no feasible solution.")
    rows = len(np.atleast_2d(result.F))
    columns = {}
    for letter in "FXGH":
        values = np.asarray(getattr(result, letter, None))
        if values.dtype.kind in "biuf" and values.size:
            for number, column in enumerate(values.reshape(rows, -1).T, 1):
                columns[f"{letter.lower()}{number}"] = column
    if columns.keys() & {"g1", "h1"} and getattr(result, "CV", None) is not None:
        columns["CV"] = np.ravel(result.CV)
    return pd.DataFrame(columns)


def grid_of(frame: pd.DataFrame) -> Grid:
    require_shape(*frame.shape)
    columns = [_column(frame.iloc[:, index]) for index in range(frame.shape[1])]
    if isinstance(frame.columns, pd.RangeIndex):
        return Grid(Header([], 0, len(columns)), columns)
    levels = [[str(part) for part in name if part != ""] for name in map(_parts, frame.columns)]
    names = [parts[-1] if parts else "" for parts in levels]
    groups = [parts[0] if parts else "" for parts in levels]
    return Grid(Header(names, 0, len(columns), groups), columns)


def _parts(name: Any) -> tuple[Any, ...]:
    return name if isinstance(name, tuple) else (name,)


def _column(series: pd.Series) -> np.ndarray:
    if series.dtype.kind in "iu" and not series.hasnans:
        return series.to_numpy(np.int64 if series.dtype.kind == "i" else np.uint64)
    if series.dtype.kind in "iuf":
        return series.to_numpy(float, na_value=np.nan)
    values = series.astype(object).where(series.notna(), None)
    return column_of([cell_of(value) for value in values])


def read_json(text: str, name: str) -> Grid | None:
    """Records, one a line or in a list; rows; or columns. None if the text is not JSON."""
    start = _JSON_START.match(text)
    if not start:
        return None
    text = "\n" * start[0].count("\n") + text[start.end() :]  # without comments, but with their lines
    try:
        table = _table_in(_documents(text))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not whole JSON: {error}.") from None
    if _is_list_of(table, list):
        return Grid.of_rows(table)
    if not _is_list_of(table, dict):
        raise UserError(f"{name} holds no list of records, so it is not a table of results.")
    require_shape(len(table), len(table[0]))
    is_flat = not any(isinstance(value, dict | list) for record in table for value in record.values())
    records = table if is_flat else [_flattened(record) for record in table]
    return grid_of(pd.DataFrame(records, dtype=object))


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and len(value) > 0 and all(isinstance(item, kind) for item in value)


def _documents(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def _table_in(document: Any) -> Any:
    """Its rows, from any of the shapes that pandas writes, or from under the one key that has records."""
    if not isinstance(document, dict):
        return document
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    lists = [value for value in document.values() if isinstance(value, list)]
    tables = [value for value in lists if _is_list_of(value, dict)]
    if len(tables) == 1:
        return tables[0]
    if len(lists) == len(document):
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if not all(isinstance(value, dict) for value in document.values()):
        return [document]
    if all(key.isdecimal() for column in document.values() for key in column):
        return pd.DataFrame(document, dtype=object).to_dict("records")
    return [{"name": key} | record for key, record in document.items()]


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested keys are joined with _, as Optuna does. Matrices, such as a design's `weights`, are left out."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        name = f"{prefix}{key}"
        if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
            continue
        if isinstance(value, list) and not name.endswith("constraints"):
            value = dict(enumerate(value))
        flat |= _flattened(value, f"{name}_") if isinstance(value, dict) else {name: value}
    return flat
