"""Finds the header among a table's first rows of cells, whatever kind of file they came from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest
from typing import Any

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.cells import as_text, is_common_unit, is_failure, is_number, is_rule, is_word
from paretoscope.engine.words import counted

Row = Sequence[Any]
MOST_ROWS_ABOVE = 100_000  # the first row of numbers
MOST_JUDGED = 300  # rows with numbers
_BRACKETED = re.compile(r"[(\[].*[)\]]")


@dataclass(frozen=True)
class Header:
    names: list[str]  # none if there is no header; "" for a column without one
    start: int  # the first row of data
    width: int
    groups: list[str] = field(default_factory=list)  # from a row above the names, as Optuna writes one
    rows: list[list[str]] = field(default_factory=list)  # its own, which may come again further down
    notes: list[str] = field(default_factory=list)


def find_header(rows: Sequence[Row]) -> Header:
    """Above the first row of numbers may stand titles, groups, names, units and designs that failed."""
    judged = list(islice((row for row in rows if any(map(is_number, row))), MOST_JUDGED))
    if not judged:
        raise UserError("No rows of numbers were found. Is this a table of results?")
    width = Counter(map(len, reversed(judged))).most_common(1)[0][0]
    counts = Counter(column for row in judged for column, cell in enumerate(row[:width]) if is_number(cell))
    numeric = [column for column, count in counts.items() if 2 * count >= max(counts.values())]
    filled = [number for number, row in enumerate(rows) if not all(map(is_rule, row))]
    first = next((number for number in filled if _is_data(rows[number], numeric)), None)
    if first is None:
        raise UserError("No two rows have their numbers in the same columns. Is this a table of results?")

    above = [number for number in filled if number < first]
    wordy = [number for number in above if _names_columns(rows[number], numeric)]
    if wordy:
        top = _row_of_names(rows, wordy, numeric, width)
    elif _is_counting(rows[first], judged):
        top = first
    else:
        start = next((number for number in above if _has_failed(rows[number], numeric, width)), first)
        return Header([], start, width, notes=_skipped([number for number in above if number < start]))
    following = [number for number in filled if number > top]
    notes = _skipped([number for number in above if number < top])
    if top == first:
        notes.append("Took the first row, which just counts the columns, as the header.")
    return _header_at(rows, top, following, numeric, width, notes)


def _header_at(
    rows: Sequence[Row], top: int, following: list[int], numeric: list[int], width: int, notes: list[str]
) -> Header:
    """With the row below, if that belongs to the header too."""
    names = _texts(rows[top])
    below = _texts(rows[following[0]]) if following else []
    width = max(width, len(names))
    if _is_second_level(names, below):
        lower = [low or up for up, low in zip_longest(names, below, fillvalue="")]
        return Header(lower, following[0] + 1, width, groups=names, rows=[names, below], notes=notes)
    if _are_units(below, numeric):
        units = [unit if _BRACKETED.fullmatch(unit) or not unit else f"({unit})" for unit in below]
        named = [f"{name} {unit}".strip() for name, unit in zip_longest(names, units, fillvalue="")]
        return Header(named, following[0] + 1, width, rows=[names, below], notes=notes)
    if len(names) == width - 1 and following and _starts_with_a_row_name(rows[following[0]]):
        return Header(["", *names], top + 1, width, rows=[names], notes=notes)
    return Header(names, top + 1, width, rows=[names], notes=notes)


def _texts(row: Row) -> list[str]:
    return [" ".join(as_text(cell).split()) for cell in row]


def _at(row: Row, columns: list[int]) -> list[Any]:
    return [row[column] if column < len(row) else "" for column in columns]


def _is_data(row: Row, numeric: list[int]) -> bool:
    """Unlike a title such as "Runs, 12", it has numbers or failures in over half of the columns."""
    own = _at(row, numeric)
    numbers = sum(map(is_number, own))
    words = [cell for cell in own if is_word(cell)]
    failures = sum(map(is_failure, words))
    return numbers > 0 and 2 * (numbers + failures) > len(own)


def _names_columns(row: Row, numeric: list[int]) -> bool:
    """Words over most columns of numbers, and not those of a design that failed."""
    words = [cell for cell in _at(row, numeric) if is_word(cell)]
    has_index = row[0] == "" and 0 in numeric
    named_columns = len(numeric) - 1 if has_index else len(numeric)
    is_repeated = len(words) > 1 and len(set(words)) == 1 and words[0] != "values"
    all_failed = len(words) > 0 and all(map(is_failure, words))
    is_error_column = words in (["error"], ["Error"])
    return 2 * len(words) > named_columns and not is_repeated and (is_error_column or not all_failed)


def _row_of_names(rows: Sequence[Row], wordy: list[int], numeric: list[int], width: int) -> int:
    """The lowest candidate, unless it only completes the one above, or is a design that failed."""
    for upper, lower in reversed(list(pairwise(wordy))):
        names, below = _texts(rows[upper]), _texts(rows[lower])
        is_adjacent = lower == upper + 1
        names_all = len(set(filter(None, names))) >= max(3, width)
        is_failed = is_adjacent and names_all and not names[0].endswith(":")
        if not (is_failed or _is_second_level(names, below) or _are_units(below, numeric)):
            return lower
    return wordy[0]


def _is_second_level(names: list[str], below: list[str]) -> bool:
    """As pandas writes two levels: groups repeat, and a name that stands alone has nothing under it."""
    pairs = list(zip(names, below, strict=False))
    repeats = any(one and one == other for one, other in pairwise(names))
    alone = [up for up, low in pairs if up and not low]
    lower = [low for _, low in pairs if low]
    if not lower or not all(is_word(low) or low.isdecimal() for low in lower):
        return False
    if {"number", "state"} <= set(alone):  # Optuna's, also with one objective
        return True
    return repeats and len(set(pairs)) == len(pairs) and all(map(is_word, lower))


def _are_units(row: list[str], numeric: list[int]) -> bool:
    own = [cell for cell in _at(row, numeric) if cell]
    units = [cell for cell in own if _BRACKETED.fullmatch(cell) or is_common_unit(cell)]
    return 2 * len(units) >= len(own) > 0 and not any(is_number(cell) or is_failure(cell) for cell in own)


def _has_failed(row: Row, numeric: list[int], width: int) -> bool:
    return len(row) == width and "" not in _at(row, numeric)


def _starts_with_a_row_name(row: Row) -> bool:
    """R writes no heading over its row names, so that its header is one cell short."""
    return is_word(row[0]) or (as_text(row[0]).isdecimal() and is_number(row[-1]))


def _is_counting(row: Row, rows: list[Row]) -> bool:
    """A header of column numbers, as pandas and our own `front` write it, above numbers with fractions.

    "0, 1" is not one: it is the first point of too many test problems' fronts.
    """
    texts = _texts(row)
    has_index = texts[0] == ""
    cells = texts[1:] if has_index else texts
    counts = [[str(start + number) for number in range(len(cells))] for start in (0, 1)]
    fractions = len(rows) > 1 and not any(all(map(str.isdecimal, _texts(other))) for other in rows[1:])
    return cells in counts and texts != ["0", "1"] and (has_index or (fractions and len(row) > 1))


def _skipped(titles: list[int]) -> list[str]:
    return [f"Skipped {counted(len(titles), 'line')} above the table."] if titles else []
