"""Works out how delimited text is laid out, from its first lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from engine.errors import AmbiguousDecimal, UserError
from engine.imports.cells import Decimal, evident_decimal, is_missing, is_number

SAMPLE_LINES, SAMPLE_CHARACTERS = 400, 500_000
SPACES = " "  # stands for any run of spaces and tabs
SEPARATORS = ("\t", ";", ",", "|", SPACES)
_FAILURE = re.compile(r"fail(ed|ure)?|error|timeout|pruned|infeasible|crashed", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|")


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: Decimal
    width: int
    names: list[str] | None
    preamble: str  # all that comes before the data
    titles: int  # lines above the header that are neither empty nor comments


def split(line: str, separator: str) -> list[str]:
    text = line.replace("\t", " ").strip() if separator == SPACES else line
    return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])]


def is_comment(line: str, separator: str = SPACES, width: int = 0) -> bool:
    """A line that starts with # or //, unless it has all the cells of a row, as "#N/A,1,2" has."""
    if not line.lstrip().startswith(("#", "//")):
        return False
    return (
        separator == SPACES
        or line.lstrip().startswith(("# ", "//"))
        or len(split(line, separator)) < max(2, width)
    )


def find_layout(text: str, decimal: Decimal | None = None) -> Layout:
    lines = text[:SAMPLE_CHARACTERS].split("\n")[:SAMPLE_LINES]
    if max(map(len, lines)) > csv.field_size_limit():
        raise UserError(
            f"A line has more than {csv.field_size_limit():,} characters. Is this a table of results?"
        )
    plain = [line for line in lines if line.strip() and not is_comment(line)]
    separator = max(SEPARATORS, key=lambda separator: _fit(plain, separator))
    numeric_rows = [row for line in plain if any(map(is_number, row := split(line, separator)))]
    if not numeric_rows:
        raise UserError("No rows of numbers were found. Is this a table of results?")
    width = Counter(map(len, reversed(numeric_rows))).most_common(1)[0][0]
    rows = {
        number: row
        for number, line in enumerate(lines)
        if not is_comment(line, separator, width) and any(row := split(line, separator))
    }
    full = [row for row in numeric_rows if len(row) == width]
    numeric = [
        column for column in range(width) if 2 * sum(is_number(row[column]) for row in full) >= len(full)
    ]
    first = next((number for number, row in rows.items() if _is_data(row, numeric)), max(rows))
    above = [number for number in rows if number < first]
    headers = [number for number in above if _is_header(rows[number], numeric)]
    names: list[str] | None
    if headers:
        names, start, titles = rows[headers[-1]], headers[-1] + 1, above.index(headers[-1])
        if len(headers) > 1 and all(map(_UNIT.fullmatch, names)):  # a row of units under the names
            names, titles = (
                [f"{name} {unit}".strip() for name, unit in zip(rows[headers[-2]], names, strict=False)],
                titles - 1,
            )
    elif _is_counting(rows[first], full):
        names, start, titles = rows[first], first + 1, len(above)
    else:
        start = next((number for number in above if len(rows[number]) == width and all(rows[number])), first)
        names, titles = (
            _commented_names(lines[:start], separator, width),
            sum(number < start for number in above),
        )
    cells = [cell for number, row in rows.items() if number >= start for cell in row]
    width = max(width, len(names or ()))
    return Layout(
        separator,
        decimal or _decimal(cells, separator),
        width,
        names,
        "".join(f"{line}\n" for line in lines[:start]),
        titles,
    )


def _fit(lines: list[str], separator: str) -> tuple[bool, int]:
    """Whether a separator parts the rows with numbers, and how much of the text it makes numbers."""
    rows = [row for line in lines if any(map(is_number, row := split(line, separator)))]
    parted = 2 * sum(len(row) > 1 for row in rows) > len(rows)
    return parted, sum(len(cell.replace(" ", "")) for row in rows for cell in row if is_number(cell))


def _is_data(row: list[str], numeric: list[int]) -> bool:
    cells = [row[column] for column in numeric if column < len(row)]
    return (
        len(cells) == len(numeric)
        and any(map(is_number, cells))
        and all(is_number(cell) or is_missing(cell) for cell in cells)
    )


def _is_header(row: list[str], numeric: list[int]) -> bool:
    """Words over most columns of numbers, and not those of a row that failed."""
    words = [
        cell
        for column in numeric
        if column < len(row) and not is_number(cell := row[column]) and not is_missing(cell)
    ]
    return 2 * len(words) > len(numeric) - (not row[0]) and not all(map(_FAILURE.fullmatch, words))


def _is_counting(row: list[str], rows: list[list[str]]) -> bool:
    """A header of column numbers, as pandas and our own `front` write it, above numbers with fractions.

    "0, 1" is not one: it is the first point of too many test problems' fronts.
    """
    cells = row[1:] if row[0] == "" else row
    counts = [[str(start + number) for number in range(len(cells))] for start in (0, 1)]
    fractions = len(rows) > 1 and not any(all(map(str.isdecimal, other)) for other in rows[1:])
    return cells in counts and row != ["0", "1"] and (row[0] == "" or (fractions and len(row) > 1))


def _commented_names(lines: list[str], separator: str, width: int) -> list[str] | None:
    """The header that `numpy.savetxt` writes as a comment."""
    last = next((line.strip() for line in reversed(lines) if line.strip()), "")
    names = split(last[1:], separator)
    return (
        names
        if last.startswith("#")
        and len(names) == width > 1
        and not re.search("[=:]", last)
        and not any(map(is_number, names))
        else None
    )


def _decimal(cells: list[str], separator: str) -> Decimal:
    if evident := evident_decimal(cells):
        return evident
    marks = ",." if separator == ";" else ","
    if doubtful := next((cell for cell in cells if is_number(cell) and set(cell) & set(marks)), None):
        raise AmbiguousDecimal(
            f"{doubtful!r} could have a decimal mark or a thousands separator. "
            "Say which mark is the decimal one (--decimal)."
        )
    return "."
