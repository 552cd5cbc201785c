"""Tables: named arrays that share their first axis. A population is one, a design a row."""

import re
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np

from paretoscope.engine.errors import UserError

Table = dict[str, np.ndarray]
State = dict[str, Table]  # all that a search carries between generations, "population" included
Rows = np.ndarray | slice | list[int]
MOST_LISTED = 100
_UNIT = re.compile(r" ?[(\[][^(\[]*$")  # in brackets, at the end of a name


def length(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def take(table: Table, rows: Rows) -> Table:
    return {name: column[rows] for name, column in table.items()}


def stack(tables: Iterable[Table]) -> Table:
    """The rows of all tables in order, with the columns that they all have."""
    filled = [table for table in tables if table]
    if not filled:
        return {}
    shared = set(filled[0]).intersection(*filled)
    names = [name for name in filled[0] if name in shared]
    return {name: np.concatenate([table[name] for table in filled]) for name in names}


def distinct(table: Table) -> Table:
    """The first of equal rows, in their order."""
    firsts: dict[bytes, int] = {}
    for row, values in enumerate(zip(*table.values(), strict=True)):
        firsts.setdefault(b"".join(value.tobytes() for value in values), row)
    return take(table, list(firsts.values()))


def spread_rows(count: int, most: int) -> np.ndarray:
    """At most `most` of `count` row numbers, evenly spaced, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def column_named(given: str, names: Collection[str]) -> str:
    """The column that a user means: in any letter case, and with or without its unit in brackets."""
    if given in names:
        return given
    wanted = _folded(given)
    matches = [name for name in names if _folded(name) == wanted]
    if not matches:
        matches = [name for name in names if _UNIT.sub("", _folded(name)) == wanted]
    if len(matches) != 1:
        raise UserError(f"There is no column called {given!r:.80}. {list_columns(names)}")
    return matches[0]


def list_columns(names: Collection[str]) -> str:
    shown = [*names][:MOST_LISTED]
    if len(names) > MOST_LISTED:
        shown.append("…")
    return f"The columns are: {', '.join(shown)}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()
