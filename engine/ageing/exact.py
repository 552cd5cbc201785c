"""The expected error, without sampling.

At step t every link is missing with the same chance q[t], so a wiring's error is the mean over t
of one polynomial E(q). That *curve* is kept as Chebyshev coefficients in x = 1 − 2q. It depends
on the task alone, and scores the wiring for any δ, ρ and τ by a dot product with `moments`.
"""

import math
import threading
from functools import cache

import numpy as np
from cachetools import LRUCache, cached
from numba.extending import register_jitable

from paretoscope.engine.ageing.network import INPUTS, OUTPUT_ROW, SHAPE, WIDTH, prune
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.kernels import inline, is_set, kernel
from paretoscope.engine.kernels.lanes import DOUBLES, Lanes, empty, load, splat, store, zeros
from paretoscope.engine.search.stopping import stop_flag
from paretoscope.engine.search.threads import ONE_THREAD, ThreadPool

MOST_VECTORS = 6
TERMS = MOST_VECTORS * DOUBLES
RATES_AT_ONCE = 4096  # few enough that a stop need not wait
DECIMALS = 10  # rounding noise must not decide which of two faultless networks is the better
FIRST_MEMBER, SIZE, MEMBERS = range(3)  # the columns of a group of units; the members are a bit mask

_curve_cache: LRUCache[bytes, np.ndarray] = LRUCache(60_000)
_curve_cache_lock = threading.Lock()


