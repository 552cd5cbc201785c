"""One circuit under study. Each analysis is made when it is first asked for, and kept."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.reservoir.circuit import Bench, Circuit

if TYPE_CHECKING:
    from engine.reservoir.responses import Responses


class Specimen:
    def __init__(self, bench: Bench, genome: np.ndarray) -> None:
        self.bench, self.genome = bench, genome

    @cached_property
    def weights(self) -> np.ndarray:
        return self.bench.develop(self.genome)

    @cached_property
    def circuit(self) -> Circuit:
        return self.bench.grow(self.genome)

    @cached_property
    def audit(self) -> tuple[np.ndarray, dict[str, float]]:
        return self.bench.audit(self.circuit)

    @cached_property
    def responses(self) -> "Responses":
        from engine.reservoir.responses import Responses  # scikit-learn takes a second to import

        return Responses(self.bench, self.circuit)
