"""Advances a run's independent searches side by side, and merges them into one state."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from paretoscope.engine.search.stopping import raise_if_stopped
from paretoscope.engine.search.threads import ONE_THREAD, ThreadPool
from paretoscope.engine.table import State, Table, length, stack, take

GOLDEN_JUMP = 0x9E3779B97F4A7C15F39CC0605CEDC835  # the distance that NumPy's `jumped` uses
Step = Callable[[State, np.random.Generator, ThreadPool], tuple[State, dict[str, float]]]


def advance(
    step: Step, state: State, seed: int, replicates: range, generations: range, threads: ThreadPool
) -> State:
    """The state after `generations`, with their statistics added to its "progress" table.

    Each replicate and generation has its own random stream, so the result depends neither
    on the thread pool nor on how the generations are cut into calls.
    """
    has_enough_replicates = len(replicates) >= threads.size  # to keep every thread busy
    across_replicates = threads if has_enough_replicates else ONE_THREAD
    within_replicate = ONE_THREAD if has_enough_replicates else threads

    def search(replicate: int) -> State:
        own = share_of(state, replicate)
        rows = []
        for rng in _streams(seed, replicate, generations):
            raise_if_stopped()
            own, statistics = step(own, rng, within_replicate)
            rows.append(statistics)
        progress: Table = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
        return own | {"progress": {"generation": np.array(generations, np.int32)} | progress}

    merged = merge(across_replicates.map(search, replicates), replicates)
    return merged | {"progress": stack([state.get("progress", {}), merged["progress"]])}


def _streams(seed: int, replicate: int, generations: range) -> Iterator[np.random.Generator]:
    """One generator, moved to each generation's own stretch: new ones would cost a tenth of a step."""
    bits = np.random.PCG64DXSM([seed, replicate])
    rng = np.random.Generator(bits)
    origin = bits.state
    for generation in generations:
        bits.state = origin
        bits.advance(generation * GOLDEN_JUMP % 2**128)
        yield rng


def share_of(state: State, replicate: int) -> State:
    """One replicate's rows of a merged state."""
    shares = {}
    for name, table in state.items():
        if name != "progress":
            rows = table["replicate"] == replicate if "replicate" in table else slice(None)
            shares[name] = take(table, rows)
            shares[name].pop("replicate", None)
    return shares


def merge(states: Sequence[State], replicates: range) -> State:
    """All replicates' rows, numbered in a "replicate" column, and their statistics pooled."""
    if len(states) == 1:
        return states[0]
    merged: State = {}
    for name in states[0]:
        tables = [state[name] for state in states]
        if name == "progress":
            merged[name] = _pool(tables)
        else:
            numbers = np.repeat(np.array(replicates, np.int16), [length(table) for table in tables])
            merged[name] = stack(tables) | {"replicate": numbers}
    return merged


def _pool(tables: list[Table]) -> Table:
    """Means over the replicates, but extremes for the columns that end in _min or _max."""
    shared = min(map(length, tables))
    pooled = {}
    for name, column in tables[0].items():
        values = np.array([table[name][:shared] for table in tables], dtype=float)
        if name.endswith("_min"):
            combined = values.min(axis=0)
        elif name.endswith("_max"):
            combined = values.max(axis=0)
        else:  # added row by row, so that a mean does not depend on how many generations are pooled
            combined = values.cumsum(axis=0)[-1] / len(values)
        pooled[name] = combined.astype(column.dtype)
    return pooled
