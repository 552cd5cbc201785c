"""W as a genome and as a graph in space. `W[i, j]` is the link from unit j to unit i."""

import random
import threading
from functools import cache

import numpy as np

from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.kernels import kernel
from paretoscope.engine.reservoir.settings import ReservoirSettings

SQUARINGS = 20  # the radius is then right to a few parts in a million
LAYERS = ("Input", "Hidden", "Feeding")
_igraph_lock = threading.Lock()  # igraph has one random generator for all threads


@cache
def positions(side: int) -> np.ndarray:
    """Each unit's layer, row and column."""
    return np.indices((len(LAYERS), side, side)).reshape(3, -1).T


@cache
def distances(side: int) -> np.ndarray:
    return np.linalg.norm(positions(side)[:, None] - positions(side), axis=2)


def scaled(weights: np.ndarray, radius: float) -> np.ndarray:
    """W at the given spectral radius. One whose radius is 0, up to rounding, stays as it is."""
    own = spectral_radius(weights)
    return weights * (radius / own) if own > 1e-6 * np.abs(weights).max() else weights


@kernel
def spectral_radius(weights: np.ndarray) -> float:
    """Gelfand's limit of ‖Wⁿ‖^(1/n), by repeated squaring: a third of an eigensolver's time."""
    power = weights.copy()
    spare = np.empty_like(weights)
    radius = 1.0
    for squarings in range(SQUARINGS + 1):
        entries = power.ravel()
        norm = np.sqrt(np.dot(entries, entries))
        if norm == 0:
            return 0.0
        radius *= norm ** (0.5**squarings)
        if squarings < SQUARINGS:
            shrink = 1 / norm
            for cell in range(len(entries)):
                entries[cell] *= shrink
            power, spare = np.dot(power, power, spare), power
    return radius


def random_weights(
    shape: tuple[int, ...], settings: ReservoirSettings, rng: np.random.Generator
) -> np.ndarray:
    """Entries as in a new W, before scaling."""
    strengths = rng.random(shape, np.float32) - 0.5
    is_link = rng.random(shape, np.float32) < settings.link_share
    return strengths * is_link


def offspring(
    mothers: np.ndarray, fathers: np.ndarray, settings: ReservoirSettings, rng: np.random.Generator
) -> np.ndarray:
    """Each aligned block comes from either parent; then one block anywhere may be zeroed or redrawn."""
    count = len(mothers)
    units = settings.units
    size = settings.block
    blocks = np.arange(units) // size
    from_mother = rng.random((count, blocks[-1] + 1, blocks[-1] + 1)) < 0.5
    children = np.where(from_mother[:, blocks][:, :, blocks], mothers, fathers)
    corners = rng.integers(units - size + 1, size=(count, 2))
    redrawn = random_weights((count, size, size), settings, rng)
    is_redrawn = rng.random((count, 1, 1)) < 0.5
    patches = redrawn * is_redrawn
    for child in np.flatnonzero(rng.random(count) < settings.mutation):
        top, left = corners[child]
        children[child, top : top + size, left : left + size] = patches[child]
    return children


def cost(weights: np.ndarray, side: int) -> float:
    return float(np.vdot(np.abs(weights), distances(side)))


def density(weights: np.ndarray) -> float:
    return np.count_nonzero(weights) / weights.size


def modularity(weights: np.ndarray) -> float:
    """Newman's Q of the partition that a seeded Louvain finds on |W| + |W|ᵀ; 0 without links."""
    with IMPORT_LOCK:
        import igraph

    receivers, senders = weights.nonzero()
    if len(receivers) == 0:
        return 0.0
    strengths = np.abs(weights[receivers, senders]).tolist()
    graph = igraph.GraphBase(len(weights), list(zip(receivers.tolist(), senders.tolist(), strict=True)))
    with _igraph_lock:
        igraph.set_random_number_generator(random.Random(0))
        _, by_level = graph.community_multilevel(strengths, return_levels=True)
    return max(by_level, default=0.0)


def clustering(weights: np.ndarray) -> float:
    """The mean over units of Fagiolo's directed clustering coefficient, self-links aside."""
    links = (weights != 0) & ~np.eye(len(weights), dtype=bool)
    either = links.astype(float) + links.T
    degree = either.sum(axis=1)
    mutual = (links & links.T).sum(axis=1)
    possible = 2 * (degree * (degree - 1) - 2 * mutual)
    return float(np.mean(np.diag(either @ either @ either) / np.maximum(possible, 1)))


def path_length(weights: np.ndarray) -> float:
    """The mean number of links on a shortest path, over the pairs that have one; else 0."""
    with IMPORT_LOCK:
        from scipy.sparse.csgraph import floyd_warshall

    lengths = floyd_warshall(np.ascontiguousarray(weights != 0, dtype=float), unweighted=True)
    reachable = lengths[np.isfinite(lengths) & (lengths > 0)]
    return float(reachable.mean()) if len(reachable) else 0.0


def strengths(weights: np.ndarray, side: int) -> dict[str, np.ndarray]:
    """The links within each layer, and those that run forward and backward between layers."""
    layer = positions(side)[:, 0]
    receiver, sender = np.meshgrid(layer, layer, indexing="ij")
    groups = {name: (receiver == index) & (sender == index) for index, name in enumerate(LAYERS)}
    groups |= {"Forward": receiver > sender, "Backward": receiver < sender}
    return {name: weights[members & (weights != 0)] for name, members in groups.items()}


def consensus(weights: np.ndarray) -> np.ndarray:
    """The mean sign of each link over a group of circuits."""
    return np.sign(weights).mean(axis=0)
