"""How wirings vary: the paper's crossover and mutation, and the small steps of the exact search."""

import numpy as np
from numpy.random import Generator

from paretoscope.engine.ageing.network import INPUTS, LEAST_REGENERATION, OUTPUT_ROW, SHAPE, WIDTH, live_units
from paretoscope.engine.kernels import inline, kernel
from paretoscope.engine.table import Table

CROSSOVER = 0.3
MUTATION = 0.1


def founders(count: int, rng: Generator) -> Table:
    """Fully connected networks of the largest size, with random signs and regeneration."""
    return {
        "wiring": rng.choice(np.array([-1, 1], np.int8), (count, *SHAPE)),
        "units": np.full((count, 2), WIDTH, np.int8),
        "regeneration": rng.uniform(LEAST_REGENERATION, 1, count),
    }


def breed(parents: Table, pairs: np.ndarray, rng: Generator) -> Table:
    """The paper's children: siblings start as copies of their two parents."""
    count = len(pairs)
    rows = pairs[::2].ravel()
    wirings = parents["wiring"][rows]
    units = parents["units"][rows]
    _vary(wirings, units, rng)
    regeneration = parents["regeneration"][rows[:count]] * rng.uniform(0.9, 1.1, count)
    return {
        "wiring": wirings[:count],
        "units": units[:count],
        "regeneration": regeneration.clip(LEAST_REGENERATION, 1),
    }


@inline
def _below(count: int, rng: Generator) -> int:
    return int(rng.random() * count)


@inline
def _sign(rng: Generator) -> int:
    return 1 if rng.random() < 0.5 else -1


@kernel
def _any_of(mask: int, rng: Generator) -> int:
    """A random one of a mask's set bits."""
    count = 0
    for bit in range(WIDTH):
        count += mask >> bit & 1
    for _ in range(_below(count, rng)):
        mask &= mask - 1
    bit = 0
    while mask >> bit > 0 and not mask >> bit & 1:
        bit += 1
    return bit


@inline
def _matrix(units: np.ndarray, matrix: int) -> tuple[int, int, int]:
    """The first row, the rows and the columns that one of the three matrices takes up."""
    if matrix == 0:
        return 0, INPUTS, int(units[0])
    if matrix == 1:
        return INPUTS, int(units[0]), int(units[1])
    return OUTPUT_ROW, 1, int(units[1])


@kernel
def _copy_wiring(source: np.ndarray, target: np.ndarray) -> None:
    for cell in range(source.size):
        target.flat[cell] = source.flat[cell]


@kernel
def _copy_unit(wiring: np.ndarray, layer: int, source: int, target: int) -> None:
    """Give a unit of a hidden layer another's links, or none if `source` is negative."""
    rows = range(INPUTS) if layer == 0 else range(INPUTS, OUTPUT_ROW + 1)
    for row in rows:
        wiring[row, target] = wiring[row, source] if source >= 0 else 0
    if layer == 0:
        for column in range(WIDTH):
            wiring[INPUTS + target, column] = wiring[INPUTS + source, column] if source >= 0 else 0


@kernel
def _cross(wirings: np.ndarray, units: np.ndarray, before: np.ndarray, rng: Generator) -> None:
    """Swap a block of one matrix between two networks, of the largest shape that fits both."""
    matrix = _below(3, rng)
    top, rows_a, columns_a = _matrix(units[0], matrix)
    top, rows_b, columns_b = _matrix(units[1], matrix)
    rows, columns = min(rows_a, rows_b), min(columns_a, columns_b)
    row_a, column_a = top + _below(rows_a - rows + 1, rng), _below(columns_a - columns + 1, rng)
    row_b, column_b = top + _below(rows_b - rows + 1, rng), _below(columns_b - columns + 1, rng)
    for child in range(2):
        _copy_wiring(wirings[child], before[child])
    for row in range(rows):
        for column in range(columns):
            wirings[0, row_a + row, column_a + column] = before[1, row_b + row, column_b + column]
            wirings[1, row_b + row, column_b + column] = before[0, row_a + row, column_a + column]
    for child in range(2):
        if live_units(wirings[child])[0] == 0:
            _copy_wiring(before[child], wirings[child])


@kernel
def _random_path(wiring: np.ndarray, units: np.ndarray, rng: Generator) -> tuple[int, int, int]:
    """The input and the two hidden units of a complete path, all paths being equally likely."""
    if live_units(wiring)[0] == 0:
        return 0, 0, 0
    while True:
        source = _below(INPUTS, rng)
        first = _below(units[0], rng)
        second = _below(units[1], rng)
        if wiring[source, first] and wiring[INPUTS + first, second] and wiring[OUTPUT_ROW, second]:
            return source, first, second


@kernel
def _mutate_links(wiring: np.ndarray, units: np.ndarray, path: tuple[int, int, int], rng: Generator) -> None:
    source, first, second = path
    spared = ((source, first), (INPUTS + first, second), (OUTPUT_ROW, second))
    for matrix in range(3):
        top, rows, columns = _matrix(units, matrix)
        for row in range(top, top + rows):
            for column in range(columns):
                luck = rng.random()
                if luck >= 2 * MUTATION:
                    continue
                if wiring[row, column] == 0:
                    wiring[row, column] = _sign(rng) if luck < MUTATION else 0
                elif luck >= MUTATION:
                    wiring[row, column] = -wiring[row, column]
                elif (row, column) != spared[matrix]:
                    wiring[row, column] = 0


