"""Where the λ sliders start and end, and which design they pick."""

import math
from collections.abc import Mapping

import numpy as np

from paretoscope.components.core.cache import cached
from paretoscope.engine.pareto import choice
from paretoscope.engine.pareto.front import Front

OPENING_SHARE = 0.4  # of a slider's length


@cached(4)
def terms(front: Front, normalize: bool, rule: choice.Rule) -> np.ndarray:
    return np.asfortranarray(choice.terms(front, normalize, rule))


@cached(8)
def winner(front: Front, weights: tuple[float, ...], normalize: bool, rule: choice.Rule) -> int:
    """`choice.pick`, without scaling a large front anew for each drag."""
    if len(front.optimal) == 0:
        return choice.pick(front, weights)  # raises, with the reason
    return int(front.optimal[choice.best(terms(front, normalize, rule), weights, rule)])


def opening_weights(front: Front, normalize: bool, own: Mapping[str, float]) -> list[float]:
    """Equal when normalised; else a model's `own`, or about the inverse of each objective's range."""
    if normalize:
        return [OPENING_SHARE] * len(front.objectives)
    weights = []
    for measure in front.objectives:
        values = front.table[measure.name][front.optimal]
        size = np.ptp(values) if len(values) else 0
        weights.append(own.get(measure.name) or OPENING_SHARE * round_up(1 / (size or 1)))
    return weights


def slider_end(opening_weight: float) -> float:
    return round_up(opening_weight / OPENING_SHARE)


def round_up(value: float) -> float:
    """The next of 1, 2, 2.5 and 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    step = next(step for step in (1, 2, 2.5, 5, 10) if step * power >= value * 0.999)
    return float(f"{step * power:.3g}")
