"""Tables in Markdown."""

import re
from itertools import takewhile

from paretoscope.engine.imports.cells import is_number
from paretoscope.engine.imports.grid import Grid
from paretoscope.engine.imports.text import lines_of

SEARCHED = 200_000  # characters in which a table must start
_HEAD = re.compile(r"^(?=.*\|)(.*+\n)([ :|-]+)\n", re.MULTILINE)  # and the rule under it
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|`)(.+)\1")
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")


def read_markdown(text: str) -> Grid | None:
    """The first table that has numbers, if the text has one."""
    heads = [head for head in _HEAD.finditer(text, 0, SEARCHED) if _is_rule_for(head[1], head[2])]
    for number, head in enumerate(heads, 1):
        body = takewhile(lambda line: "|" in line, lines_of(text[head.end() :]))
        rows = [_cells(line) for line in (head[1], *body)]
        if any(is_number(cell) for row in rows[1:] for cell in row):
            notes = [f"Read table {number} of {len(heads)}."] if len(heads) > 1 else []
            return Grid.of_rows(rows, notes)
    return None


def _is_rule_for(header: str, rule: str) -> bool:
    parts = _cells(rule)
    return len(parts) == len(_cells(header)) and all(re.fullmatch(":?-+:?", part) for part in parts)


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [_plain(cell.strip()) for cell in re.split(r"(?<!\\)\|", inner)]


def _plain(cell: str) -> str:
    """Without emphasis, also where only a score is bold and its ± is not."""
    cell = _LINK.sub(r"\1", cell.replace("\\|", "|").replace("**", ""))
    emphasised = _EMPHASIS.fullmatch(cell)
    return emphasised[2] if emphasised else cell
