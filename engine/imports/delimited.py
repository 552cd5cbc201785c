"""Delimited text. Comments are set aside, the first rows show the header, and pandas reads the rest."""

import csv
import io
import re
import statistics
import warnings
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports import cells, floats
from paretoscope.engine.imports.cells import Decimal
from paretoscope.engine.imports.dialect import find_separator
from paretoscope.engine.imports.grid import Grid, require_shape
from paretoscope.engine.imports.header import MOST_ROWS_ABOVE, find_header
from paretoscope.engine.imports.text import (
    SPACES,
    is_marked,
    lines_of,
    records,
    rows_of,
    split,
    without_comments,
)
from paretoscope.engine.words import counted

JUDGED_ROWS = 100  # with numbers: what the layout is judged by
JUDGED_CELLS = 10_000  # in those rows
_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")


def read_delimited(text: str, decimal: Decimal | None) -> Grid:
    separator = find_separator(text)
    comments: dict[int, str] = {}
    if "#" in text or "//" in text:
        text, comments = without_comments(text, separator, _usual_width(text, separator))
    if separator == SPACES and _is_aligned(text):
        text = _GAP.sub("\t", text)
        separator = "\t"
    rows, starts = _first_rows(text, separator)
    header = find_header(rows)
    require_shape(text.count("\n"), header.width)
    lines_above = starts[header.start]
    if not header.names:
        header = replace(header, names=_commented_names(comments, lines_above, separator, header.width))
    body = _Body(text, lines_above, separator, header.width)
    columns, marks = body.columns(rows[header.start :], decimal)
    notes = _commented_rows(comments, lines_above, separator, header.width)
    return Grid(header, columns, "\n".join(comments.values()), separator, marks, notes)


def _usual_width(text: str, separator: str) -> int:
    unmarked = (row for row in rows_of(text, separator) if row.strip() and not is_marked(row))
    widths = [len(split(row, separator)) for row in islice(unmarked, JUDGED_ROWS)]
    return max(2, statistics.mode(reversed(widths))) if widths else 2


def _commented_names(comments: dict[int, str], lines_above: int, separator: str, width: int) -> list[str]:
    """The header that `numpy.savetxt` writes as a comment."""
    last = comments.get(lines_above - 1, "")
    names = split(last[1:], separator)
    fits = last.startswith("#") and len(names) == width > 1 and not re.search("[=:]", last)
    return names if fits and not any(map(cells.is_number, names)) else []


def _commented_rows(comments: dict[int, str], lines_above: int, separator: str, width: int) -> list[str]:
    """A note on comments that could be meant as designs."""
    rows = {number: split(line.lstrip("#/ "), separator) for number, line in comments.items()}

    def is_like_a_design(row: list[str]) -> bool:
        return len(row) == width > 1 and 2 * sum(map(cells.is_number, row)) > width

    numbers = [line + 1 for line, row in rows.items() if line >= lines_above - 1 and is_like_a_design(row)]
    if not numbers:
        return []
    return [f"Skipped {counted(len(numbers), 'row')} marked as a comment, from line {numbers[0]:,} on."]


def _is_aligned(text: str) -> bool:
    """Whether wide gaps part the columns, so that single spaces can stand inside names."""
    lines = [line.strip() for line in islice(lines_of(text), JUDGED_ROWS) if not cells.is_rule(line.strip())]
    by_gaps = {len(_GAP.split(line)) for line in lines}
    by_spaces = {len(line.split()) for line in lines}
    return len(by_gaps) == 1 and by_gaps != {1} and len(by_spaces) > 1


def _first_rows(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    """Enough rows to find the header in, and the line that each starts on."""
    reader = records(lines_of(text), separator)
    rows: list[list[str]] = []
    starts = [0]
    judged = 0
    try:
        for record in islice(reader, MOST_ROWS_ABOVE):
            rows.append([cell.strip() for cell in record])
            starts.append(reader.line_num)
            judged += any(map(cells.is_number, rows[-1]))
            if judged >= JUDGED_ROWS or judged * len(record) > JUDGED_CELLS:
                break
    except csv.Error:
        raise UserError(
            f"Line {starts[-1] + 1:,} starts a cell of more than {csv.field_size_limit():,} characters. "
            "Is a quotation mark never closed?"
        ) from None
    return rows, starts


class _Body:
    """The rows below the header."""

    def __init__(self, text: str, lines_above: int, separator: str, width: int) -> None:
        start = sum(map(len, islice(lines_of(text), lines_above)))
        self.data = text[start:].encode()
        self.lines_above = lines_above
        self.separator = separator
        self.width = width

    def columns(
        self, sample: list[list[str]], given: Decimal | None
    ) -> tuple[list[np.ndarray], set[Decimal]]:
        """The columns, and the decimal mark of those that are numbers already.

        A column stays as pandas read it if the sample shows its decimal mark. Any other is read again as
        text, to be judged: 007 may be a name, and 1.250 may be thousands.
        """
        marks = [set(map(cells.evident_mark, column)) for column in zip_longest(*sample, fillvalue="")]
        has_points = any("." in own for own in marks)
        has_commas = any("," in own for own in marks) and self.separator != ","
        mark: Decimal = given or ("," if has_commas and not has_points else ".")
        evident = [index for index, own in enumerate(marks[: self.width]) if mark in own]
        frame = self._read(
            dtype={index: object for index in range(self.width + 1) if index not in evident},
            na_values={index: ["", "nan", "NaN"] for index in evident},
            decimal=mark,
        )
        spare = frame.pop(self.width)
        has_overflowed = not isinstance(frame.index, pd.RangeIndex)  # pandas makes an index of yet more cells
        if has_overflowed or any(map(str.strip, spare.unique())):
            raise self._uneven()
        plain = [index for index in evident if frame[index].dtype == float]
        if mixed := sorted(set(evident) - set(plain)):
            frame[mixed] = self._read(dtype=object)[mixed]
        last = frame[self.width - 1]
        # Spaces cannot mark a gap, so the cells of a short row would shift.
        may_be_short = self.separator == SPACES and (last.isna() | (last == "")).any()
        if may_be_short and (problem := self._uneven_line()):
            raise problem
        return [frame[index].to_numpy() for index in frame], {mark} if plain else set()

    def _read(self, **options: Any) -> pd.DataFrame:
        """There is a spare column, which only a row with too many cells reaches."""
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    io.BytesIO(self.data),
                    sep=r"\s+" if self.separator == SPACES else self.separator,
                    header=None,
                    names=range(self.width + 1),
                    skipinitialspace=True,
                    keep_default_na=False,
                    **floats.CSV_OPTIONS,
                    **options,
                )
        except pd.errors.ParserError:
            raise self._uneven() from None

    def _uneven(self) -> UserError:
        return self._uneven_line() or UserError("A quotation mark is opened and never closed.")

    def _uneven_line(self) -> UserError | None:
        reader = records(lines_of(self.data.decode()), self.separator)
        with suppress(csv.Error):
            for row in reader:
                is_long = any(cell.strip() for cell in row[self.width :])
                is_short = self.separator == SPACES and len(row) < self.width
                if is_long or (is_short and not all(map(cells.is_rule, row))):
                    return UserError(
                        f"Line {self.lines_above + reader.line_num:,} has {counted(len(row), 'cell')}, "
                        f"but the table has {self.width} columns: {self.separator.join(row)!r:.80}"
                    )
        return None
