"""What the reader of each kind of file gives: a header, and the columns below it as they are written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.cells import Decimal, cell_of
from paretoscope.engine.imports.header import MOST_ROWS_ABOVE, Header, find_header

MOST_BYTES = 300 * 2**20
MOST_ROWS = 5_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 50_000_000


@dataclass(frozen=True)
class Grid:
    header: Header
    columns: list[np.ndarray]  # each of numbers, or of cells as objects
    comments: str = ""
    separator: str = ""
    marks: set[Decimal] = field(default_factory=set)  # that the columns of numbers were written with
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_rows(cls, values: Sequence[Sequence[Any]], notes: Sequence[str] = ()) -> Self:
        """From rows of values that may have a header among them."""
        require_shape(len(values), max(map(len, values), default=0))
        rows = [[cell_of(value) for value in row] for row in values]
        header = find_header(rows[:MOST_ROWS_ABOVE])
        columns = zip_longest(*rows[header.start :], fillvalue="")
        return cls(header, list(map(column_of, columns)), notes=list(notes))


def column_of(cells: Sequence[str | float]) -> np.ndarray:
    return np.array(cells, dtype=object if str in set(map(type, cells)) else float)


def require_size(size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"The file has {size >> 20:,} MB of data; the most that can be opened is {MOST_BYTES >> 20} MB."
        )


def require_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise UserError(
            f"The table has {rows:,} rows and {columns:,} columns; "
            f"the most are {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells."
        )
