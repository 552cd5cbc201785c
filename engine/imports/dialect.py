"""Finds the separator of delimited text. CleverCSV chooses among those that give a table of numbers."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Self

from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.imports.cells import is_number
from paretoscope.engine.imports.text import SPACES, is_comment, lines_of, records, rows_of

SEPARATORS = ("\t", ";", ",", "|", SPACES)  # the first of equals wins
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 20_000


def find_separator(text: str) -> str:
    if stated := re.match(r"sep=([^\w\n\"])", text, re.IGNORECASE):
        return stated[1]
    trials = [trial for separator in SEPARATORS if (trial := _Trial.of(text, separator)).digits]
    trials = [trial for trial in trials if trial.is_even] or trials
    trials = [trial for trial in trials if trial.has_header] or trials
    trials = _settle_spaces(trials)
    if not trials:
        return SEPARATORS[0]  # a single column
    return trials[0].separator if len(trials) == 1 else _most_consistent(trials)


def _most_consistent(trials: "list[_Trial]") -> str:
    with IMPORT_LOCK:
        from clevercsv.consistency import ConsistencyDetector
        from clevercsv.dialect import SimpleDialect

    sample = max((trial.sample for trial in trials), key=len)
    dialects = [SimpleDialect(trial.separator, '"', "") for trial in trials]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(re.sub(" +", " ", sample), dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or ""


def _sample(text: str, separator: str) -> str:
    """The first rows that are not comments; of a very wide table, at least three."""
    rows = (row for row in rows_of(text, separator) if row.strip() and not is_comment(row, separator))
    sample: list[str] = []
    for row in islice(rows, SAMPLE_ROWS):
        sample.append(row[: csv.field_size_limit() - 1])
        if len(sample) >= 3 and sum(map(len, sample)) > SAMPLE_CHARACTERS:
            break
    return "".join(sample)


@dataclass(frozen=True)
class _Trial:
    """What a separator makes of the first rows."""

    separator: str
    sample: str = ""
    digits: int = 0  # in the cells that are numbers
    is_even: bool = False  # from the first row of the usual width on, most have that width
    has_header: bool = False  # that first row is all words

    @classmethod
    def of(cls, text: str, separator: str) -> Self:
        sample = _sample(text, separator)
        try:
            rows = [[cell.strip() for cell in row] for row in records(lines_of(sample), separator)]
        except csv.Error:
            return cls(separator)
        numbers = [list(filter(is_number, row)) for row in rows]
        widths = [len(row) for row, own in zip(rows, numbers, strict=True) if own and len(row) > 1]
        if not widths:
            return cls(separator)
        width = Counter(reversed(widths)).most_common(1)[0][0]
        top = next(number for number, row in enumerate(rows) if len(row) == width)
        return cls(
            separator,
            sample,
            digits=sum(letter.isdigit() for own in numbers[top:] for cell in own for letter in cell),
            is_even=2 * sum(len(row) == width for row in rows[top:]) > len(rows) - top,
            has_header=not numbers[top] and not all(map(is_number, " ".join(rows[top]).split())),
        )


def _settle_spaces(trials: list[_Trial]) -> list[_Trial]:
    """Names hold spaces, so these separate only where they free more digits, as between 1,5 and 2,5."""
    rivals = [trial for trial in trials if trial.separator != SPACES]
    if not rivals or len(rivals) == len(trials):
        return trials
    spaces = trials[-1]
    frees_more = all(spaces.digits > rival.digits for rival in rivals)
    return [spaces] if frees_more and not spaces.has_header else rivals
