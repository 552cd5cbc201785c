"""Workbooks. Cells stay cells, and number cells stay numbers."""

import inspect
import io
import re
import zipfile
from itertools import chain, islice

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.cells import cell_of, is_number
from paretoscope.engine.imports.grid import Grid, require_shape, require_size

# Only newer versions of calamine have this option, and they warn if it is not given.
_KNOWS_OPTION = "load_merged_cells" in inspect.signature(CalamineWorkbook.get_sheet_by_name).parameters
_SHEET_OPTIONS = {"load_merged_cells": False} if _KNOWS_OPTION else {}


def read_workbook(data: bytes, name: str) -> Grid:
    """The first visible sheet that holds a table of numbers."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _require_modest(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for title in titles:
            rows = book.get_sheet_by_name(title, **_SHEET_OPTIONS).to_python()
            if _has_table(rows, alone=len(titles) == 1):
                count = len(book.sheet_names)
                notes = [f"Read the sheet {title!r}, of {count}."] if count > 1 else []
                return Grid.of_rows(rows, notes)
    except (zipfile.BadZipFile, CalamineError, ValueError) as error:
        raise UserError(f"{name} is not a workbook that can be read. ({error})") from None
    raise UserError(f"No visible sheet of {name} has rows of numbers.")


def _has_table(rows: list[list], alone: bool) -> bool:
    """A cover sheet has a number or two, such as a year or a version."""
    numbers = filter(is_number, map(cell_of, chain.from_iterable(rows)))
    least = 1 if alone else 3
    return len(list(islice(numbers, least))) == least


def _require_modest(workbook: zipfile.ZipFile) -> None:
    """One stray cell far away would make the reader lay out every cell before it."""
    require_size(sum(member.file_size for member in workbook.infolist()))
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, workbook.namelist()):
        with workbook.open(name) as sheet:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
        if corner:
            columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(corner[1][::-1]))
            require_shape(int(corner[2]), columns)
