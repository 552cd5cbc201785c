"""Sampled lifetimes, 512 steps at a time: time runs along the bits of a vector.

A network's lifetimes lie end to end, so no bit is wasted between them. Links become bit
streams of when they are whole, and units become counters with one bit plane a binary digit.
"""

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
NONE, ALL, ONE = np.uint64(0), ~np.uint64(0), np.uint64(1)
TOSSES = 7  # after these, about four steps of a block are still undecided
UNITS = INPUTS + 2 * WIDTH + 1
NO_STREAMS = np.empty((0, 0, WORDS), np.uint64)
Generator = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]


def sample(
    genomes: Table, settings: AgeingSettings, rng: np.random.Generator, threads: ThreadPool = ONE_THREAD
) -> Table:
    """Each network's `error`, `connections` and `feasibility` over fresh lifetimes."""
    wirings, regeneration = (
        np.ascontiguousarray(genomes["wiring"]),
        np.ascontiguousarray(genomes["regeneration"]),
    )
    seeds, life = _seeds(len(wirings), rng), _life(settings)
    counts = np.empty((len(wirings), 3), np.int64)

    def live(first: int, stride: int) -> None:
        _live(wirings, regeneration, seeds, life, first, stride, counts, NO_STREAMS, stop_flag())

    threads.share(live)
    wrong, feasible, links = counts.T
    steps = life[-1]
    return {
        "error": wrong / (8 * steps),
        "connections": links.astype(np.int16),
        "feasibility": feasible / steps,
    }


