"""One circuit under study. Each analysis is made when it is first asked for, and kept."""

from functools import cached_property

import numpy as np

from paretoscope.engine.reservoir.circuit import Circuit, Evaluator
from paretoscope.engine.reservoir.responses import Responses


class CircuitAnalysis:
    def __init__(self, evaluator: Evaluator, genome: np.ndarray) -> None:
        self.evaluator = evaluator
        self.genome = genome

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
    def responses(self) -> Responses:
        return Responses(self.evaluator, self.circuit)
