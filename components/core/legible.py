"""How many digits and letters it takes to tell numbers and names apart."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, takewhile

import numpy as np

from paretoscope.components.core.cache import cached
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.table import spread_rows

LEAST_DIGITS = 4
TYPED_DIGITS = 6  # a column with no more than these was rounded by its author, and is shown whole
MOST_DIGITS = 12
MOST_SAMPLED = 400
MOST_TOLD_APART = 40  # values, from the least to the greatest


def digits_of(values: np.ndarray) -> int:
    """Significant digits for a column."""
    if values.dtype.kind != "f":
        return MOST_DIGITS
    return _digits_of_sample(values[spread_rows(len(values), MOST_SAMPLED)].astype(float).tobytes())


@cached(256)
def _digits_of_sample(data: bytes) -> int:
    sample = np.frombuffer(data)
    distinct = np.unique(_rounded(sample[np.isfinite(sample)], MOST_DIGITS))
    for digits in range(LEAST_DIGITS, TYPED_DIGITS + 1):
        if np.array_equal(_rounded(distinct, digits), distinct):
            return digits
    spread = distinct[spread_rows(len(distinct), MOST_TOLD_APART)]
    enough = (each for each in range(LEAST_DIGITS, MOST_DIGITS) if np.diff(_rounded(spread, each)).all())
    return next(enough, MOST_DIGITS)


def _rounded(values: np.ndarray, digits: int) -> np.ndarray:
    return np.array([float(f"{value:.{digits}g}") for value in values.tolist()])


def shortened(names: Sequence[str], most: int) -> list[str]:
    """Each cut to `most` letters, or as many more as it takes to keep different names different."""
    attempts = (_cut(names, letters) for letters in count(most))
    return next(short for short in attempts if len(set(short)) == len(set(names)))


def _cut(names: Sequence[str], most: int) -> list[str]:
    """Those that would be alike without their ends lose their common middle instead."""
    short = [_without_end(name, most) for name in names]
    alike = defaultdict(list)
    for place, name in enumerate(short):
        alike[name].append(place)
    for places in alike.values():
        twins = [names[place] for place in places]
        if len(set(twins)) > 1:
            for place, name in zip(places, _without_middle(twins, most), strict=True):
                short[place] = name
    return short


def _without_end(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def _without_middle(twins: list[str], most: int) -> list[str]:
    head = twins[0][: most // 3] + "…"
    room = most - len(head)
    common = sum(1 for _ in takewhile(lambda letters: len(set(letters)) == 1, zip(*twins, strict=False)))
    start = min(common, max(map(len, twins)) - room)
    return [head + _without_end(twin[start:], room) for twin in twins]


def unmistakable(names: Sequence[str], room: int) -> list[str]:
    """For a place that cuts what does not fit: each stays whole, unless it would then look like another."""
    return [
        name if name.startswith(short.removesuffix("…")) else short
        for name, short in zip(names, shortened(names, room), strict=True)
    ]


def short_labels(front: Front, columns: Sequence[str], most: int) -> dict[str, str]:
    labels = shortened([front.measure(name).label for name in columns], most)
    return dict(zip(columns, labels, strict=True))
