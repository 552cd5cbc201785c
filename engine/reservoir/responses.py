"""How a circuit responds to gratings: PCA trajectories, their geometry, and orientation tuning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.reservoir.circuit import Circuit, Evaluator
from paretoscope.engine.reservoir.dynamics import Stretches

ORIENTATIONS = (0, 45, 90, 135)  # degrees from horizontal; grating 2k + phase has orientation k
GRATINGS = 2 * len(ORIENTATIONS)
BOXES = (4, 8, 16, 32)  # along the longest side of a trajectory
STIMULUS_STREAM = 1_000_004


def gratings(side: int) -> np.ndarray:
    """Four orientations × two phases of a square wave with period 4."""
    rows, columns = np.indices((side, side))
    across = (rows, rows + columns, columns, rows - columns)
    return np.array([(place + shift) % 4 < 2 for place in across for shift in (0, 2)], float)


@dataclass(frozen=True)
class Trajectory:
    """Steps by three principal components. `stimulus` is the latest grating, `shown` if it is on."""

    points: np.ndarray
    explained: float
    stimulus: np.ndarray
    shown: np.ndarray

    @cached_property
    def volume(self) -> float:
        """Of the convex hull; 0 for a flat trajectory."""
        try:
            return float(ConvexHull(self.points).volume)
        except QhullError:
            return 0.0

    @cached_property
    def dimension(self) -> float:
        return box_dimension(self.points)

    @cached_property
    def separation(self) -> float:
        """How well k-means clusters match the gratings: NMI, geometrically normalised."""
        with IMPORT_LOCK:
            from sklearn.cluster import KMeans
            from sklearn.metrics import normalized_mutual_info_score

        points = self.points[self.shown]
        if len(np.unique(points, axis=0)) < GRATINGS:
            return 0.0
        clusters = KMeans(GRATINGS, n_init=4, random_state=0).fit_predict(points)
        stimuli = self.stimulus[self.shown]
        return float(normalized_mutual_info_score(stimuli, clusters, average_method="geometric"))


class Responses:
    """A circuit's activity while each grating is shown several times, with blanks between."""

    def __init__(self, evaluator: Evaluator, circuit: Circuit) -> None:
        settings = evaluator.settings
        rng = np.random.default_rng([settings.seed, STIMULUS_STREAM])
        order = rng.permutation(np.repeat(np.arange(GRATINGS), settings.stimulus_repeats))
        self.stimulus = np.repeat(order, 2 * settings.stimulus_steps)
        self.shown = np.arange(len(self.stimulus)) // settings.stimulus_steps % 2 == 0
        pixels = gratings(settings.side).reshape(GRATINGS, -1)[self.stimulus]
        self.pixels = (pixels + rng.uniform(0, 0.1, pixels.shape)) * self.shown[:, None]
        unbroken = Stretches.of(evaluator.drive("gratings", self.pixels), settings.leak, lanes=1)
        states = np.nan_to_num(unbroken.run(circuit.weights, settings.leak)[:, :, 0].T).astype(float)
        feeding = states[:, 2 * settings.layer :]
        self.activity = {"reservoir": states, "feeding": feeding, "readouts": feeding @ circuit.readouts.T}
        self._trajectories: dict[str, Trajectory] = {}

    def trajectory(self, part: str) -> Trajectory:
        """PCA of "reservoir", "feeding" or "readouts": centred, not rescaled, so volumes compare."""
        with IMPORT_LOCK:
            from sklearn.decomposition import PCA

        if part not in self._trajectories:
            pca = PCA(3, svd_solver="covariance_eigh")
            with np.errstate(invalid="ignore"):  # a silent circuit has no variance to explain
                points = pca.fit_transform(self.activity[part])
            explained = float(np.nansum(pca.explained_variance_ratio_))
            self._trajectories[part] = Trajectory(points, explained, self.stimulus, self.shown)
        return self._trajectories[part]

    def tuning(self) -> np.ndarray:
        """Units by orientations: half the difference between the mean states for the two phases."""
        states = self.activity["reservoir"]
        showings = [self.shown & (self.stimulus == grating) for grating in range(GRATINGS)]
        means = np.array([states[steps].mean(axis=0) for steps in showings])
        return np.abs(means[::2] - means[1::2]).T / 2


def box_dimension(points: np.ndarray) -> float:
    """The slope of log(occupied boxes) against log(boxes along the longest side)."""
    extent = np.ptp(points, axis=0).max()
    if extent == 0:
        return 0.0
    scaled = (points - points.min(axis=0)) / extent
    occupied = []
    for boxes in BOXES:
        places = np.minimum(scaled * boxes, boxes - 1).astype(int)
        box_numbers = places @ boxes ** np.arange(3)
        occupied.append(len(np.unique(box_numbers)))
    slope, _ = np.polyfit(np.log(BOXES), np.log(occupied), 1)
    return float(slope)
