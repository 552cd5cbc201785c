"""Slow, obvious twins of the fast code, written straight from the models' definitions."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy.linalg import expm

INPUTS = np.array(list(itertools.product((0, 1), repeat=3)))


def dominates(one, other):
    return all(one <= other) and any(one < other)


def front_rows(costs):
    finite = [row for row in range(len(costs)) if np.isfinite(costs[row]).all()]
    return [row for row in finite if not any(dominates(costs[other], costs[row]) for other in finite)]


def in_polygon(point, corners):
    """Whole numbers only. A ray upwards must cross an odd number of edges, unless the point is on one."""
    x, y = point
    crossings = 0
    for (x0, y0), (x1, y1) in itertools.pairwise([*corners, corners[0]]):
        detour = math.dist((x0, y0), point) + math.dist(point, (x1, y1)) - math.dist((x0, y0), (x1, y1))
        if detour < 1e-9:
            return True
        if (x0 <= x) != (x1 <= x):
            crossings += y0 + Fraction(x - x0, x1 - x0) * (y1 - y0) > y
    return crossings % 2 == 1


def answers(matrices):
    """A network's output for each of the 8 inputs."""
    firing = INPUTS
    for matrix in matrices:
        firing = (firing @ matrix >= 1).astype(int)
    return firing[:, 0]


def is_feasible(matrices):
    first, second, last = (np.abs(matrix).astype(int) for matrix in matrices)
    return bool((first @ second @ last).all())


def live_links(matrices):
    first, second, last = matrices
    links = set()
    for source, one, two in itertools.product(range(3), *map(range, second.shape)):
        if first[source, one] and second[one, two] and last[two, 0]:
            links |= {(0, source, one), (1, one, two), (2, two, 0)}
    return sorted(links)


def missing_shares(damage, regeneration, lifespan):
    shares = [0.0]
    for _ in range(lifespan - 1):
        shares.append((shares[-1] + (1 - shares[-1]) * damage) * (1 - regeneration))
    return np.array(shares)


def expected_error(matrices, table, damage, regeneration, lifespan):
    """By listing every set of links that could be missing."""
    links = live_links(matrices)
    missing = missing_shares(damage, regeneration, lifespan)
    error = 0.0
    for whole in itertools.product((0, 1), repeat=len(links)):
        damaged = [np.zeros_like(matrix) for matrix in matrices]
        for (matrix, row, column), present in zip(links, whole, strict=True):
            damaged[matrix][row, column] = present * matrices[matrix][row, column]
        chance = np.mean((1 - missing) ** sum(whole) * missing ** (len(links) - sum(whole)))
        error += chance * np.mean(answers(damaged) != np.array(list(table), int))
    return error


def lifetime(matrices, table, damage, regeneration, lifespan, rng):
    """The error and the feasibility of one lifetime."""
    whole = [np.ones(matrix.shape, bool) for matrix in matrices]
    wrong = 0.0
    feasible = 0
    for step in range(lifespan):
        if step:
            whole = [
                (links & (rng.random(links.shape) >= damage)) | (rng.random(links.shape) < regeneration)
                for links in whole
            ]
        now = [matrix * links for matrix, links in zip(matrices, whole, strict=True)]
        wrong += np.mean(answers(now) != np.array(list(table), int))
        feasible += is_feasible(now)
    return wrong / lifespan, feasible / lifespan


def reservoir_states(weights, drive, leak):
    x = np.zeros(len(weights))
    states = []
    for push in drive:
        x = (1 - leak) * x + leak * weights @ np.tanh(x) + push
        states.append(x)
    return np.array(states)


def scaled(weights):
    radius = np.abs(np.linalg.eigvals(weights)).max()
    return weights / radius if radius else weights


def developed(weights, start, noise, leak, rate):
    x = start
    links = weights != 0
    for push in noise:
        following = (1 - leak) * x + leak * weights @ np.tanh(x) + push
        weights = weights + rate * np.outer(np.tanh(following), np.tanh(x) - np.tanh(x).mean()) * links
        x = following
    return scaled(weights)


def trained(readouts, feeding, rate):
    size = feeding.shape[1]
    result = readouts @ expm(rate * (feeding.T @ feeding / len(feeding)) @ (np.eye(size) - 1 / size))
    return result * (np.linalg.norm(readouts, axis=1) / np.linalg.norm(result, axis=1))[:, None]


def binned(series, bins):
    return np.minimum((series - series.min()) / np.ptp(series) * bins, bins - 1).astype(int)


def entropy(*series):
    count = len(series[0])
    shares = [times / count for times in Counter(zip(*series, strict=True)).values()]
    return -sum(share * math.log2(share) for share in shares)


def transfer_entropy(source, target):
    source = source[:-1]
    past = target[:-1]
    future = target[1:]
    return entropy(future, past) - entropy(past) - entropy(future, past, source) + entropy(past, source)