def history(
    wiring: np.ndarray, regeneration: float, settings: AgeingSettings, rng: np.random.Generator
) -> Table:
    """The lifetimes that `sample` draws from the same `rng`, a row a step.

    `wiring` is the live network with its missing links at 0, and `outputs` its 8 answers.
    """
    life, counts = _life(settings), np.empty((1, 3), np.int64)
    steps = life[-1]
    streams = np.zeros((8 + MOST_LINKS, -(-steps // BLOCK), WORDS), np.uint64)
    rates = np.array([regeneration], float)
    pruned = _live(wiring[None].copy(), rates, _seeds(1, rng), life, 0, 1, counts, streams, stop_flag())
    bits = np.unpackbits(
        streams.reshape(len(streams), -1).view(np.uint8), axis=1, count=steps, bitorder="little"
    ).T
    return {"wiring": bits[:, 8:].reshape(steps, *SHAPE).astype(np.int8) * pruned, "outputs": bits[:, :8]}


def _life(settings: AgeingSettings) -> tuple[int, float, int, int]:
    """The truth table as bits, δ, τ and the steps of all lifetimes together."""
    return settings.truth_bits, settings.damage, settings.lifespan, settings.lifespan * settings.lifetimes


def _seeds(count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.bit_generator.random_raw((count, 4 * WORDS))


@inline
def random_bits(state: Generator) -> tuple[Lanes, Generator]:
    """One step of Doty-Humphrey's SFC64 generator in each lane.

    The counter's increment is part of the state: LLVM makes slower code of a constant.
    """
    a, b, c, counter, increment = state
    bits = a + b + counter
    return bits, (b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + bits, counter + increment, increment)


@inline
def _prepare_events(odds: np.ndarray, damage: float, regeneration: float) -> int:
    """Set up `_draw_events`, and return the likeliest of a step's three events.

    A link ends a step (0) whole whatever happened, (1) lost and not restored, or (2) as it was.
    `odds` describes twice the chance of rarer event r: bit r of the first entries marks where
    its leading binary digits change, and entry TOSSES + r is the rest, as a signed threshold.
    """
    chances = (regeneration, damage * (1 - regeneration), (1 - damage) * (1 - regeneration))
    likeliest = 0 if chances[0] >= max(chances[1], chances[2]) else 1 if chances[1] >= chances[2] else 2
    odds.fill(0)
    for rarer in range(2):
        doubled = 2 * chances[(likeliest + 1 + rarer) % 3]
        digits = np.uint64(doubled * 2.0**64) if doubled < 1 else ALL
        for place in range(TOSSES):
            odds[place] |= ((digits ^ (digits >> ONE)) >> np.uint64(63 - place) & ONE) << np.uint64(rarer)
        odds[TOSSES + rarer] = (digits << np.uint64(TOSSES)) ^ (ONE << np.uint64(63))
    return likeliest


@inline
def _settle(
    happens: Lanes, tossing: Lanes, coin: Lanes, state: Generator, odds: np.ndarray
) -> tuple[Lanes, Lanes, Generator]:
    """Decide each word's first step that is still tossing, with a whole random word."""
    uniform, state = random_bits(state)
    rest = tossing & (tossing + ALL)
    first, second = is_below(uniform, odds[TOSSES]), is_below(uniform, odds[TOSSES + 1])
    return happens | ((tossing ^ rest) & (second ^ (coin & (first ^ second)))), rest, state


@inline
def _draw_events(
    state: Generator, odds: np.ndarray, likeliest: int, sides: np.ndarray
) -> tuple[Lanes, Lanes, Generator]:
    """The steps that restore a link, and those that keep it as it was.

    One coin says which of the two rarer events a step tries for. It then tosses until the first
    tail: the binary digit of a chance p at that place is 1 with chance p, exactly.
    """
    coin, state = random_bits(state)
    store(sides, 1, coin)
    store(sides, 2, coin ^ ALL)
    happens, tossing = splat(NONE), splat(ALL)
    for place in range(TOSSES):
        heads, state = random_bits(state)
        happens, tossing = happens ^ (tossing & load(sides, odds[place])), tossing & heads
    happens &= tossing ^ ALL
    for _ in range(2):  # seldom are fewer needed, so looking sooner would not pay
        happens, tossing, state = _settle(happens, tossing, coin, state, odds)
    while any_bit(tossing):
        happens, tossing, state = _settle(happens, tossing, coin, state, odds)
    first, second, neither = happens & coin, happens & (coin ^ ALL), happens ^ ALL
    if likeliest == 0:
        return neither, second, state
    if likeliest == 1:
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
        whole = restored | (kept & ((total + (preceding(before, guess) >> 63)) ^ ALL))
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
def _list_links(wiring: np.ndarray, first: int, second: int, links: np.ndarray, bounds: np.ndarray) -> None:
    """Fill `links` with (sender, cell of the wiring), receiver by receiver.

    Units are numbered through the layers. Unit u's excitatory links run from bounds[u, 0]
    to bounds[u, 1], and its inhibitory ones from there to bounds[u, 2].
    """
    count = 0
    for unit in range(INPUTS, INPUTS + first + second + 1):
        if unit < INPUTS + first:
            sender, senders, cell, stride = 0, INPUTS, unit - INPUTS, WIDTH
        elif unit < INPUTS + first + second:
            sender, senders, cell, stride = INPUTS, first, INPUTS * WIDTH + unit - INPUTS - first, WIDTH
        else:
            sender, senders, cell, stride = INPUTS + first, second, OUTPUT_ROW * WIDTH, 1
        bounds[unit, 0] = count
        for side in range(2):
            for offset in range(senders):
                links[count, 0], links[count, 1] = sender + offset, cell + offset * stride
                count += wiring.flat[cell + offset * stride] == 1 - 2 * side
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
        fires, unopposed = never, _signal(firing, whole, links, split) ^ ALL
        for link in range(start, split):
            signal = _signal(firing, whole, links, link)
            fires, unopposed = fires | (unopposed & signal), unopposed | signal
        store(firing, unit, fires)
    else:
        store(firing, 8 * unit, NONE)  # input 000 fires nothing
        for pattern in range(1, 8):
            store(firing, 8 * unit + pattern, _outnumbered(pattern, firing, whole, links, start, split, end))


@inline
def _outnumbered(
    pattern: int, firing: np.ndarray, whole: np.ndarray, links: np.ndarray, start: int, split: int, end: int
) -> Lanes:
    """Count excitatory signals and silent inhibitors, from a start that overflows when the unit fires."""
    head_start = np.uint64(15 - (end - split))
    ones, twos = splat(NONE - (head_start & ONE)), splat(NONE - (head_start >> ONE & ONE))
    fours, eights = (
        splat(NONE - (head_start >> np.uint64(2) & ONE)),
        splat(NONE - (head_start >> np.uint64(3))),
    )
    overflow = splat(NONE)
    for link in range(start, end):
        carry = (load(whole, link) & load(firing, 8 * links[np.uint64(link), 0] + pattern)) ^ (
            ALL if link >= split else NONE
        )
        ones, carry = ones ^ carry, ones & carry
        twos, carry = twos ^ carry, twos & carry
        fours, carry = fours ^ carry, fours & carry
        eights, carry = eights ^ carry, eights & carry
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
    life: tuple[int, float, int, int],
    first_row: int,
    stride: int,
    counts: np.ndarray,
    streams: np.ndarray,
    stop: np.ndarray,
) -> np.ndarray:
    """Count each network's wrong outputs, feasible steps and links. Returns the last one's live part."""
    table, damage, lifespan, steps = life
    pruned, links = np.empty(SHAPE, np.int8), np.empty((MOST_LINKS + 1, 2), np.int64)
    bounds, odds = np.empty((UNITS, 3), np.int64), np.empty(TOSSES + 2, np.uint64)
    all_whole = empty((MOST_LINKS, WORDS), np.uint64)
    firing, reaches = empty((UNITS, 8, WORDS), np.uint64), empty((UNITS, WORDS), np.uint64)
    marks, sides = empty((2, WORDS), np.uint64), empty((4, WORDS), np.uint64)
    store(sides, 0, NONE)
    store(sides, 3, ALL)
    for unit in range(INPUTS):
        for pattern in range(8):
            store(firing, 8 * unit + pattern, ALL if pattern >> (2 - unit) & 1 else NONE)
    for row in range(first_row, len(wirings), stride):
        first, second, count = prune(wirings[row], pruned)
        output, whole = INPUTS + first + second, all_whole[:count]
        _list_links(pruned, first, second, links, bounds)
        likeliest = _prepare_events(odds, damage, regeneration[row])
        seed = 4 * row
        state = (
            load(seeds, seed),
            load(seeds, seed + 1),
            load(seeds, seed + 2),
            splat(ONE),
            load(seeds, seed + 3) | ONE,
        )
        wrong, feasible = (table & 1) * steps, 0  # input 000 always yields 0
        for block in range((steps + BLOCK - 1) // BLOCK):
            if is_set(stop):
                return pruned
            _mark_steps(marks, block * BLOCK, lifespan, steps)
            births = load(marks, 0)
            for link in range(count):
                restored, kept, state = _draw_events(state, odds, likeliest, sides)
                store(whole, link, _age(load(whole, link), restored | births, kept))
            for unit in range(INPUTS, output + 1):
                _fire(unit, firing, whole, links, bounds)
            for pattern in range(1, 8):
                mistakes = load(firing, 8 * output + pattern) ^ (ALL if table >> pattern & 1 else NONE)
                wrong += count_bits(mistakes & load(marks, 1))
            feasible += count_bits(_feasible(output, reaches, whole, links, bounds) & load(marks, 1))
            if len(streams):
                _record(streams, block, output, firing, whole, links)
        counts[row, 0], counts[row, 1], counts[row, 2] = wrong, feasible, count
    return pruned
