"""What the paper measures on a front: its path of optima, and how feasibility falls with error."""

from dataclasses import dataclass

import numpy as np

from paretoscope.engine.ageing.settings import FIGURE_5_WEIGHTS
from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.pareto.choice import path_of_optima
from paretoscope.engine.pareto.front import Front

LAMBDA_1 = np.linspace(0, 5, 501)  # the sweep of the paper's Figure 5


def figure_5_path(front: Front) -> np.ndarray:
    """The optimal rows as λ1 runs over `LAMBDA_1`, with the paper's λ2 and λ3."""
    return path_of_optima(front, list(FIGURE_5_WEIGHTS.values()), LAMBDA_1)


def ruggedness(front: Front) -> float:
    """The largest jump in error along Figure 5's path. At λ1 = 0 error plays no part: left out."""
    return float(np.abs(np.diff(front.table["error"][figure_5_path(front)[1:]])).max())


@dataclass(frozen=True)
class Logistic:
    midpoint: float
    steepness: float
    explained: float = 0.0  # R²

    def at(self, errors: np.ndarray) -> np.ndarray:
        return (1 - np.tanh(self.steepness * (errors - self.midpoint) / 2)) / 2


def fit_logistic(errors: np.ndarray, feasibility: np.ndarray) -> Logistic | None:
    """The least-squares curve that falls from 1 to 0; None if the designs do not define one."""
    with IMPORT_LOCK:
        from scipy.optimize import least_squares

    if len(errors) < 5 or np.ptp(errors) == 0 or not feasibility.min() < 0.5 < feasibility.max():
        return None
    fit = least_squares(lambda shape: Logistic(*shape).at(errors) - feasibility, (0.25, 20.0))
    return Logistic(float(fit.x[0]), float(fit.x[1]), float(1 - np.mean(fit.fun**2) / feasibility.var()))
