"""Transfer entropy and mutual information, in bits, from every pixel to every readout.

A readout changes bin seldom. So the pixels' bins are counted once, as running totals, and a
stretch in which a readout makes the same transition adds the difference of two totals.
"""

import numpy as np

from paretoscope.engine.kernels import inline, kernel
from paretoscope.engine.kernels.lanes import WORDS, empty, load_two, store, zeros

CHUNK = 2 * WORDS  # words that one wide vector holds


class Sources:
    """Binned input series, steps by pixels, ready to be paired with any targets."""

    def __init__(self, binned: np.ndarray, bins: int) -> None:
        steps, pixels = binned.shape
        self.bins = bins
        self._cells = (binned + bins * np.arange(pixels)).astype(np.uint16)
        width = -(-pixels * bins // (4 * CHUNK)) * 4 * CHUNK
        self._totals = zeros((steps + 1, width), np.uint16 if steps < 2**16 else np.uint32)
        self._totals[np.arange(1, steps + 1)[:, None], self._cells] = 1
        np.cumsum(self._totals, axis=0, out=self._totals)
        counts = np.arange(steps + 1)
        self._n_log_n = counts * np.log2(np.maximum(counts, 1))

    def information(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Transfer entropy with histories of 1, and mutual information, each targets by pixels.

        Source step t is paired with the target's move from t to t + 1, or with its value at t.
        """
        return _information(targets, self._cells, self._totals, self._n_log_n, self.bins)


@inline
def _find_runs(target: np.ndarray, bins: int, ends: np.ndarray, kinds: np.ndarray) -> int:
    """List the runs of equal moves (past × bins + future) without a branch, and count them."""
    count, previous = np.uint64(0), target[0] * bins + target[1]
    for step in range(len(target) - 1):
        move = target[step] * bins + target[step + 1]
        count += np.uint64(move != previous)
        ends[count], kinds[count], previous = step + 1, move, move
    return int(count) + 1


@inline
def _add_run(joint: np.ndarray, move: int, totals: np.ndarray, start: int, end: int) -> None:
    """joint[move] += totals[end] − totals[start], on words that pack several counts each."""
    chunks = totals.shape[1] // CHUNK
    for chunk in range(chunks):
        gained = load_two(totals, end * chunks + chunk) - load_two(totals, start * chunks + chunk)
        store(joint, move * chunks + chunk, load_two(joint, move * chunks + chunk) + gained)


@inline
def _add_entropy_terms(
    counts: np.ndarray, row: int, n_log_n: np.ndarray, bins: int, sums: np.ndarray
) -> None:
    for pixel in range(len(sums)):
        total = 0.0
        for cell in range(np.uint64(pixel * bins), np.uint64((pixel + 1) * bins)):
            total += n_log_n[counts[row, cell]]
        sums[pixel] += total


@kernel
def _information(
    targets: np.ndarray, cells: np.ndarray, totals: np.ndarray, n_log_n: np.ndarray, bins: int
) -> tuple[np.ndarray, np.ndarray]:
    """Both measures are sums of n log n over tables of counts, divided by the samples."""
    samples, pixels, width = targets.shape[1] - 1, cells.shape[1], totals.shape[1]
    transfer, mutual = np.empty((len(targets), pixels)), np.empty((len(targets), pixels))
    joint, by_past = zeros((bins * bins, width), totals.dtype), empty((1, width), totals.dtype)
    joint_words, total_words = joint.view(np.uint64), totals.view(np.uint64)
    moves, ends, kinds = (
        np.empty(bins * bins, np.uint64),
        np.empty(samples, np.uint32),
        np.empty(samples, np.uint16),
    )
    with_move, with_past, alone = np.empty(pixels), np.empty(pixels), np.zeros(pixels)
    _add_entropy_terms(totals, samples, n_log_n, bins, alone)
    for row in range(len(targets)):
        moves.fill(0)
        with_move.fill(0)
        with_past.fill(0)
        start = np.uint32(0)
        for run in range(_find_runs(targets[row], bins, ends, kinds)):
            end, kind = ends[run], kinds[run]
            moves[kind] += end - start
            if 16 * (end - start) < bins:  # too short for whole rows to pay
                for step in range(start, end):
                    for pixel in range(pixels):
                        joint[kind, cells[step, pixel]] += 1
            else:
                _add_run(joint_words, kind, total_words, start, end)
            start = end
        of_moves = of_pasts = 0.0
        for past in range(bins):
            by_past.fill(0)
            seen = np.uint64(0)
            for move in range(past * bins, (past + 1) * bins):
                if moves[move]:
                    seen, of_moves = seen + moves[move], of_moves + n_log_n[moves[move]]
                    _add_entropy_terms(joint, move, n_log_n, bins, with_move)
                    for cell in range(width):
                        by_past[0, cell] += joint[move, cell]
                        joint[move, cell] = 0
            of_pasts += n_log_n[seen]
            _add_entropy_terms(by_past, 0, n_log_n, bins, with_past)
        for pixel in range(pixels):
            transfer[row, pixel] = (
                max(0.0, with_move[pixel] - with_past[pixel] - of_moves + of_pasts) / samples
            )
            mutual[row, pixel] = (
                max(0.0, with_past[pixel] - of_pasts - alone[pixel] + n_log_n[samples]) / samples
            )
    return transfer, mutual
