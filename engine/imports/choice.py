"""What a user says of a table's columns."""

from collections.abc import Sequence
from dataclasses import dataclass

ALL = "all"


@dataclass(frozen=True)
class Choice:
    """Columns are given by name, by number, as a range such as 7-10, or as `ALL`."""

    objectives: Sequence[str] = ()
    maximize: Sequence[str] = ()
    minimize: Sequence[str] = ()  # whatever the file declares
    ignore: Sequence[str] = ()  # columns that say nothing of feasibility, whatever they are called
