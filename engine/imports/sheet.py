"""Reads a file, an array or a data frame into named columns, before objectives are chosen."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from engine.errors import UserError
from engine.imports import cells
from engine.imports.delimited import read_columns
from engine.imports.layout import SAMPLE_LINES, find_layout
from engine.table import Table, length

MOST_BYTES = 300 * 2**20
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 5_000_000, 2_000, 50_000_000


@dataclass(frozen=True)
class Sheet:
    table: Table
    name: str = "data"
    has_header: bool = True
    decimal: cells.Decimal = "."
    comments: str = ""  # the lines above the data
    notes: list[str] = field(default_factory=list)


def read_file(path: Path, decimal: cells.Decimal | None = None) -> Sheet:
    if not path.exists() or path.is_dir():
        raise UserError(f"{path} is neither a file nor a run folder.")
    require_size(path.stat().st_size)
    return read_bytes(path.read_bytes(), path.name, decimal)


def require_size(size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"The file has {size >> 20:,} MB of data; the most that can be opened is {MOST_BYTES >> 20} MB."
        )


def read_bytes(data: bytes, name: str, decimal: cells.Decimal | None = None) -> Sheet:
    require_size(len(data))
    if data.startswith(b"\x93NUMPY"):
        try:
            return read_object(np.load(io.BytesIO(data), allow_pickle=False), name)
        except (ValueError, EOFError, MemoryError) as error:
            raise UserError(f"{name} is not a whole array of numbers. ({error})") from None
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, name, decimal)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise UserError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252, nor an .xlsx or .npy file.")
    return _read_text(text, name, decimal)


def read_object(source: Any, name: str = "data") -> Sheet:
    """From an array, a data frame or a pymoo result, whose variables come along as x1, x2, …"""
    if hasattr(source, "F") and hasattr(source, "X"):
        if source.F is None:
            raise UserError("This pymoo result has no feasible solution.")
        frame = pd.DataFrame(np.atleast_2d(source.F)).rename(columns=lambda column: f"f{column + 1}")
        variables = np.atleast_2d(source.X)
        if variables.dtype.kind in "biuf":
            frame = frame.join(pd.DataFrame(variables).rename(columns=lambda column: f"x{column + 1}"))
        source = frame
    if not isinstance(source, pd.DataFrame):
        array = np.asarray(source)
        if array.ndim not in (1, 2) or not (array.dtype.names or array.dtype.kind in "iuf"):
            raise UserError(
                f"Expected rows of numbers, not an array of shape {array.shape} and type {array.dtype}."
            )
        source = pd.DataFrame(array.astype(array.dtype.newbyteorder("="), copy=False))
    _require_shape(*source.shape)
    has_header = not isinstance(source.columns, pd.RangeIndex)
    if not isinstance(source.index, pd.RangeIndex):
        source = source.reset_index(allow_duplicates=True) if has_header else source
    names = _unique([str(column) for column in source.columns] if has_header else [""] * source.shape[1])
    return Sheet(
        {label: _from_series(source.iloc[:, index]) for index, label in enumerate(names)}, name, has_header
    )


def _from_series(series: pd.Series) -> np.ndarray:
    if series.dtype.kind in "iu" and not series.hasnans:
        return series.to_numpy(np.int64 if series.dtype.kind == "i" else np.uint64)
    if series.dtype.kind in "iuf":
        return series.to_numpy(float, na_value=np.nan)
    return series.astype(str).fillna("").to_numpy(object)


def _read_workbook(data: bytes, name: str, decimal: cells.Decimal | None) -> Sheet:
    """The first sheet that has numbers, read as text so that titles and gaps are treated alike."""
    from python_calamine import CalamineError

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _require_modest(archive)
        sheets = pd.read_excel(
            io.BytesIO(data), None, header=None, dtype=object, keep_default_na=False, engine="calamine"
        )
    except (zipfile.BadZipFile, CalamineError, ValueError) as error:
        raise UserError(f"{name} is not a workbook that can be read. ({error})") from None
    for title, frame in sheets.items():
        if frame.head(SAMPLE_LINES).map(lambda cell: cells.is_number(str(cell).strip())).sum().sum() > 1:
            sheet = _read_text(frame.to_csv(sep="\t", header=False, index=False), name, decimal)
            sheet.notes.extend([f"Read the sheet {title!r}, of {len(sheets)}."] if len(sheets) > 1 else [])
            return sheet
    raise UserError(f"No sheet of {name} has rows of numbers.")


def _require_modest(workbook: zipfile.ZipFile) -> None:
    """One stray cell far away would make the reader lay out every cell before it."""
    require_size(sum(member.file_size for member in workbook.infolist()))
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, workbook.namelist()):
        with workbook.open(name) as sheet:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
        if corner:
            columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(corner[1][::-1]))
            _require_shape(int(corner[2]), columns)


def _read_text(text: str, name: str, decimal: cells.Decimal | None) -> Sheet:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    layout = find_layout(text, decimal)
    _require_shape(text.count("\n"), layout.width)
    columns = read_columns(text, layout)
    names = (layout.names or []) + [""] * layout.width
    kept = [index for index, column in enumerate(columns) if names[index] or not pd.isna(column).all()]
    table = dict(
        zip(_unique([names[index] for index in kept]), (columns[index] for index in kept), strict=True)
    )
    if length(table) == 0:
        raise UserError(f"{name} has no rows of data.")
    notes = (
        [f"Skipped {layout.titles} line{'s' * (layout.titles > 1)} above the table."] if layout.titles else []
    )
    if layout.names and all(name.isdecimal() for name in layout.names if name):
        notes.append("Took the first row, which just counts the columns, as the header.")
    return Sheet(table, name, layout.names is not None, layout.decimal, layout.preamble, notes)


def _require_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise UserError(
            f"The table has {rows:,} rows and {columns:,} columns; "
            f"the most are {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells."
        )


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
