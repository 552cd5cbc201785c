"""Turns columns of cells into numbers. Each is judged on its own cells, so names never sway numbers."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd

from paretoscope.engine.errors import AmbiguousDecimal, UserError
from paretoscope.engine.imports import cells, floats
from paretoscope.engine.imports.cells import MARKS, Decimal

MOST_WORDS = 1000  # distinct ones in a column of numbers; more make it a column of names
MOST_FAILURES = 10  # words that are named as a reason
_IDENTIFIER = re.compile(r"\n(0\d+|\d{16,}) *(\n|$)")  # a number would lose its zeros or its last digits


@dataclass(frozen=True)
class Column:
    """`values` are numbers if that loses nothing, and else text, which `numbers` may still stand for."""

    values: np.ndarray
    numbers: np.ndarray | None
    unit: str = ""
    failures: dict[str, np.ndarray] = field(default_factory=dict)  # the rows with each word for a number
    problem: UserError | None = None  # why there are no `numbers`

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> Self:
        """Whole numbers become integers, whichever way the file wrote them."""
        if numbers.dtype.kind == "f" and _is_whole(numbers[:100]) and _is_whole(numbers):
            numbers = numbers.astype(np.int64)
        return cls(numbers, numbers)


@dataclass(frozen=True)
class Style:
    """How a file as a whole writes its numbers."""

    separator: str
    given: Decimal | None  # the decimal mark, if the user has said which
    evident: set[Decimal]  # the marks that some column leaves no doubt about
    has_points: bool  # as decimal marks; digits with commas may then be lists, as layer sizes are


class Cells:
    """A column as it was read: its distinct cells, what each says, and which of them each row has."""

    def __init__(self, name: str, column: np.ndarray) -> None:
        self.name = name
        self.codes, self.distinct = pd.factorize(column)
        self.under = {mark: np.full(len(self.distinct), np.nan) for mark in MARKS}
        self.units: dict[str, int] = {}  # a cell with each
        self.words: list[int] = []
        self.malformed: int | None = None
        codes = np.arange(len(self.distinct))
        for some in np.split(codes, [MOST_WORDS + 1]):  # a column of names is found out in the first part
            if self.malformed is None:
                self._read_each(self._read_plain(some))

    def _read_plain(self, codes: np.ndarray) -> np.ndarray:
        """Read bare numbers that cannot be taken for thousands, all at once. Returns the other cells."""
        values = floats.to_floats(self.distinct[codes])
        with np.errstate(all="ignore"):
            may_be_thousands = (np.abs(values) >= 1) & (np.abs(values) < 1000) & (values.round(3) == values)
        is_plain = np.isfinite(values) & ~may_be_thousands
        plain = codes[is_plain]
        values = values[is_plain]
        has_point = np.array([isinstance(cell, str) and "." in cell for cell in self.distinct[plain]], bool)
        self.under["."][plain] = values
        self.under[","][plain] = np.where(has_point, np.nan, values)
        if len(plain):
            self.units.setdefault("", plain[0])
        return codes[~is_plain]

    def _read_each(self, codes: np.ndarray) -> None:
        for code in codes.tolist():
            cell = cells.cell_of(self.distinct[code])
            if quantity := cells.quantity(cell):
                self.under["."][code] = quantity.with_point
                self.under[","][code] = quantity.with_comma
                if abs(quantity.with_point) != np.inf:
                    self.units.setdefault(quantity.unit, code)
            elif not cells.is_missing(cell):
                self.words.append(code)
                if len(self.words) > MOST_WORDS or not _may_stand_for_a_number(str(cell)):
                    self.malformed = code
                    return

    @cached_property
    def is_number(self) -> np.ndarray:
        return ~np.isnan(self.under["."]) | ~np.isnan(self.under[","])

    @cached_property
    def marks(self) -> list[Decimal]:
        """The decimal marks that all its numbers make sense with."""
        return [mark for mark in MARKS if not np.isnan(self.under[mark][self.is_number]).any()]

    @property
    def evident_mark(self) -> Decimal | None:
        return self.marks[0] if len(self.marks) == 1 and self.malformed is None else None

    @cached_property
    def written(self) -> str:
        """The text of all its distinct cells, if it is a column of numbers."""
        is_numeric = self.malformed is None and self.is_number.any()
        return "\n".join([cell for cell in self.distinct if isinstance(cell, str)]) if is_numeric else ""

    def typed(self, style: Style) -> Column:
        try:
            unit = self._unit()
            mark = self._mark(style)
        except UserError as problem:
            return Column(self._as_text(), None, problem=problem)
        numbers = Column.of_numbers(self.under[mark][self.codes]).values
        words = {self.distinct[code].strip(): code for code in self.words}
        failures = {word: self.codes == code for word, code in islice(words.items(), MOST_FAILURES)}
        is_doubtful = (
            not all(map(cells.is_failure, words))
            or (unit and not cells.is_common_unit(unit))  # 13B
            or _IDENTIFIER.search(f"\n{self.written}")
            or (style.has_points and "," in self.written and "." not in self.written)  # 64,32
        )
        return Column(self._as_text() if is_doubtful else numbers, numbers, unit, failures)

    def _as_text(self) -> np.ndarray:
        return np.array([cells.as_text(cell) for cell in self.distinct], dtype=object)[self.codes]

    def _unit(self) -> str:
        """The one unit of its numbers. Raises if it is no column of numbers."""
        if self.malformed is not None:
            raise UserError(
                f"Column {self.name!r} has {self._place(self.malformed)}, which is not a number. "
                "Correct it, or choose other objectives."
            )
        if not self.is_number.any():
            raise UserError(f"Column {self.name!r} holds no numbers, so it cannot be an objective.")
        if len(self.units) > 1:
            first, second, *_ = map(self._place, sorted(self.units.values()))
            raise UserError(f"Column {self.name!r} mixes units: it has {first} and {second}. Use one unit.")
        return next(iter(self.units), "")

    def _mark(self, style: Style) -> Decimal:
        given = style.given
        if given in self.marks:
            return given
        if given or not self.marks:
            expected = given or "."
            odd = np.flatnonzero(self.is_number & np.isnan(self.under[expected]))[0]
            raise UserError(
                f"Column {self.name!r} has {self._place(odd)}, which is not a number with {expected!r} as "
                "its decimal mark. Use one mark throughout."
            )
        doubtful = np.flatnonzero(self.is_number & (self.under["."] != self.under[","]))
        if len(self.marks) == 1 or len(doubtful) == 0:
            return self.marks[0]
        written: Decimal = "," if "," in self.distinct[doubtful[0]] else "."
        if mark := _likely_mark(written, len(doubtful) == self.is_number.sum(), style):
            return mark
        raise AmbiguousDecimal(
            f"Column {self.name!r} has {self._place(doubtful[0])}, which could hold a decimal mark or a "
            "thousands separator. Say which mark is the decimal one (--decimal)."
        )

    def _place(self, code: int) -> str:
        row = (self.codes == code).argmax()
        return f"{cells.as_text(self.distinct[code])!r:.40} in data row {row + 1:,}"


def _likely_mark(written: Decimal, in_all: bool, style: Style) -> Decimal | None:
    """The decimal mark of a column such as 1.125, 2.250, or None if the rest of the file does not settle it.

    `written` is the mark that it has, and `in_all` whether every number has one, as fixed decimals would.
    """
    evident = style.evident
    usual: Decimal = "," if style.separator == ";" else "."
    if written == usual:
        point_is_likely = usual == "." and (in_all or not evident)
        return usual if usual in evident or point_is_likely else None
    if evident == {written}:
        return written if in_all or written != style.separator else None
    if usual == ".":
        return usual if usual in evident else None
    return usual if evident == {usual} and not in_all else None


def _may_stand_for_a_number(word: str) -> bool:
    """As "diverged" and "error 137" do. Other text with digits is a mistyped number, or a name."""
    return cells.is_failure(word) or not re.search(r"\d", word)


def _is_whole(numbers: np.ndarray) -> bool:
    return bool((np.abs(numbers) < 2**53).all() and (numbers == np.floor(numbers)).all())


def typed_columns(
    read: dict[str, np.ndarray], given: Decimal | None, evident: Collection[Decimal], separator: str
) -> dict[str, Column]:
    """`read` holds arrays of numbers or of cells; `evident`, the marks that the former were written with."""
    written = {name: Cells(name, column) for name, column in read.items() if column.dtype == object}
    evident = {*evident, *filter(None, (column.evident_mark for column in written.values()))}
    some_points = separator != ";" and any("." in column.written for column in written.values())
    has_points = not given and ("." in evident or some_points)
    style = Style(separator, given, evident, has_points)
    return {
        name: written[name].typed(style) if name in written else Column.of_numbers(column)
        for name, column in read.items()
    }
