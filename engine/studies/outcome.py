"""What a condition of a study found. There are two kinds of figure, which must never be paired.

A *merged* figure is that of all replicates' designs together. A *single* one is that of one replicate
or seed. A merged front is better than each of its parts, so it may lie far outside their spread.
"""

import statistics
from dataclasses import dataclass
from typing import Any, Self

from paretoscope.engine.runs.folder import Run, Summary


@dataclass(frozen=True)
class Outcome:
    condition: dict[str, Any]
    members: list[str]
    summary: Summary  # the mean over the seeds, each with its replicates merged
    singles: list[Summary]  # one for each replicate and seed

    @classmethod
    def of(cls, condition: dict[str, Any], runs: list[Run]) -> Self:
        summaries = [run.summaries() for run in runs]
        merged = [summary for summary, _ in summaries]
        singles = [single for summary, replicates in summaries for single in replicates or [summary]]
        names = dict.fromkeys(name for summary in merged for name in summary)
        return cls(
            condition,
            members=[run.path.name for run in runs],
            summary={name: _mean(_column(merged, name)) for name in names},
            singles=singles,
        )

    @property
    def is_merged(self) -> bool:
        """Whether there are several replicates. If not, `summary` is the mean of the singles."""
        return len(self.singles) > len(self.members)

    def spread(self, name: str) -> list[float]:
        """The single values of a figure."""
        return _column(self.singles, name)

    def mean(self, name: str) -> float | None:
        """Of the single values."""
        return _mean(self.spread(name))

    def deviation(self, name: str) -> float | None:
        """Of the single values."""
        values = self.spread(name)
        return statistics.stdev(values) if len(values) > 1 else None

    def row(self) -> dict[str, Any]:
        row = self.condition | self.summary
        for name in self.summary:
            row[f"{name}_mean"] = self.mean(name)
            row[f"{name}_sd"] = self.deviation(name)
        return row | {"runs": len(self.singles)}


def _column(summaries: list[Summary], name: str) -> list[float]:
    return [value for summary in summaries if (value := summary.get(name)) is not None]


def _mean(values: list[float]) -> float | None:
    return statistics.fmean(values) if values else None
