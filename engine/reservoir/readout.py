"""The readouts: their Hebbian training, and their binned output.

States come folded as `Stretches.run` gives them: (unit, step of the stretch, lane).
"""

import numpy as np
from scipy.linalg import expm

from paretoscope.engine.kernels import kernel
from paretoscope.engine.kernels.lanes import FLOATS, empty, greater, lesser, load, splat, store, zeros

BATCH = 12  # steps whose states fit the first-level cache together


def train(first: np.ndarray, states: np.ndarray, steps: int, rate: float) -> np.ndarray:
    """W_out · expm(rate · S · P), each row back at its old length; zeros if the states blew up."""
    exponent = rate / steps * _products(states)
    if not np.isfinite(exponent).all():
        return np.zeros_like(first)
    exponent -= exponent.mean(axis=1, keepdims=True)  # × P
    largest = np.linalg.eigvalsh(exponent - exponent.mean(axis=0))[-1]  # taking it out prevents overflow
    exponent.flat[:: len(exponent) + 1] -= largest
    with np.errstate(all="ignore"):
        readouts = first @ expm(exponent)
        readouts *= np.sqrt((first * first).sum(axis=1) / (readouts * readouts).sum(axis=1))[:, None]
    return readouts if np.isfinite(readouts).all() else np.zeros_like(first)


@kernel
def _products(states: np.ndarray) -> np.ndarray:
    """The sum of x xᵀ over all steps."""
    units, length, _ = states.shape
    sums = zeros((units, units, FLOATS), np.float32)
    for start in range(0, length, BATCH):
        for row in range(units):
            for column in range(row + 1):
                total = splat(np.float32(0))
                for step in range(start, min(start + BATCH, length)):
                    total += load(states, row * length + step) * load(states, column * length + step)
                store(sums, row * units + column, load(sums, row * units + column) + total)
    products = np.zeros((units, units))
    for row in range(units):
        for column in range(units):
            for lane in range(FLOATS):
                products[row, column] += sums[max(row, column), min(row, column), lane]
    return products


@kernel
def binned(readouts: np.ndarray, states: np.ndarray, steps: int, bins: int) -> np.ndarray:
    """Readouts by steps, each in equal bins over its own range; all 0 if it is flat or not finite."""
    units, length, _ = states.shape
    outputs = empty((len(readouts), length, FLOATS), np.float32)
    for step in range(length):
        for row in range(len(readouts)):
            total = splat(np.float32(0))
            for unit in range(units):
                total += load(states, unit * length + step) * readouts[row, unit]
            store(outputs, row * length + step, total)
    result = np.zeros((len(readouts), steps), np.uint8)
    ends = np.empty((2, FLOATS), np.float32)
    for row in range(len(readouts)):
        output = outputs[row]
        for step in range(steps, length * FLOATS):  # places past the end must not widen the range
            output[step % length, step // length] = output[0, 0]
        lows = highs = load(output, 0)
        for step in range(length):
            lows = lesser(lows, load(output, step))
            highs = greater(highs, load(output, step))
        store(ends, 0, lows)
        store(ends, 1, highs)
        low = ends.min()
        span = ends.max() - low
        if 1e-30 < span < np.inf:
            for step in range(length):
                scaled = (load(output, step) - low) * (bins / span)
                store(output, step, greater(lesser(scaled, bins - 1), 0))
            for lane in range(FLOATS):
                for step in range(min(length, steps - lane * length)):
                    result[row, np.uint64(lane * length + step)] = np.int32(output[step, lane])
    return result