@kernel
def _mutate_units(
    wiring: np.ndarray,
    units: np.ndarray,
    path: tuple[int, int, int],
    before: np.ndarray,
    origins: np.ndarray,
    rng: Generator,
) -> None:
    """Delete hidden units and duplicate them in place, unless a layer would grow too large."""
    first = _draw_origins(units[0], path[1], origins[0], rng)
    second = _draw_origins(units[1], path[2], origins[1], rng)
    if max(first, second) > WIDTH:
        return
    _copy_wiring(wiring, before)
    wiring.fill(0)
    for unit in range(first):
        for source in range(INPUTS):
            wiring[source, unit] = before[source, origins[0, unit]]
        for target in range(second):
            wiring[INPUTS + unit, target] = before[INPUTS + origins[0, unit], origins[1, target]]
    for target in range(second):
        wiring[OUTPUT_ROW, target] = before[OUTPUT_ROW, origins[1, target]]
    units[0], units[1] = first, second


@inline
def _draw_origins(size: int, spared: int, origins: np.ndarray, rng: Generator) -> int:
    """List the old unit behind each of a layer's new ones, and return their number."""
    count = 0
    for unit in range(size):
        luck = rng.random()
        if luck < MUTATION:
            copies = 2
        elif luck < 2 * MUTATION and unit != spared:
            copies = 0
        else:
            copies = 1
        for _ in range(copies):
            origins[count] = unit
            count += 1
    return count


@kernel
def _reconnect_inputs(wiring: np.ndarray, rng: Generator) -> None:
    live = live_units(wiring)[0]
    for source in range(INPUTS):
        targets = 0
        for unit in range(WIDTH):
            targets |= (wiring[source, unit] != 0) << unit
        if live and not targets & live:
            wiring[source, _any_of(live, rng)] = _sign(rng)


@kernel
def _vary(wirings: np.ndarray, units: np.ndarray, rng: Generator) -> None:
    before = np.empty((2, *SHAPE), np.int8)
    origins = np.empty((2, 2 * WIDTH), np.int64)
    for child in range(len(wirings)):
        if child % 2 == 0 and rng.random() < CROSSOVER:
            _cross(wirings[child : child + 2], units[child : child + 2], before, rng)
        path = _random_path(wirings[child], units[child], rng)
        _mutate_links(wirings[child], units[child], path, rng)
        _mutate_units(wirings[child], units[child], path, before[0], origins, rng)
        _reconnect_inputs(wirings[child], rng)


@kernel
def nudge(wirings: np.ndarray, units: np.ndarray, rng: Generator) -> None:
    """Change each wiring by one small step, or by a few. `units` may be left too large."""
    for child in range(len(wirings)):
        wiring = wirings[child]
        sizes = units[child]
        while True:
            luck = rng.random()
            layer = _below(2, rng)
            unit = _below(sizes[layer], rng)
            if luck < 0.45:  # another value for one link
                matrix = _below(5, rng) // 2  # the output's half as often as each other one
                top, rows, columns = _matrix(sizes, matrix)
                row, column = top + _below(rows, rng), _below(columns, rng)
                wiring[row, column] = (wiring[row, column] + 2 + _below(2, rng)) % 3 - 1
            elif luck < 0.6:  # one unit fewer
                _copy_unit(wiring, layer, np.int64(-1), unit)
            elif luck < 0.7:  # one unit becomes a copy of another
                _copy_unit(wiring, layer, unit, _below(sizes[layer], rng))
            elif luck < 0.74 and sizes[1] < WIDTH:  # a new second-layer unit that hears a few others
                for _ in range(1 + _below(3, rng)):
                    wiring[INPUTS + _below(sizes[0], rng), sizes[1]] = _sign(rng)
                wiring[OUTPUT_ROW, sizes[1]] = _sign(rng)
                sizes[1] += 1
            elif luck < 0.78 and sizes[0] < WIDTH:  # a new first-layer unit between an input and a unit
                wiring[_below(INPUTS, rng), sizes[0]] = 1
                wiring[INPUTS + sizes[0], _below(sizes[1], rng)] = _sign(rng)
                sizes[0] += 1
            elif luck < 0.84 and sizes[0] < WIDTH:  # a first-layer unit hands some of its links to a copy
                unit = _below(sizes[0], rng)
                _copy_unit(wiring, np.int64(0), unit, np.int64(sizes[0]))
                for target in range(sizes[1]):
                    loser = unit if rng.random() < 0.5 else sizes[0]
                    wiring[INPUTS + loser, target] = 0
                sizes[0] += 1
            else:  # one more copy of a unit, or now and then of most of a layer
                for original in range(sizes[layer]):
                    if sizes[layer] < WIDTH and (original == unit or (luck > 0.96 and rng.random() < 0.7)):
                        _copy_unit(wiring, layer, original, np.int64(sizes[layer]))
                        sizes[layer] += 1
            if rng.random() < 0.5:
                break


@kernel
def thicken(wirings: np.ndarray, units: np.ndarray, rng: Generator) -> None:
    """Give all units of a layer about the same number of copies, as far as there is room."""
    for child in range(len(wirings)):
        for layer in range(2):
            originals = units[child, layer]
            copies = 0.5 + 2.5 * rng.random()
            for original in range(originals):
                wanted = int(copies + rng.random())
                room = WIDTH - units[child, layer]
                for _ in range(min(wanted, room)):
                    _copy_unit(wirings[child], layer, original, np.int64(units[child, layer]))
                    units[child, layer] += 1
