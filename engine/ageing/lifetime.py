"""Sampled lifetimes, 512 steps at a time: time runs along the bits of a vector.

A network's lifetimes lie end to end, so no bit is wasted between them. Links become bit
streams of when they are whole, and units become counters with one bit plane a binary digit.
"""

import math
from typing import NamedTuple

import numpy as np

from paretoscope.engine.ageing.network import INPUTS, MOST_LINKS, OUTPUT_ROW, SHAPE, WIDTH, prune
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.kernels import inline, is_set, kernel
from paretoscope.engine.kernels.lanes import (
    WORDS,
    Lanes,
    any_bit,
    count_bits,
    eight_times,
    empty,
    is_below,
    load,
    load_eight,
    preceding,
    splat,
    store,
)
from paretoscope.engine.search.stopping import stop_flag
from paretoscope.engine.search.threads import ONE_THREAD, ThreadPool
from paretoscope.engine.table import Table

BLOCK = 64 * WORDS
NONE = np.uint64(0)
ALL = ~NONE
ONE = np.uint64(1)
SIGN_BIT = ONE << np.uint64(63)
RESTORED, LOST, KEPT = range(3)  # what a step does to a link
TOSSES = 7  # after these, about four steps of a block are still undecided
UNITS = INPUTS + 2 * WIDTH + 1
NO_STREAMS = np.empty((0, 0, WORDS), np.uint64)
RandomState = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]


class Conditions(NamedTuple):
    """The settings, in a form that a kernel can take."""

    truth_bits: int
    damage: float
    lifespan: int
    steps: int  # of all lifetimes together


def sample(
    genomes: Table, settings: AgeingSettings, rng: np.random.Generator, threads: ThreadPool = ONE_THREAD
) -> Table:
    """Each network's `error`, `connections` and `feasibility` over fresh lifetimes."""
    wirings = np.ascontiguousarray(genomes["wiring"])
    regeneration = np.ascontiguousarray(genomes["regeneration"])
    seeds = _seeds(len(wirings), rng)
    conditions = _conditions(settings)
    counts = np.empty((len(wirings), 3), np.int64)

    def live(first: int, stride: int) -> None:
        _live(wirings, regeneration, seeds, conditions, first, stride, counts, NO_STREAMS, stop_flag())

    threads.share(live)
    wrong, feasible, links = counts.T
    return {
        "error": wrong / (8 * conditions.steps),
        "connections": links.astype(np.int16),
        "feasibility": feasible / conditions.steps,
    }


def history(
    wiring: np.ndarray, regeneration: float, settings: AgeingSettings, rng: np.random.Generator
) -> Table:
    """The lifetimes that `sample` draws from the same `rng`, a row a step.

    `wiring` is the live network with its missing links at 0, and `outputs` its 8 answers.
    """
    conditions = _conditions(settings)
    steps = conditions.steps
    counts = np.empty((1, 3), np.int64)
    streams = np.zeros((8 + MOST_LINKS, math.ceil(steps / BLOCK), WORDS), np.uint64)
    rates = np.array([regeneration], float)
    pruned = _live(wiring[None].copy(), rates, _seeds(1, rng), conditions, 0, 1, counts, streams, stop_flag())
    packed = streams.reshape(len(streams), -1).view(np.uint8)
    bits = np.unpackbits(packed, axis=1, count=steps, bitorder="little").T
    whole = bits[:, 8:].reshape(steps, *SHAPE).astype(np.int8)
    return {"wiring": whole * pruned, "outputs": bits[:, :8]}


def _conditions(settings: AgeingSettings) -> Conditions:
    steps = settings.lifespan * settings.lifetimes
    return Conditions(settings.truth_bits, settings.damage, settings.lifespan, steps)


