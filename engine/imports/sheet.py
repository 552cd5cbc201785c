"""Reads a file, an array or a data frame into named columns, before objectives are chosen."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports import asides, frames
from paretoscope.engine.imports.cells import Decimal, is_rule
from paretoscope.engine.imports.columns import Column, typed_columns
from paretoscope.engine.imports.delimited import read_delimited
from paretoscope.engine.imports.grid import Grid, require_size
from paretoscope.engine.imports.header import Header
from paretoscope.engine.imports.markdown import read_markdown
from paretoscope.engine.imports.workbook import read_workbook
from paretoscope.engine.table import Table
from paretoscope.engine.words import counted

_FENCED = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, Column]
    name: str = "data"  # the file's
    has_header: bool = True
    full_names: dict[str, str] = field(default_factory=dict)  # with their group: "values_loss" for "loss"
    row_names: frozenset[str] = frozenset()  # the columns that are known to label the rows
    comments: str = ""
    notes: list[str] = field(default_factory=list)
    index: np.ndarray | None = None  # a data frame's labels, if they are no column

    @cached_property
    def table(self) -> Table:
        return {name: column.values for name, column in self.columns.items()}


def read_file(path: Path, decimal: Decimal | None = None) -> Sheet:
    if not path.exists() or path.is_dir():
        raise UserError(f"{path} is neither a file nor a run folder.")
    require_size(path.stat().st_size)
    return read_bytes(path.read_bytes(), path.name, decimal)


def read_bytes(data: bytes, name: str, decimal: Decimal | None = None) -> Sheet:
    require_size(len(data))
    if data.startswith(b"\x93NUMPY"):
        try:
            return read_object(np.load(io.BytesIO(data), allow_pickle=False), name)
        except (ValueError, EOFError, MemoryError) as error:
            raise UserError(f"{name} is not a whole array of numbers. ({error})") from None
    if data.startswith(b"PK\x03\x04"):
        return _sheet(_cleaned(read_workbook(data, name)), name, decimal)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise UserError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252, nor an .xlsx or .npy file.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    grid = frames.read_json(text, name) or _cleaned(read_markdown(text) or read_delimited(text, decimal))
    return _sheet(grid, name, decimal)


def read_object(source: Any, name: str = "data", decimal: Decimal | None = None) -> Sheet:
    """From an array, a data frame or a pymoo result."""
    if frames.is_pymoo_result(source):
        return replace(read_object(frames.frame_of_result(source), name), comments=frames.PYMOO)
    frame = frames.frame_of(source)
    only_numbers_rows = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    if only_numbers_rows or isinstance(frame.columns, pd.RangeIndex):
        return _sheet(frames.grid_of(frame), name, decimal, frame.index.to_numpy())
    sheet = _sheet(frames.grid_of(frame.reset_index(allow_duplicates=True)), name, decimal)
    return replace(sheet, row_names=frozenset(list(sheet.columns)[: frame.index.nlevels]))


def _cleaned(grid: Grid) -> Grid:
    columns, notes = asides.without_asides(grid.header, grid.columns)
    return replace(grid, columns=columns, notes=[*grid.notes, *notes])


def _sheet(grid: Grid, name: str, decimal: Decimal | None, index: np.ndarray | None = None) -> Sheet:
    header = grid.header
    if not grid.columns or len(grid.columns[0]) == 0:
        raise UserError(f"{name} has no rows of data.")
    headings = _headings(header, len(grid.columns))
    kept = [place for place, column in enumerate(grid.columns) if headings[place].name or _is_used(column)]
    names = _unique([headings[place].name for place in kept])
    read = {own: grid.columns[place] for own, place in zip(names, kept, strict=True)}

    columns = typed_columns(read, decimal, grid.marks, grid.separator)
    notes = [*header.notes, *grid.notes]
    if summaries := asides.summary_rows(list(columns.values())):
        read = {own: np.delete(column, list(summaries)) for own, column in read.items()}
        columns = typed_columns(read, decimal, grid.marks, grid.separator)
        index = None if index is None else np.delete(index, list(summaries))
        labels = ", ".join(label or "(no name)" for label in dict.fromkeys(summaries.values()))
        notes.append(f"Skipped {counted(len(summaries), 'row')} summing up the others: {labels:.200}.")

    has_index = bool(header.names) and re.fullmatch(r"(Unnamed: 0)?", headings[kept[0]].name)
    return Sheet(
        columns,
        name,
        has_header=bool(header.names),
        full_names={own: headings[place].with_group or own for own, place in zip(names, kept, strict=True)},
        row_names=frozenset(names[:1] if has_index else []),
        comments=grid.comments,
        notes=notes,
        index=index,
    )


class _Heading(NamedTuple):
    name: str
    with_group: str


def _headings(header: Header, width: int) -> list[_Heading]:
    """A name takes its group if it says too little alone."""
    counts = Counter(header.names)
    headings = []
    for _, given, group in zip_longest(range(width), header.names, header.groups, fillvalue=""):
        name = str(given)
        with_group = f"{group}_{name}" if group and group != name else name
        says_little = name.isdecimal() or counts[name] > 1
        headings.append(_Heading(with_group if says_little else name, with_group))
    return headings


def _is_used(column: np.ndarray) -> bool:
    if column.dtype == object:
        return not all(map(is_rule, column))
    return not np.isnan(column).all()


def _unique(names: list[str]) -> list[str]:
    """Unnamed columns get their number, and repeated names a count."""
    unique: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        base = name = " ".join(given.split()) or str(number)
        copy = 1
        while name in unique:
            copy += 1
            name = f"{base} ({copy})"
        unique[name] = None
    return list(unique)
