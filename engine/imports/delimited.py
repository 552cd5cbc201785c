"""Reads the rows of delimited text whose layout is known."""

import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import UserError
from engine.imports import cells
from engine.imports.layout import SPACES, Layout, is_comment, split

NOT_A_NUMBER = ["nan", "NaN"]


def read_columns(text: str, layout: Layout) -> list[np.ndarray]:
    """Columns of plain decimals take pandas' fast path. Any other is read again as text, and judged."""
    body = _rows_only(text[len(layout.preamble) :], layout).encode()
    frame = _read(body, layout, decimal=layout.decimal, na_values=["", *NOT_A_NUMBER])
    if not isinstance(frame.index, pd.RangeIndex) or frame.pop(layout.width).notna().any():
        raise _uneven(body, layout)
    # Spaces cannot mark a gap, so the cells of a short row would shift.
    last = layout.width - 1
    may_be_short = layout.separator == SPACES and frame[last].isna().any()
    if may_be_short and (_read(body, layout, dtype=object, na_filter=False)[last] == "").any():
        raise _uneven(body, layout)
    doubtful = [index for index in frame if not _has_fractions(frame[index])]
    texts = _read(body, layout, dtype=object, na_filter=False) if doubtful else {}
    return [
        cells.typed(texts[index].to_numpy(object), layout.decimal)
        if index in doubtful
        else frame[index].to_numpy()
        for index in frame
    ]


def _rows_only(body: str, layout: Layout) -> str:
    """Comments and rows of empty cells become empty lines, so that line numbers hold."""
    if "#" in body or "//" in body:
        body = re.sub(
            r"(?m)^[ \t]*(?:#|//).*",
            lambda line: "" if is_comment(line[0], layout.separator, layout.width) else line[0],
            body,
        )
    return re.sub(rf'\n[ \t"{layout.separator}]+(?=\n|$)', "\n", f"\n{body}")[1:]


def _read(body: bytes, layout: Layout, **options: Any) -> pd.DataFrame:
    """There is a spare column, which only a row with too many cells reaches."""
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if layout.separator == SPACES else layout.separator,
                header=None,
                names=range(layout.width + 1),
                skipinitialspace=True,
                keep_default_na=False,
                **options,
            )
    except pd.errors.ParserError:
        raise _uneven(body, layout) from None
    return frame


def _has_fractions(column: pd.Series) -> bool:
    """Whole numbers need a look at their text: they might be identifiers, such as 007."""
    return column.dtype.kind == "f" and bool((column % 1 > 0).any())


def _uneven(body: bytes, layout: Layout) -> UserError:
    for number, line in enumerate(body.decode().split("\n"), layout.preamble.count("\n") + 1):
        row = split(line, layout.separator)
        if any(row[layout.width :]) or (layout.separator == SPACES and 0 < len(row) < layout.width):
            return UserError(
                f"Line {number:,} has {len(row)} cells, but the table has {layout.width} columns: "
                f"{line!r:.80}"
            )
    return UserError(f"The rows do not all have {layout.width} cells, or a quotation mark is never closed.")
