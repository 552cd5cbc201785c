"""Small tables, saved in the ways that people save them."""

import csv
import io
import json

import openpyxl

from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.imports.objectives import front_of
from paretoscope.engine.imports.sheet import read_bytes


def front_in(data, objectives="", name="file.csv", decimal=None, **choice):
    sheet = read_bytes(data if isinstance(data, bytes) else data.encode(), name, decimal)
    return front_of(sheet, Choice([name for name in objectives.split(",") if name], **choice))


def workbook(rows):
    book = openpyxl.Workbook()
    buffer = io.BytesIO()
    for row in rows:
        book.active.append(row)
    for row in book.active.iter_rows():
        for cell in row:
            if cell.data_type == "f":  # text that starts with =
                cell.data_type = "s"
    book.save(buffer)
    return buffer.getvalue()


def delimited(rows, separator=",", decimal="."):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [str(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


def records(rows):
    return json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]).encode()


def markdown(rows):
    def line(row):
        return "| " + " | ".join(" ".join(str(cell).split()).replace("|", "\\|") for cell in row) + " |\n"

    return "".join(map(line, [rows[0], ["---"] * len(rows[0]), *rows[1:]])).encode()


FORMATS = {
    "csv": delimited,
    "tsv": lambda rows: delimited(rows, "\t"),
    "semicolons": lambda rows: delimited(rows, ";", ","),
    "bars": lambda rows: delimited(rows, "|"),
    "xlsx": workbook,
    "json": records,
    "markdown": markdown,
}
