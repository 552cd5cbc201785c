"""Tables: named arrays that share their first axis. A population is one, a design a row."""

from collections.abc import Iterable

import numpy as np

Table = dict[str, np.ndarray]
State = dict[str, Table]  # all that a search carries between generations, "population" included
Rows = np.ndarray | slice | list[int]


def length(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def take(table: Table, rows: Rows) -> Table:
    return {name: column[rows] for name, column in table.items()}


def stack(tables: Iterable[Table]) -> Table:
    """The rows of all tables in order, with the columns that they all have."""
    filled = [table for table in tables if table]
    shared = set(filled[0]).intersection(*filled) if filled else set()
    names = [name for name in filled[0] if name in shared] if filled else []
    return {name: np.concatenate([table[name] for table in filled]) for name in names}


def spread_rows(count: int, most: int) -> np.ndarray:
    """At most `most` of `count` row numbers, evenly spaced, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
