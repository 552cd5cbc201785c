"""Rows that are no designs: empty ones, repeated headers, footnotes, and sums or means of the others."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports import cells
from paretoscope.engine.imports.columns import Column
from paretoscope.engine.imports.header import Header

MOST_LABELLED = 200  # rows; more make "mean" or "max" a category, as in a column of pooling methods
Statistic = Callable[[np.ndarray], Any]
_STATISTICS: dict[str, list[Statistic]] = {
    r"(sub-?|grand )?totals?|sum|σ|summe|gesamt|somme|suma|totale|totaal": [np.sum, np.mean],
    r"mean|average|avg|overall|mittelwert|moyenne|media|promedio": [np.mean],
    r"median|50%": [np.median],
    r"min|minimum|lowest": [np.min],
    r"max|maximum|highest": [np.max],
    r"best|worst|ideal|nadir": [np.min, np.max],
    r"std|std\.? ?dev|stdev|sd|standard deviation": [np.std, partial(np.std, ddof=1)],
    r"var|variance": [np.var, partial(np.var, ddof=1)],
    r"count": [len],
    r"range": [np.ptp],
    r"25%|75%": [partial(np.quantile, q=0.25), partial(np.quantile, q=0.75)],
}
_LABEL = re.compile(rf"(?<!\w)({'|'.join(_STATISTICS)})(?!\w)")
_CLOSING_LABEL = re.compile(r"((grand )?totals?|average):?")


def without_asides(header: Header, columns: list[np.ndarray]) -> tuple[list[np.ndarray], list[str]]:
    """The columns without empty rows, repeated headers and footnotes; and notes on what was left out."""
    rows = _rows_without_numbers(columns)
    texts = {row: [_text(column[row]) for column in columns] for row in rows.tolist()}
    empty = {row for row, own in texts.items() if all(map(cells.is_rule, own))}
    repeated = {row for row, own in texts.items() if _is_repeated(own, header, row)}
    footnotes = _footnotes(texts, empty, len(columns[0]))
    _refuse_second_table(texts, empty | repeated | footnotes, columns)
    notes = []
    if repeated:
        notes.append(f"Skipped the header where it comes again ({len(repeated):,}).")
    if footnotes:
        notes.append(f"Skipped the text below the table ({len(footnotes):,}).")
    asides = sorted(empty | repeated | footnotes)
    return [np.delete(column, asides) if asides else column for column in columns], notes


def _text(cell: str | float) -> str:
    return " ".join(cells.as_text(cells.cell_of(cell)).split())


def _rows_without_numbers(columns: list[np.ndarray]) -> np.ndarray:
    rows = np.arange(len(columns[0]))
    # Columns that have numbers rule out most rows, so they go first.
    for column in sorted(columns, key=_is_text):
        own = column[rows]
        if column.dtype == object:
            codes, distinct = pd.factorize(own)
            is_number = ~np.isnan(pd.to_numeric(distinct, errors="coerce").astype(float))
            is_number[~is_number] = [cells.is_number(cells.cell_of(cell)) for cell in distinct[~is_number]]
            rows = rows[~is_number[codes]]
        else:
            rows = rows[np.isnan(own)]
    return rows


def _is_text(column: np.ndarray) -> bool:
    """Judged by its first cells."""
    return column.dtype == object and not any(cells.is_number(cells.cell_of(cell)) for cell in column[:20])


def _is_repeated(texts: list[str], header: Header, row: int) -> bool:
    own = [text.casefold() for text in texts if text]
    for names in header.rows:
        known = [name.casefold() for name in names if name]
        if own != known and sorted(own) == sorted(known):
            raise UserError(
                f"The header comes again in data row {row + 1:,}, with its columns in another order."
            )
        if own == known:
            return True
    return False


def _footnotes(texts: dict[int, list[str]], empty: set[int], count: int) -> set[int]:
    """Closing rows of prose. A bare name is rather a design that has no results yet."""
    footnotes = set()
    row = count - 1
    while row in texts:
        words = [text for text in texts[row] if text]
        has_results = any(cells.is_failure(text) or cells.is_missing(text) for text in words)
        is_prose = re.search(r"[:*]| .* ", " ".join(words))
        has_gaps = len(words) < len(texts[row])
        if is_prose and has_gaps and not has_results:
            footnotes.add(row)
        elif row not in empty:
            break
        row -= 1
    return footnotes


def _refuse_second_table(texts: dict[int, list[str]], asides: set[int], columns: list[np.ndarray]) -> None:
    """Other names over the numbers start a table whose rows must not be mixed with these."""
    numeric = [index for index, column in enumerate(columns) if not _is_text(column)]
    last = len(columns[0]) - 1
    for row, own in texts.items():
        names = {own[index] for index in numeric if cells.is_word(own[index])}
        is_header = len(names) == len(numeric) > 1 and not any(map(cells.is_failure, names))
        if is_header and row not in asides and 0 < row < last and row + 1 not in texts:
            raise UserError(
                f"Data row {row + 1:,} looks like the header of a second table: {', '.join(own)!r:.80}. "
                "Give each table a file of its own, or write 'failed' in a design that has no results."
            )


def summary_rows(columns: list[Column]) -> dict[int, str]:
    """The label of each row that sums up others. Its numbers must bear the label out: Max may be a design."""
    labels = dict(sorted(_labelled_rows(columns)))
    numbers = [column.numbers for column in columns if column.numbers is not None]
    if not labels or not numbers:
        return {}
    table = np.column_stack(numbers).astype(float)
    is_design = np.ones(len(table), dtype=bool)
    unlabelled = np.delete(table, list(labels), axis=0)
    group = slice(0, 0)
    found: dict[int, str] = {}
    for row, label in labels.items():
        if row - 1 not in found:
            group = slice(max(found, default=-1) + 1, row)
        populations = (table[:row][is_design[:row]], table[group], unlabelled)
        if any(_sums_up(table[row], others, label) for others in populations):
            found[row] = label
            is_design[row] = False
    return found | _closing_rows(labels, found, len(table))


def _labelled_rows(columns: list[Column]) -> Iterator[tuple[int, str]]:
    """Rows that name a statistic in a column of text; and a last row that alone has no name."""
    for column in columns:
        texts = column.values
        if texts.dtype != object:
            continue
        distinct = pd.unique(texts)
        labels = [text for text in distinct if len(text) < 40 and _LABEL.search(text.lower())]
        rows = np.flatnonzero(pd.Series(texts, dtype=object).isin(labels))
        if len(rows) <= MOST_LABELLED:
            yield from ((int(row), texts[row]) for row in rows)
        if len(texts) > 2 and texts[-1] == "" and not (texts[:-1] == "").any():
            yield len(texts) - 1, ""


def _sums_up(row: np.ndarray, others: np.ndarray, label: str) -> bool:
    word = _LABEL.search(label.lower() or "total")
    statistics = next(own for pattern, own in _STATISTICS.items() if word and re.fullmatch(pattern, word[1]))
    agreements = []
    for value, column in zip(row, others.T, strict=True):
        column = column[np.isfinite(column)]
        if np.isfinite(value) and len(column) > 1 and np.ptp(column) > 0:
            agreements.append(any(_is_rounded(statistic(column), value) for statistic in statistics))
    disagreements = len(agreements) - sum(agreements)
    tolerated = 1 if len(agreements) > 2 else 0
    return len(agreements) > 0 and disagreements <= tolerated


def _is_rounded(exact: float, shown: float) -> bool:
    """Whether a number is another, to the decimals that it has and at least to 1%."""
    decimals = len(np.format_float_positional(shown, trim="-").partition(".")[2])
    slack = min(0.51 * 10.0**-decimals, 0.05 * abs(exact))
    return abs(exact - shown) <= max(slack, 1e-9 * abs(exact))


def _closing_rows(labels: dict[int, str], found: dict[int, str], count: int) -> dict[int, str]:
    """Totals and averages that end a table count even if stale; so do bare labels after a summary."""
    first = count
    while first - 1 in labels and first > 1:
        first -= 1
    closing: dict[int, str] = {}
    for row in range(first, count):
        label = labels[row].lower()
        follows = row - 1 in found or row - 1 in closing
        if _CLOSING_LABEL.fullmatch(label) or (follows and _LABEL.fullmatch(label.rstrip(":"))):
            closing[row] = labels[row]
    return closing
