"""Transfer entropy and mutual information, in bits, from every pixel to every readout.

A readout changes bin seldom. So the pixels' bins are counted once, as running totals, and a
stretch in which a readout makes the same transition adds the difference of two totals.
"""

import math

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
        per_vector = 4 * CHUNK  # counts of 16 bits
        width = math.ceil(pixels * bins / per_vector) * per_vector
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
    count = np.uint64(0)
    previous = target[0] * bins + target[1]
    for step in range(len(target) - 1):
        move = target[step] * bins + target[step + 1]
        count += np.uint64(move != previous)
        ends[count] = step + 1
        kinds[count] = move
        previous = move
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
    """Add to each pixel's sum the n log n of its bins in one row of counts."""
    for pixel in range(len(sums)):
        total = 0.0
        for cell in range(np.uint64(pixel * bins), np.uint64((pixel + 1) * bins)):
            total += n_log_n[counts[row, cell]]
        sums[pixel] += total


@kernel
def _information(
    targets: np.ndarray, cells: np.ndarray, totals: np.ndarray, n_log_n: np.ndarray, bins: int
) -> tuple[np.ndarray, np.ndarray]:
    """With a pixel's bin x, the target's bin y (its past) and its next bin y′, over N samples:

        TE = Σ p(y′, y, x) log₂ [p(y′ | y, x) / p(y′ | y)] = H(y′, y) − H(y) − H(y′, y, x) + H(y, x)
        MI = Σ p(y, x) log₂ [p(y, x) / (p(y) p(x))]        = H(y) + H(x) − H(y, x)

    A table of counts n has the entropy H = log₂ N − S / N, where S = Σ n log₂ n. So, with a move (y, y′),

        N · TE = S(move, pixel) − S(past, pixel) − S(move) + S(past)
        N · MI = S(past, pixel) − S(past) − S(pixel) + N log₂ N
    """
    samples = targets.shape[1] - 1
    pixels = cells.shape[1]
    width = totals.shape[1]
    transfer = np.empty((len(targets), pixels))
    mutual = np.empty((len(targets), pixels))

    joint = zeros((bins * bins, width), totals.dtype)  # counts by move, and by pixel and its bin
    by_past = empty((1, width), totals.dtype)  # their sum over the moves from one past
    joint_words = joint.view(np.uint64)
    total_words = totals.view(np.uint64)
    moves = np.empty(bins * bins, np.uint64)
    ends = np.empty(samples, np.uint32)
    kinds = np.empty(samples, np.uint16)

    s_move_pixel = np.empty(pixels)
    s_past_pixel = np.empty(pixels)
    s_pixel = np.zeros(pixels)
    _add_entropy_terms(totals, samples, n_log_n, bins, s_pixel)
    for row in range(len(targets)):
        moves.fill(0)
        start = np.uint32(0)
        for run in range(_find_runs(targets[row], bins, ends, kinds)):
            end = ends[run]
            kind = kinds[run]
            moves[kind] += end - start
            if 16 * (end - start) < bins:  # too short for whole rows to pay
                for step in range(start, end):
                    for pixel in range(pixels):
                        joint[kind, cells[step, pixel]] += 1
            else:
                _add_run(joint_words, kind, total_words, start, end)
            start = end

        s_move_pixel.fill(0)
        s_past_pixel.fill(0)
        s_move = s_past = 0.0
        for past in range(bins):
            by_past.fill(0)
            seen = np.uint64(0)
            for move in range(past * bins, (past + 1) * bins):
                if moves[move]:
                    seen += moves[move]
                    s_move += n_log_n[moves[move]]
                    _add_entropy_terms(joint, move, n_log_n, bins, s_move_pixel)
                    for cell in range(width):
                        by_past[0, cell] += joint[move, cell]
                        joint[move, cell] = 0
            s_past += n_log_n[seen]
            _add_entropy_terms(by_past, 0, n_log_n, bins, s_past_pixel)

        for pixel in range(pixels):
            transfer_sum = s_move_pixel[pixel] - s_past_pixel[pixel] - s_move + s_past
            mutual_sum = s_past_pixel[pixel] - s_past - s_pixel[pixel] + n_log_n[samples]
            transfer[row, pixel] = max(0.0, transfer_sum) / samples
            mutual[row, pixel] = max(0.0, mutual_sum) / samples
    return transfer, mutual