def errors(
    wirings: np.ndarray, regeneration: np.ndarray, settings: AgeingSettings, threads: ThreadPool = ONE_THREAD
) -> np.ndarray:
    """Each network's expected error."""
    coefficients = population_curves(wirings, settings.truth_bits, threads)
    rates, rate_of = np.unique(regeneration, return_inverse=True)
    chunks = np.array_split(rates, 1 + len(rates) // RATES_AT_ONCE)
    by_chunk = threads.map(lambda chunk: moments(settings.damage, chunk, settings.lifespan), chunks)
    weights = np.concatenate(by_chunk)[rate_of]
    return tidy(np.einsum("nk,nk->n", coefficients, weights))


@register_jitable
def tidy(errors: np.ndarray) -> np.ndarray:
    clipped = np.minimum(np.maximum(errors, 0.0), 1.0)
    return np.rint(clipped * 10.0**DECIMALS) / 10.0**DECIMALS


def curves(wirings: np.ndarray, truth_bits: int, threads: ThreadPool = ONE_THREAD) -> np.ndarray:
    """Each wiring's curve, computed once and then cached."""
    task = bytes([truth_bits])
    numbers: dict[bytes, int] = {}  # of the distinct wirings, by their key in the cache
    number_of = [numbers.setdefault(task + wiring.tobytes(), len(numbers)) for wiring in wirings]
    with _curve_cache_lock:
        found = {key: _curve_cache.get(key) for key in numbers}
    missing = [key for key, curve in found.items() if curve is None]
    if missing:
        cells = bytearray().join(key.removeprefix(task) for key in missing)
        computed = compute_curves(np.frombuffer(cells, np.int8).reshape(-1, *SHAPE), truth_bits, threads)
        new = dict(zip(missing, computed, strict=True))
        found |= new
        with _curve_cache_lock:
            _curve_cache.update(new)
    distinct = np.array(list(found.values())).reshape(-1, TERMS)
    return distinct[number_of]


# A what-if drag scores one population again and again, and looking its curves up would be most of the work.
population_curves = cached(
    LRUCache(2**26, getsizeof=lambda found: found.nbytes),
    key=lambda wirings, truth_bits, threads: (truth_bits, wirings.tobytes()),
    lock=threading.Lock(),
)(curves)


def compute_curves(
    wirings: np.ndarray, truth_bits: int, threads: ThreadPool = ONE_THREAD, most_vectors: int = MOST_VECTORS
) -> np.ndarray:
    """Curves, not cached. Fewer vectors of nodes give a rougher curve sooner."""
    result = np.zeros((len(wirings), TERMS))
    chances, cosines = _node_tables()

    def compute(first: int, stride: int) -> None:
        _curves(wirings, truth_bits, most_vectors, chances, cosines, first, stride, result, stop_flag())

    threads.share(compute)
    return result


def missing_share(damage: float, regeneration: float, steps: np.ndarray) -> np.ndarray:
    """q at the given steps, from q[0] = 0 and q[t] = (q[t−1] + (1 − q[t−1]) δ)(1 − ρ)."""
    return steady_share(damage, regeneration) * (1 - ((1 - damage) * (1 - regeneration)) ** steps)


@kernel
def steady_share(damage: float, regeneration: float) -> float:
    """The share of missing links that a long life tends to."""
    lost = damage * (1 - regeneration)
    return lost / (lost + regeneration) if lost > 0 else 0.0


def error_at(curve: np.ndarray, missing: np.ndarray) -> np.ndarray:
    """E(q): the error when each link is missing with chance q."""
    return tidy(np.polynomial.chebyshev.chebval(1 - 2 * missing, curve))


@kernel
def moments(damage: float, regeneration: np.ndarray, lifespan: int) -> np.ndarray:
    """For each ρ, the mean over a lifetime of each Chebyshev polynomial at 1 − 2 q[t]."""
    result = np.empty((len(regeneration), TERMS))
    sums = empty((TERMS, DOUBLES), np.float64)
    points = np.zeros(DOUBLES)
    shares = np.empty(DOUBLES)
    for row, rate in enumerate(regeneration):
        steady = steady_share(damage, rate)
        gap = steady
        step = 0
        sums.fill(0)
        while step < lifespan:
            for lane in range(DOUBLES):
                left = lifespan - step
                count = min(1, left) if gap > 1e-13 else left  # once q has settled, a lane takes all the rest
                points[lane] = 1 - 2 * (steady - gap)
                shares[lane] = count / lifespan
                gap = gap * (1 - damage) * (1 - rate)
                step += count
            term = load(shares, 0)
            following = term * load(points, 0)
            twice_x = load(points, 0) * 2.0
            for order in range(TERMS):
                store(sums, order, load(sums, order) + term)
                term, following = following, twice_x * following - term
        for order in range(TERMS):
            total = 0.0
            for lane in range(DOUBLES):
                total += sums[order, lane]
            result[row, order] = total
    return result


@cache
def _node_tables() -> tuple[np.ndarray, np.ndarray]:
    """Tables for 16, 32, … 96 Chebyshev nodes.

    chances[size, vector, e, i] is the chance, at a vector of nodes, that more of e excitatory
    links are whole than of i inhibitory ones. cosines[size] turns values into coefficients.
    """
    counts = np.arange(WIDTH + 1)
    ways = np.array([[math.comb(links, whole) for whole in counts] for links in counts])
    chances = zeros((MOST_VECTORS, MOST_VECTORS, WIDTH + 1, WIDTH + 1, DOUBLES), np.float64)
    cosines = np.zeros((MOST_VECTORS, TERMS, TERMS))
    for size in range(MOST_VECTORS):
        nodes = (size + 1) * DOUBLES
        angles = np.pi * (np.arange(nodes) + 0.5) / nodes
        whole = ((1 + np.cos(angles)) / 2)[:, None, None]
        binomial = ways * whole**counts * (1 - whole) ** np.maximum(counts[:, None] - counts, 0)
        fewer = binomial.cumsum(axis=2) - binomial
        fires = binomial @ fewer.transpose(0, 2, 1)
        by_vector = fires.reshape(size + 1, DOUBLES, WIDTH + 1, WIDTH + 1)
        chances[size, : size + 1] = np.moveaxis(by_vector, 1, -1)
        cosines[size, :nodes, :nodes] = np.cos(np.outer(angles, np.arange(nodes))) * 2 / nodes
        cosines[size, :, 0] /= 2
    return chances, cosines


@inline
def _chance(chances: np.ndarray, excitatory: int, inhibitory: int) -> Lanes:
    return load(chances, excitatory * (WIDTH + 1) + inhibitory)


@kernel
def group_units(wiring: np.ndarray, first: int, groups: np.ndarray) -> int:
    """Group first-layer units with equal outgoing links: only how many of them fire matters.

    Units with no excitatory input never fire and join none. Returns the number of groups.
    """
    count = 0
    for unit in range(first):
        if max(wiring[0, unit], wiring[1, unit], wiring[2, unit]) <= 0:
            continue
        groups[count, FIRST_MEMBER] = unit
        groups[count, SIZE] = 0
        groups[count, MEMBERS] = 0
        for group in range(count + 1):  # the last is new, and takes the unit if no other does
            member = groups[group, FIRST_MEMBER]
            differences = 0
            for target in range(WIDTH):
                differences |= wiring[INPUTS + unit, target] ^ wiring[INPUTS + member, target]
            if differences == 0:
                groups[group, SIZE] += 1
                groups[group, MEMBERS] |= 1 << unit
                count = max(count, group + 1)
                break
    return count


@kernel
def count_states(wirings: np.ndarray, units: np.ndarray) -> np.ndarray:
    """For each pruned wiring, the states of the first layer that its curve sums over: its cost."""
    states = np.ones(len(wirings), np.int64)
    groups = np.empty((WIDTH + 1, 3), np.int64)
    for row in range(len(wirings)):
        for group in range(group_units(wirings[row], np.int64(units[row, 0]), groups)):
            states[row] *= groups[group, SIZE] + 1
    return states


@inline
def _add_coin(distribution: np.ndarray, start: int, coins: int, heads: Lanes) -> None:
    """Extend the distribution of heads among `coins` coins, kept from `start` on, by one coin."""
    moved = splat(0.0)
    for count in range(start, start + coins + 1):
        old = load(distribution, count)
        store(distribution, count, old - old * heads + moved)
        moved = old * heads
    store(distribution, start + coins + 1, moved)


@inline
def _chance_to_fire(wiring: np.ndarray, unit: int, pattern: int, chances: np.ndarray) -> Lanes:
    """Of a first-layer unit, for one input."""
    excitatory = inhibitory = 0
    for source in range(INPUTS):
        weight = wiring[source, unit] * (pattern >> (2 - source) & 1)
        excitatory += weight > 0
        inhibitory += weight < 0
    return _chance(chances, excitatory, inhibitory)


@inline
def _count_firing(
    wiring: np.ndarray, groups: np.ndarray, count: int, chances: np.ndarray, firing: np.ndarray
) -> None:
    """firing[group, pattern, k]: the chance that k of the group's units fire for that input."""
    for group in range(count):
        for pattern in range(1, 8):
            start = (group * 8 + pattern) * (WIDTH + 1)
            coins = 0
            store(firing, start, 1.0)
            for unit in range(groups[group, FIRST_MEMBER], WIDTH):
                if groups[group, MEMBERS] >> unit & 1:
                    _add_coin(firing, start, coins, _chance_to_fire(wiring, unit, pattern, chances))
                    coins += 1
                    if coins == groups[group, SIZE]:
                        break


@inline
def _output_fires(
    wiring: np.ndarray, second: int, drive: np.ndarray, chances: np.ndarray, deficit: np.ndarray
) -> Lanes:
    """The output's chance to fire, given each second-layer unit's active links in `drive`."""
    whole = _chance(chances, 1, 0)
    inhibitors = 0
    store(deficit, 0, 1.0)  # the distribution of inhibition less excitation, while not negative
    for unit in range(second):
        if wiring[OUTPUT_ROW, unit] < 0 and drive[unit] > WIDTH:
            _add_coin(deficit, 0, inhibitors, whole * load(chances, drive[unit]))
            inhibitors += 1
    fires = splat(0.0)
    for unit in range(second):
        if wiring[OUTPUT_ROW, unit] > 0 and drive[unit] > WIDTH:
            heads = whole * load(chances, drive[unit])
            moved = splat(0.0)
            for count in range(inhibitors, -1, -1):
                old = load(deficit, count)
                store(deficit, count, old - old * heads + moved)
                moved = old * heads
            fires += moved
    return fires


@inline
def _activate(wiring: np.ndarray, unit: int, times: int, second: int, drive: np.ndarray) -> None:
    """Add a first-layer unit's links to `drive`, which indexes `chances`, so many times."""
    row = np.uint64(INPUTS + unit)  # unsigned, which spares the test for a negative index
    for target in range(second):
        weight = wiring[row, target]
        excitatory = weight > 0
        inhibitory = weight < 0
        drive[target] += times * (excitatory * (WIDTH + 1) + inhibitory)


@inline
def _next_state(
    wiring: np.ndarray, second: int, groups: np.ndarray, count: int, active: np.ndarray, drive: np.ndarray
) -> int:
    """Count `active` up by one, a digit a group. Returns the first group that changed, or -1 at the end."""
    group = count - 1
    while group >= 0 and active[group] == groups[group, SIZE]:
        _activate(wiring, groups[group, FIRST_MEMBER], -active[group], second, drive)
        active[group] = 0
        group -= 1
    if group >= 0:
        _activate(wiring, groups[group, FIRST_MEMBER], 1, second, drive)
        active[group] += 1
    return group


@inline
def _state_weight(
    firing: np.ndarray, active: np.ndarray, changed: int, count: int, products: np.ndarray
) -> Lanes:
    """How much the error grows if the output fires in this state of the first layer.

    products[g, pattern] is the chance of the input and of the first g groups' state, negative if
    the output should fire. Only the groups from `changed` on are multiplied in again.
    """
    for group in range(changed, count):
        units = active[group]
        for pattern in range(1, 8):
            share = load(firing, (group * 8 + pattern) * (WIDTH + 1) + units)
            store(products, (group + 1) * 8 + pattern, load(products, group * 8 + pattern) * share)
    weight = splat(0.0)
    for pattern in range(1, 8):
        weight += load(products, count * 8 + pattern)
    return weight


@inline
def _add_coefficients(
    values: np.ndarray, vectors: int, cosines: np.ndarray, result: np.ndarray, row: int
) -> None:
    """The cosine transform, from a curve's values at the nodes to its row of `result`."""
    for node in range(vectors * DOUBLES):
        for vector in range(vectors):
            cell = row * MOST_VECTORS + vector
            cosine = load(cosines, ((vectors - 1) * TERMS + node) * MOST_VECTORS + vector)
            store(result, cell, load(result, cell) + cosine * values[node])


@kernel
def _curves(
    wirings: np.ndarray,
    truth_bits: int,
    most_vectors: int,
    all_chances: np.ndarray,
    cosines: np.ndarray,
    first_row: int,
    stride: int,
    result: np.ndarray,
    stop: np.ndarray,
) -> None:
    """Sum the error over the first layer's states. A state says how many units of each group are active."""
    wiring = np.empty(SHAPE, np.int8)
    groups = np.empty((WIDTH + 1, 3), np.int64)
    active = np.zeros(WIDTH, np.int64)
    drive = np.zeros(WIDTH, np.int64)
    firing = empty((WIDTH, 8, WIDTH + 1, DOUBLES), np.float64)
    products = empty((WIDTH + 1, 8, DOUBLES), np.float64)
    deficit = empty((WIDTH + 2, DOUBLES), np.float64)
    values = np.empty(TERMS)
    silent_error = 0.0  # of an output that never fires
    for pattern in range(8):
        should_fire = truth_bits >> pattern & 1
        silent_error += should_fire / 8
        store(products, pattern, -1 / 8 if should_fire else 1 / 8)
    for row in range(first_row, len(wirings), stride):
        if is_set(stop):
            return
        first, second, links = prune(wirings[row], wiring)
        count = group_units(wiring, first, groups)
        # The degree is at most the links; coefficients past 5.5 √links are far below 1e-6.
        terms = min(links + 1, 5.5 * math.sqrt(links + 1))
        vectors = min(most_vectors, math.ceil(terms / DOUBLES))
        for vector in range(vectors):
            chances = all_chances[vectors - 1, vector]
            _count_firing(wiring, groups, count, chances, firing)
            error = splat(silent_error)
            changed = 0
            while changed >= 0:
                weight = _state_weight(firing, active, changed, count, products)
                error += weight * _output_fires(wiring, second, drive, chances, deficit)
                changed = _next_state(wiring, second, groups, count, active, drive)
            store(values, vector, error)
        _add_coefficients(values, vectors, cosines, result, row)
