"""The box that a reservoir's hypervolume is a share of: the paper's ranges, scaled to the settings."""

import math

from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.reservoir.wiring import distances

PAPER = ReservoirSettings.parse({})
# Under the paper's settings:
BEST_TE = 2.5
WORST_COST = 300
WORST_DENSITY = 0.25


def hypervolume_box(settings: ReservoirSettings) -> dict[str, tuple[float, float]]:
    """Each objective's best and worst value."""
    most_te = settings.layer * math.log2(settings.bins)  # every pair carries all that a readout can
    te = BEST_TE * (_te_scale(settings) / _te_scale(PAPER))
    cost = WORST_COST * (_cost_scale(settings) / _cost_scale(PAPER))
    density = WORST_DENSITY * (_link_share(settings) / _link_share(PAPER))
    return {"te": (min(most_te, te), 0), "cost": (0, cost), "density": (0, min(1, density))}


def _te_scale(settings: ReservoirSettings) -> float:
    """te sums over the pixels. By measurement, it also grows with the leak and with counting's bias."""
    steps = min(_validation_steps(settings), _validation_steps(PAPER))
    return settings.layer * max(settings.leak, PAPER.leak) * settings.bins**1.5 / math.sqrt(steps)


def _cost_scale(settings: ReservoirSettings) -> float:
    """A random W of n units has n² p links, each of about radius / √(n p)."""
    total_weight = settings.radius * settings.units**1.5 * math.sqrt(_link_share(settings))
    return total_weight * float(distances(settings.side).mean())


def _link_share(settings: ReservoirSettings) -> float:
    return max(settings.link_share, 1 / settings.units)


def _validation_steps(settings: ReservoirSettings) -> int:
    return settings.validation_images * settings.scenes * settings.patches
