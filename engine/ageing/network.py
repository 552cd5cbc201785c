"""A network's wiring: three weight matrices in one zero-padded int8 array, sender by receiver.

Rows 0 to 2 are the inputs' links to the first hidden layer, rows 3 to 17 that layer's links
to the second, and row 18 holds the second layer's links to the output. A population has the
columns `wiring`, `units` (the two layers' sizes) and `regeneration`.
"""

from typing import Any

import numpy as np

from paretoscope.engine.errors import UserError
from paretoscope.engine.kernels import inline, kernel
from paretoscope.engine.table import Table

INPUTS = 3
WIDTH = 15
OUTPUT_ROW = INPUTS + WIDTH
SHAPE = (OUTPUT_ROW + 1, WIDTH)
MOST_LINKS = SHAPE[0] * WIDTH
LEAST_REGENERATION = 0.01


@kernel
def live_units(wiring: np.ndarray) -> tuple[int, int]:
    """Bit masks of each hidden layer's units that lie on a path from an input to the output."""
    heard = 0
    for unit in range(WIDTH):
        heard |= (wiring[OUTPUT_ROW, unit] != 0) << unit
    first = second = 0
    for unit in range(WIDTH):
        if wiring[0, unit] | wiring[1, unit] | wiring[2, unit]:
            targets = 0
            for target in range(WIDTH):
                targets |= (wiring[INPUTS + unit, target] != 0) << target
            if targets & heard:
                first |= 1 << unit
                second |= targets & heard
    return first, second


@inline
def _copy_columns(
    source: np.ndarray, row: int, mask: int, target: np.ndarray, target_row: int
) -> tuple[int, int]:
    """Copy a row's masked columns, packed to the left. Returns their number and their links'."""
    columns = links = column = 0
    while mask >> column:
        if mask >> column & 1:
            target[target_row, columns] = source[row, column]
            links += source[row, column] != 0
            columns += 1
        column += 1
    return columns, links


@kernel
def prune(wiring: np.ndarray, pruned: np.ndarray) -> tuple[int, int, int]:
    """Write the live part of a wiring into `pruned`. Returns both layers' sizes and the links."""
    live_first, live_second = live_units(wiring)
    pruned.fill(0)
    second, links = _copy_columns(wiring, OUTPUT_ROW, live_second, pruned, OUTPUT_ROW)
    for row in range(INPUTS):
        links += _copy_columns(wiring, row, live_first, pruned, row)[1]
    first = 0
    for unit in range(WIDTH):
        if live_first >> unit & 1:
            links += _copy_columns(wiring, INPUTS + unit, live_second, pruned, INPUTS + first)[1]
            first += 1
    return first, second, links


@kernel
def _prune_all(wirings: np.ndarray, pruned: np.ndarray, units: np.ndarray, links: np.ndarray) -> None:
    for row in range(len(wirings)):
        units[row, 0], units[row, 1], links[row] = prune(wirings[row], pruned[row])


def live_parts(wirings: np.ndarray) -> Table:
    """The wirings without their dead units, and the `connections` that remain."""
    pruned = np.empty_like(wirings)
    units = np.empty((len(wirings), 2), np.int8)
    links = np.empty(len(wirings), np.int16)
    _prune_all(np.ascontiguousarray(wirings), pruned, units, links)
    return {"wiring": pruned, "units": units, "connections": links}


def matrices(wiring: np.ndarray, units: np.ndarray) -> list[np.ndarray]:
    """Views of the three weight matrices: 3 × h1, h1 × h2 and h2 × 1."""
    first, second = units
    return [
        wiring[:INPUTS, :first],
        wiring[INPUTS : INPUTS + first, :second],
        wiring[OUTPUT_ROW, :second, None],
    ]


def from_records(records: Any) -> Table:
    """A population from a list of {"weights": three matrices, "regeneration": ρ}."""
    if not isinstance(records, list):
        raise UserError("Expected a JSON list of networks, each with 'weights' and 'regeneration'.")
    table: Table = {
        "wiring": np.zeros((len(records), *SHAPE), np.int8),
        "units": np.zeros((len(records), 2), np.int8),
        "regeneration": np.zeros(len(records)),
    }
    for row, record in enumerate(records):
        try:
            weights, table["regeneration"][row] = _checked(record)
        except ValueError as error:
            raise UserError(f"Network {row + 1}: {error}") from None
        table["units"][row] = weights[1].shape
        for view, matrix in zip(matrices(table["wiring"][row], table["units"][row]), weights, strict=True):
            view[:] = matrix
    return table


def _checked(record: Any) -> tuple[list[np.ndarray], float]:
    if not isinstance(record, dict) or not {"weights", "regeneration"} <= record.keys():
        raise ValueError("it needs 'weights' and 'regeneration'.")
    regeneration = record["regeneration"]
    if not isinstance(regeneration, int | float) or not 0 <= regeneration <= 1:
        raise ValueError(f"regeneration must be a number from 0 to 1, not {regeneration!r:.40}.")
    try:
        weights = [np.array(matrix, dtype=float) for matrix in record["weights"]]
        first, second = weights[1].shape
    except (TypeError, ValueError, IndexError):
        raise ValueError("weights must be three rectangular matrices of numbers.") from None
    shapes = [matrix.shape for matrix in weights]
    if shapes != [(INPUTS, first), (first, second), (second, 1)] or max(first, second) > WIDTH:
        raise ValueError(
            f"weights must be 3 × h1, h1 × h2 and h2 × 1, with h1 and h2 up to {WIDTH}, not {shapes}."
        )
    if not all(np.isin(matrix, (-1, 0, 1)).all() for matrix in weights):
        raise ValueError("every weight must be -1, 0 or 1.")
    return weights, regeneration


def check(population: Table) -> None:
    """Raise ValueError unless the kernels can take this population."""
    wiring = population["wiring"]
    units = population["units"]
    if wiring.dtype != np.int8 or wiring.shape[1:] != SHAPE or ((wiring < -1) | (wiring > 1)).any():
        raise ValueError("its wirings are not matrices of -1, 0 and 1")
    if units.dtype != np.int8 or units.shape[1:] != (2,) or ((units < 0) | (units > WIDTH)).any():
        raise ValueError("its layer sizes are out of range")
    for layer, rows in enumerate((wiring[:, :INPUTS], wiring[:, INPUTS:])):
        is_absent = np.arange(WIDTH) >= units[:, layer, None]
        if (rows.any(axis=1) & is_absent).any():
            raise ValueError("it has links to units that do not exist")
    rates = population.get("regeneration", np.zeros(0))  # the exact search keeps wirings alone
    if rates.dtype != float or rates.ndim != 1 or not ((rates >= 0) & (rates <= 1)).all():
        raise ValueError("its regeneration rates are not between 0 and 1")
    links = population.get("connections", np.zeros(0))
    if links.ndim != 1 or not ((links >= 0) & (links <= MOST_LINKS)).all():
        raise ValueError("its counts of connections are out of range")
