"""One circuit under study. Each analysis is made when it is first asked for, and kept."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from paretoscope.engine.reservoir.circuit import Circuit, Evaluator

if TYPE_CHECKING:
    from paretoscope.engine.reservoir.responses import Responses


class CircuitAnalysis:
    def __init__(self, evaluator: Evaluator, genome: np.ndarray) -> None:
        self.evaluator, self.genome = evaluator, genome

    @cached_property
    def weights(self) -> np.ndarray:
        return self.evaluator.develop(self.genome)

    @cached_property
    def circuit(self) -> Circuit:
        return self.evaluator.grow(self.genome)

    @cached_property
    def audit(self) -> tuple[np.ndarray, dict[str, float]]:
        return self.evaluator.audit(self.circuit)

    @cached_property
    def responses(self) -> "Responses":
        from paretoscope.engine.reservoir.responses import Responses  # scikit-learn takes a second to import

        return Responses(self.evaluator, self.circuit)
