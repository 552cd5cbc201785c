"""x[t+1] = (1 − α) x[t] + α W tanh x[t] + drive[t], where the drive is β u + σ ξ.

A long signal is cut into stretches that run side by side in vector lanes, so that the loop
can skip W's zeros. Each stretch warms up on the steps before it, and so forgets its start.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from paretoscope.engine.kernels import inline, kernel
from paretoscope.engine.kernels.lanes import (
    FLOATS,
    Lanes,
    empty,
    greater,
    lesser,
    load,
    prefetch,
    splat,
    store,
    zeros,
)

WARM_UP = 6.0  # in units of the leak's time constant, 1 / α


@dataclass(frozen=True)
class Stretches:
    """Values by step, folded into (step of the stretch, unit, lane), warm-up first."""

    values: np.ndarray
    warm_up: int
    steps: int

    @classmethod
    def of(cls, values: np.ndarray, leak: float, lanes: int = FLOATS) -> Self:
        """Fold steps by units. With one lane the signal stays unbroken."""
        steps = len(values)
        length = math.ceil(steps / lanes)
        warm_up = min(math.ceil(WARM_UP / leak), (lanes - 1) * length)
        padded = np.pad(values.astype(np.float32, copy=False), ((warm_up, lanes * length - steps), (0, 0)))
        folded = zeros((warm_up + length, values.shape[1], FLOATS), np.float32)
        for lane in range(lanes):
            folded[:, :, lane] = padded[lane * length : warm_up + (lane + 1) * length]
        return cls(folded, warm_up, steps)

    def run(self, weights: np.ndarray, leak: float, first_unit: int = 0) -> np.ndarray:
        """x[t+1] of the units from `first_unit` on, as (unit, step of the stretch, lane).

        Places past the end of the signal hold 0.
        """
        length = len(self.values) - self.warm_up
        states = empty((len(weights) - first_unit, length, FLOATS), np.float32)
        _simulate((leak * weights).astype(np.float32), np.float32(1 - leak), self.values, states)
        lane, step = divmod(self.steps, length)
        states[:, step:, lane : lane + 1] = 0
        states[:, :, lane + 1 :] = 0
        return states


@inline
def _tanh(x: Lanes) -> Lanes:
    """Lambert's continued fraction, cut after nine terms: within 1e-5."""
    x = lesser(greater(x, -6.3), 6.3)
    square = x * x
    above = (((square + 990.0) * square + 135135.0) * square + 4729725.0) * square + 34459425.0
    below = (((square * 45.0 + 13860.0) * square + 945945.0) * square + 16216200.0) * square + 34459425.0
    return x * above / below


@kernel
def _list_links(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Senders and strengths by receiver: unit i's links run from starts[i] to starts[i + 1]."""
    units = len(weights)
    starts = np.zeros(units + 1, np.uint64)
    senders = np.empty(units * units + 1, np.uint64)
    strengths = np.empty(units * units + 1, weights.dtype)
    count = 0
    for unit in range(units):
        for sender in range(units):
            senders[count] = sender
            strengths[count] = weights[unit, sender]
            count += weights[unit, sender] != 0
        starts[unit + 1] = count
    return starts, senders, strengths


@kernel
def _simulate(weights: np.ndarray, retained: np.float32, drive: np.ndarray, states: np.ndarray) -> None:
    starts, senders, strengths = _list_links(weights)
    units = len(weights)
    length = states.shape[1]
    first_unit = units - len(states)
    warm_up = len(drive) - length
    x = zeros((units, FLOATS), np.float32)
    rates = zeros((units, FLOATS), np.float32)
    for step in range(len(drive)):
        for unit in range(units):
            prefetch(drive, (step + 2) * units + unit)  # the drive is too long for the cache
            own = load(x, unit) * retained + load(drive, step * units + unit)
            other = splat(np.float32(0))
            for link in range(starts[unit], starts[unit + 1]):  # two running sums hide the adder's latency
                own, other = other, own + load(rates, senders[link]) * strengths[link]
            store(x, unit, own + other)
        for unit in range(units):
            store(rates, unit, _tanh(load(x, unit)))
        if step >= warm_up:
            for unit in range(first_unit, units):
                store(states, (unit - first_unit) * length + step - warm_up, load(x, unit))


@kernel
def tune(weights: np.ndarray, start: np.ndarray, noise: np.ndarray, leak: float, rate: float) -> np.ndarray:
    """W after spontaneous activity under Δw = η v (u − mean u), on existing links only."""
    starts, senders, strengths = _list_links(weights)
    units = len(weights)
    x = start.copy()
    upstream = np.empty(units)
    downstream = np.empty(units)
    for unit in range(units):
        upstream[unit] = math.tanh(x[unit])
    for step in range(len(noise)):
        mean = 0.0
        for unit in range(units):
            total = 0.0
            for link in range(starts[unit], starts[unit + 1]):
                total += strengths[link] * upstream[senders[link]]
            x[unit] += leak * (total - x[unit]) + noise[step, unit]
            downstream[unit] = 1 - 2 / (math.exp(2 * x[unit]) + 1)  # tanh, in a third of the time
            mean += upstream[unit] / units
        for unit in range(units):
            for link in range(starts[unit], starts[unit + 1]):
                strengths[link] += rate * downstream[unit] * (upstream[senders[link]] - mean)
        upstream, downstream = downstream, upstream
    tuned = np.zeros((units, units))
    for unit in range(units):
        for link in range(starts[unit], starts[unit + 1]):
            tuned[unit, senders[link]] = strengths[link]
    return tuned