def _seeds(count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.bit_generator.random_raw((count, 4 * WORDS))


@inline
def _first_state(seeds: np.ndarray, row: int) -> RandomState:
    a = load(seeds, 4 * row)
    b = load(seeds, 4 * row + 1)
    c = load(seeds, 4 * row + 2)
    increment = load(seeds, 4 * row + 3) | ONE
    return a, b, c, splat(ONE), increment


@inline
def random_bits(state: RandomState) -> tuple[Lanes, RandomState]:
    """One step of Doty-Humphrey's SFC64 generator in each lane.

    The counter's increment is part of the state: LLVM makes slower code of a constant.
    """
    a, b, c, counter, increment = state
    bits = a + b + counter
    a = b ^ (b >> 11)
    b = c + (c << 3)
    c = ((c << 24) | (c >> 40)) + bits
    return bits, (a, b, c, counter + increment, increment)


@inline
def _prepare_events(digit_changes: np.ndarray, thresholds: np.ndarray, damage: float, rate: float) -> int:
    """Set up `_draw_events` for a regeneration rate, and return the likeliest of a step's three events.

    A link ends a step restored whatever happened, lost and not restored, or kept as it was.
    Twice the chance of rarer event r is written in binary. Bit r of `digit_changes[place]` says whether
    a leading digit differs from the one before, and `thresholds[r]` is the other digits, as a signed word.
    """
    chances = (rate, damage * (1 - rate), (1 - damage) * (1 - rate))
    if chances[RESTORED] >= max(chances[LOST], chances[KEPT]):
        likeliest = RESTORED
    elif chances[LOST] >= chances[KEPT]:
        likeliest = LOST
    else:
        likeliest = KEPT
    digit_changes.fill(0)
    for rarer in range(2):
        doubled = 2 * chances[(likeliest + 1 + rarer) % 3]
        digits = np.uint64(doubled * 2.0**64) if doubled < 1 else ALL
        changes = digits ^ (digits >> ONE)
        for place in range(TOSSES):
            change = changes >> np.uint64(63 - place) & ONE
            digit_changes[place] |= change << np.uint64(rarer)
        thresholds[rarer] = (digits << np.uint64(TOSSES)) ^ SIGN_BIT
    return likeliest


@inline
def _settle(
    happens: Lanes, tossing: Lanes, coin: Lanes, state: RandomState, thresholds: np.ndarray
) -> tuple[Lanes, Lanes, RandomState]:
    """Decide each word's first step that is still tossing, with a whole random word."""
    uniform, state = random_bits(state)
    rest = tossing & (tossing + ALL)  # without its lowest bit
    first = is_below(uniform, thresholds[0])
    second = is_below(uniform, thresholds[1])
    outcome = second ^ (coin & (first ^ second))  # `first` where the coin is 1, else `second`
    return happens | ((tossing ^ rest) & outcome), rest, state


@inline
def _draw_events(
    state: RandomState, digit_changes: np.ndarray, thresholds: np.ndarray, likeliest: int, sides: np.ndarray
) -> tuple[Lanes, Lanes, RandomState]:
    """The steps that restore a link, and those that keep it as it was.

    One coin says which of the two rarer events a step tries for. It then tosses until the first
    tail: the binary digit of a chance p at that place is 1 with chance p, exactly.
    The rows of `sides` are the steps that try for neither event, the first, the second and either.
    """
    coin, state = random_bits(state)
    store(sides, 1, coin)
    store(sides, 2, coin ^ ALL)
    happens = splat(NONE)
    tossing = splat(ALL)
    for place in range(TOSSES):
        heads, state = random_bits(state)
        happens ^= tossing & load(sides, digit_changes[place])
        tossing &= heads
    happens &= tossing ^ ALL
    for _ in range(2):  # seldom are fewer needed, so looking sooner would not pay
        happens, tossing, state = _settle(happens, tossing, coin, state, thresholds)
    while any_bit(tossing):
        happens, tossing, state = _settle(happens, tossing, coin, state, thresholds)
    first = happens & coin
    second = happens & (coin ^ ALL)
    neither = happens ^ ALL
    if likeliest == RESTORED:
        return neither, second, state
    if likeliest == LOST:
        return second, first, state
    return first, neither, state


@inline
def _age(before: Lanes, restored: Lanes, kept: Lanes) -> Lanes:
    """The steps of a block at which a link is whole, given those of the block before.

    whole[t] = restored[t] | (kept[t] & whole[t − 1]) is the carry chain of the addition
    restored + (restored | kept), so one addition advances 64 steps. Each word then takes the carry
    of the word before, which changes its own only if all its steps are kept.
    """
    total = restored + (restored | kept)
    guess = restored | (kept & (total ^ ALL))
    while True:
        carry = preceding(before, guess) >> 63
        whole = restored | (kept & ((total + carry) ^ ALL))
        if not any_bit((whole ^ guess) >> 63):
            return whole
        guess = whole


@inline
def _mark_steps(marks: np.ndarray, start: int, lifespan: int, steps: int) -> None:
    """Set row 0 to the block's first steps of a lifetime, and row 1 to its steps that count."""
    for word in range(WORDS):
        left = steps - start - 64 * word
        marks[0, word] = NONE
        marks[1, word] = ALL if left >= 64 else (ONE << np.uint64(max(left, 0))) - ONE
    for step in range(-start % lifespan, BLOCK, lifespan):
        marks[0, step >> 6] |= ONE << np.uint64(step & 63)


@inline
def _incoming(unit: int, first: int, second: int) -> tuple[int, int, int, int]:
    """A unit's first sender and their number; its first cell of the wiring, and the stride to the next."""
    if unit < INPUTS + first:
        return 0, INPUTS, unit - INPUTS, WIDTH
    if unit < INPUTS + first + second:
        return INPUTS, first, INPUTS * WIDTH + unit - INPUTS - first, WIDTH
    return INPUTS + first, second, OUTPUT_ROW * WIDTH, 1


@inline
def _list_links(wiring: np.ndarray, first: int, second: int, links: np.ndarray, bounds: np.ndarray) -> None:
    """Fill `links` with (sender, cell of the wiring), receiver by receiver.

    Units are numbered through the layers. Unit u's excitatory links run from bounds[u, 0]
    to bounds[u, 1], and its inhibitory ones from there to bounds[u, 2].
    """
    count = 0
    for unit in range(INPUTS, INPUTS + first + second + 1):
        first_sender, senders, first_cell, stride = _incoming(unit, first, second)
        bounds[unit, 0] = count
        for side in range(2):
            sign = 1 - 2 * side
            for offset in range(senders):
                cell = first_cell + offset * stride
                links[count, 0] = first_sender + offset
                links[count, 1] = cell
                count += wiring.flat[cell] == sign  # else the entry is overwritten, which spares a branch
            bounds[unit, side + 1] = count


@inline
def _signal(firing: np.ndarray, whole: np.ndarray, links: np.ndarray, link: int) -> Lanes:
    """For all 8 inputs at once, the steps at which a link is whole and its sender fires."""
    return eight_times(load(whole, link)) & load_eight(firing, links[np.uint64(link), 0])


@inline
def _fire(unit: int, firing: np.ndarray, whole: np.ndarray, links: np.ndarray, bounds: np.ndarray) -> None:
    """A unit fires when more of its excitatory links carry a signal than inhibitory ones."""
    start, split, end = bounds[unit, 0], bounds[unit, 1], bounds[unit, 2]
    never = eight_times(splat(NONE))
    if split == end:  # most units have no inhibitor
        once = never
        for link in range(start, split):
            once |= _signal(firing, whole, links, link)
        store(firing, unit, once)
    elif split + 1 == end:
        fires = never
        unopposed = _signal(firing, whole, links, split) ^ ALL
        for link in range(start, split):
            signal = _signal(firing, whole, links, link)
            fires |= unopposed & signal
            unopposed |= signal
        store(firing, unit, fires)
    else:
        store(firing, 8 * unit, NONE)  # input 000 fires nothing
        for pattern in range(1, 8):
            store(firing, 8 * unit + pattern, _outnumbered(pattern, firing, whole, links, start, split, end))


@inline
def _bit_plane(number: np.uint64, digit: int) -> Lanes:
    """One binary digit of a number, at every step."""
    return splat(NONE - (number >> np.uint64(digit) & ONE))


@inline
def _half_add(plane: Lanes, carry: Lanes) -> tuple[Lanes, Lanes]:
    return plane ^ carry, plane & carry


@inline
def _outnumbered(
    pattern: int, firing: np.ndarray, whole: np.ndarray, links: np.ndarray, start: int, split: int, end: int
) -> Lanes:
    """Count excitatory signals and silent inhibitors, from a start that overflows when the unit fires."""
    head_start = np.uint64(15 - (end - split))
    ones = _bit_plane(head_start, 0)
    twos = _bit_plane(head_start, 1)
    fours = _bit_plane(head_start, 2)
    eights = _bit_plane(head_start, 3)
    overflow = splat(NONE)
    for link in range(start, end):
        sender = links[np.uint64(link), 0]
        signal = load(whole, link) & load(firing, 8 * sender + pattern)
        carry = signal ^ (ALL if link >= split else NONE)
        ones, carry = _half_add(ones, carry)
        twos, carry = _half_add(twos, carry)
        fours, carry = _half_add(fours, carry)
        eights, carry = _half_add(eights, carry)
        overflow |= carry
    return overflow


@inline
def _feasible(
    output: int, reaches: np.ndarray, whole: np.ndarray, links: np.ndarray, bounds: np.ndarray
) -> Lanes:
    """The steps at which every input has a path to the output."""
    for unit in range(output):
        store(reaches, unit, NONE)
    store(reaches, output, ALL)
    for unit in range(output, INPUTS - 1, -1):
        onward = load(reaches, unit)
        for link in range(bounds[unit, 0], bounds[unit, 2]):
            sender = links[np.uint64(link), 0]
            store(reaches, sender, load(reaches, sender) | (onward & load(whole, link)))
    return load(reaches, 0) & load(reaches, 1) & load(reaches, 2)


@inline
def _record(
    streams: np.ndarray, block: int, output: int, firing: np.ndarray, whole: np.ndarray, links: np.ndarray
) -> None:
    """Copy a block into `streams`: the 8 answers, then a row for each cell of the wiring."""
    for pattern in range(8):
        store(streams, pattern * streams.shape[1] + block, load(firing, 8 * output + pattern))
    for link in range(len(whole)):
        store(streams, (8 + links[link, 1]) * streams.shape[1] + block, load(whole, link))


@kernel
def _live(
    wirings: np.ndarray,
    regeneration: np.ndarray,
    seeds: np.ndarray,
    conditions: Conditions,
    first_row: int,
    stride: int,
    counts: np.ndarray,
    streams: np.ndarray,
    stop: np.ndarray,
) -> np.ndarray:
    """Count each network's wrong outputs, feasible steps and links. Returns the last one's live part."""
    truth_bits, damage, lifespan, steps = conditions
    pruned = np.empty(SHAPE, np.int8)
    links = np.empty((MOST_LINKS + 1, 2), np.int64)
    bounds = np.empty((UNITS, 3), np.int64)
    digit_changes = np.empty(TOSSES, np.uint64)
    thresholds = np.empty(2, np.uint64)
    all_whole = empty((MOST_LINKS, WORDS), np.uint64)
    firing = empty((UNITS, 8, WORDS), np.uint64)
    reaches = empty((UNITS, WORDS), np.uint64)
    marks = empty((2, WORDS), np.uint64)
    sides = empty((4, WORDS), np.uint64)
    store(sides, 0, NONE)
    store(sides, 3, ALL)
    for unit in range(INPUTS):
        for pattern in range(8):
            store(firing, 8 * unit + pattern, ALL if pattern >> (2 - unit) & 1 else NONE)
    for row in range(first_row, len(wirings), stride):
        first, second, count = prune(wirings[row], pruned)
        output = INPUTS + first + second
        whole = all_whole[:count]
        _list_links(pruned, first, second, links, bounds)
        likeliest = _prepare_events(digit_changes, thresholds, damage, regeneration[row])
        state = _first_state(seeds, row)
        wrong = steps if truth_bits & 1 else 0  # input 000 always yields 0
        feasible = 0
        for block in range((steps + BLOCK - 1) // BLOCK):
            if is_set(stop):
                return pruned
            _mark_steps(marks, block * BLOCK, lifespan, steps)
            births = load(marks, 0)
            for link in range(count):
                restored, kept, state = _draw_events(state, digit_changes, thresholds, likeliest, sides)
                store(whole, link, _age(load(whole, link), restored | births, kept))
            for unit in range(INPUTS, output + 1):
                _fire(unit, firing, whole, links, bounds)
            for pattern in range(1, 8):
                expected = ALL if truth_bits >> pattern & 1 else NONE
                mistakes = load(firing, 8 * output + pattern) ^ expected
                wrong += count_bits(mistakes & load(marks, 1))
            feasible += count_bits(_feasible(output, reaches, whole, links, bounds) & load(marks, 1))
            if len(streams):
                _record(streams, block, output, firing, whole, links)
        counts[row, 0] = wrong
        counts[row, 1] = feasible
        counts[row, 2] = count
    return pruned
