"""Delimited text as lines, rows and cells. Quotes come first: a quoted cell may span lines."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import Any

SPACES = " "  # as a separator: any run of spaces and tabs


def lines_of(text: str) -> Iterator[str]:
    """One at a time, since splitting a large text would copy all of it."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def rows_of(text: str, separator: str) -> Iterator[str]:
    pattern = rf"{_comment(separator)}\n?|(?:{_quoted(separator)}|.)*+\n?"
    return (row[0] for row in re.finditer(pattern, text))


def records(lines: Iterable[str], separator: str) -> Any:
    """A `csv.reader`."""
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def split(row: str, separator: str) -> list[str]:
    cells: list[str] = next(records(lines_of(row[: csv.field_size_limit() - 1]), separator), [])
    return [cell.strip() for cell in cells]


def is_marked(row: str) -> bool:
    return row.lstrip().startswith(("#", "//"))


def is_comment(row: str, separator: str, width: int = 2) -> bool:
    """A marked row is data if it has all its cells and no space after the mark, as "#N/A,1,2" has."""
    if re.match(_comment(separator), row):
        return True
    return row.lstrip(" ").startswith(("#", "//")) and len(split(row, separator)) < width


def without_comments(text: str, separator: str, width: int) -> tuple[str, dict[int, str]]:
    """The text with its comments emptied, so that line numbers hold; and those by their line, from 0."""
    comments: dict[int, str] = {}
    line = counted_to = 0

    def emptied(found: re.Match[str]) -> str:
        nonlocal line, counted_to
        if not is_comment(found[0], separator, width):
            return found[0]
        line += text.count("\n", counted_to, found.start())
        counted_to = found.start()
        comments[line] = found[0].strip()
        return "\n" * found[0].count("\n")

    quoted = _quoted(separator)
    marked = rf"(?m)^(?:{_comment(separator)}| *(?:#|//)(?:{quoted}|.)*+)"
    return re.sub(f"{marked}|{quoted}" if '"' in text else marked, emptied, text), comments


def _comment(separator: str) -> str:
    """The pattern of a line that is a comment, whatever else it holds."""
    return r"[ \t]*(?:#|//).*" if separator == SPACES else r" *(?:#|//) .*"


def _quoted(separator: str) -> str:
    return rf'(?<![^{re.escape(separator)}\n]) *+"(?:[^"]++|"")*+"'
