"""Choosing one design of a front by weights. `assets/pick.js` repeats `best` for the browser."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Front

Rule = Literal["sum", "chebyshev"]


def terms(front: Front, normalize: bool = False, rule: Rule = "sum") -> np.ndarray:
    """What the weights multiply, a row for each optimal design. Less is better in every column.

    A Chebyshev choice measures from the ideal point, the best value of each objective.
    """
    return _on_scale_of(front, front.costs[front.optimal], normalize, rule)


def _on_scale_of(front: Front, costs: np.ndarray, normalize: bool, rule: Rule) -> np.ndarray:
    if len(front.optimal) == 0 or not (normalize or rule == "chebyshev"):
        return costs
    optimal = front.costs[front.optimal]
    costs = costs - optimal.min(axis=0)
    if normalize:
        ranges = np.ptp(optimal, axis=0)
        costs /= np.where(ranges > 0, ranges, 1.0)
    return costs


def totals(terms: np.ndarray, weights: Sequence[float], rule: Rule = "sum") -> np.ndarray:
    """Each row's Ω: its weighted sum, or its largest weighted term."""
    total = np.zeros(len(terms))
    combine = np.add if rule == "sum" else np.maximum
    for weight, column in zip(weights, terms.T, strict=True):
        combine(total, weight * column, out=total)
    return total


def best(terms: np.ndarray, weights: Sequence[float], rule: Rule = "sum") -> int:
    """The first row with the least Ω."""
    return int(totals(terms, weights, rule).argmin())


def omega(
    front: Front, costs: np.ndarray, weights: Sequence[float], normalize: bool = False, rule: Rule = "sum"
) -> np.ndarray:
    """Ω of any designs, given by their costs, on the scale that this front sets."""
    return totals(_on_scale_of(front, costs, normalize, rule), weights, rule)


def pick(front: Front, weights: Sequence[float], normalize: bool = False, rule: Rule = "sum") -> int:
    """The row number of the non-dominated design that minimises Ω."""
    names = ", ".join(measure.name for measure in front.objectives)
    if len(weights) != len(front.objectives):
        raise UserError(f"Give one weight for each objective ({names}), not {len(weights)}.")
    if not all(0 <= weight < np.inf for weight in weights):
        raise UserError("Weights must be numbers of 0 or more; a larger one means 'matters more'.")
    if len(front.optimal) == 0:
        raise UserError(f"There is no design to pick. {front.describe_exclusions()}")
    return int(front.optimal[best(terms(front, normalize, rule), weights, rule)])


def path_of_optima(
    front: Front, weights: Sequence[float], first: np.ndarray, normalize: bool = False, rule: Rule = "sum"
) -> np.ndarray:
    """The picked row for each value of the first weight, the other weights staying as they are."""
    matrix = np.asfortranarray(terms(front, normalize, rule))
    return front.optimal[[best(matrix, [value, *weights[1:]], rule) for value in first]]
