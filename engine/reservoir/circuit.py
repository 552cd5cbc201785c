"""Develops and measures circuits. All share one signal, noise, start and first readouts."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from paretoscope.engine.reservoir import readout, wiring
from paretoscope.engine.reservoir.dynamics import Stretches, tune
from paretoscope.engine.reservoir.information import Sources
from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.reservoir.signal import WHITE
from paretoscope.engine.table import State

SIGNALS = ("training", "validation", "fresh", "gratings")
START_STREAM = 1_000_002
NOISE_STREAM = 1_000_003


@dataclass(frozen=True)
class Circuit:
    """A developed W, and readouts trained on it."""

    weights: np.ndarray
    readouts: np.ndarray


class Evaluator:
    """The conditions under which circuits grow up and are measured."""

    def __init__(self, settings: ReservoirSettings, signals: State, lanes: int = 32) -> None:
        """With `lanes` = 1 the signals run unbroken, 32 times as slowly."""
        self.settings = settings
        self.signals = signals
        self._lanes = lanes
        rng = np.random.default_rng([settings.seed, START_STREAM])
        self.start = 0.5 * rng.standard_normal(settings.units)
        self.first_readouts = rng.standard_normal((settings.layer, settings.layer))
        self.tuning_noise = settings.noise * rng.standard_normal((settings.tuning_steps, settings.units))
        self._stretches: dict[str, Stretches] = {}

    def pixels(self, signal: str) -> np.ndarray:
        return self.signals[signal]["pixels"] / np.float32(WHITE)

    def drive(self, signal: str, pixels: np.ndarray) -> np.ndarray:
        """β u + σ ξ, steps by units, with the noise that belongs to the named signal."""
        settings = self.settings
        noise = _white_noise(settings.seed, SIGNALS.index(signal), len(pixels), settings.units)
        drive = settings.noise * noise
        drive[:, : settings.layer] += settings.input_gain * pixels
        return drive

    def develop(self, genome: np.ndarray) -> np.ndarray:
        """The W that all measures use, from an inherited one that is already scaled."""
        settings = self.settings
        tuned = tune(genome.astype(float), self.start, self.tuning_noise, settings.leak, settings.tuning_rate)
        return wiring.scaled(tuned, settings.radius)

    def grow(self, genome: np.ndarray) -> Circuit:
        weights = self.develop(genome)
        states, steps = self._feeding_states(weights, "training")
        return Circuit(weights, readout.train(self.first_readouts, states, steps, self.settings.readout_rate))

    def binned_readouts(self, circuit: Circuit, signal: str = "validation") -> np.ndarray:
        """Readouts by steps. Column t is z[t+1], the first value that input t can affect."""
        states, steps = self._feeding_states(circuit.weights, signal)
        return readout.binned(circuit.readouts.astype(np.float32), states, steps, self.settings.bins)

    def binned_pixels(self, signal: str = "validation") -> np.ndarray:
        bins = self.settings.bins
        return np.minimum(self.signals[signal]["pixels"].astype(int) * bins // WHITE, bins - 1)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.binned_pixels(), self.settings.bins)

    def te(self, pairwise: np.ndarray) -> float:
        """The paper's one number: the sum over all pairs, for each readout."""
        return float(pairwise.sum() / self.settings.layer)

    def objectives(self, circuit: Circuit) -> dict[str, float]:
        pairwise, _ = self.sources.information(self.binned_readouts(circuit))
        return {
            "te": self.te(pairwise),
            "cost": wiring.cost(circuit.weights, self.settings.side),
            "density": wiring.density(circuit.weights),
        }

    def audit(self, circuit: Circuit) -> tuple[np.ndarray, dict[str, float]]:
        """Pairwise te, and the figures that put it in proportion."""
        readouts = self.binned_readouts(circuit)
        pairwise, mutual = self.sources.information(readouts)
        fresh = Sources(self.binned_pixels("fresh"), self.settings.bins)
        on_fresh, _ = fresh.information(self.binned_readouts(circuit, "fresh"))
        shifted = np.roll(readouts, readouts.shape[1] // 2, axis=1)
        by_chance, _ = self.sources.information(shifted)
        return pairwise, {
            "te": self.te(pairwise),
            "fresh_te": self.te(on_fresh),
            "te_floor": self.te(by_chance),
            "mutual_information": float(mutual.mean()),
        }

    def _feeding_states(self, weights: np.ndarray, signal: str) -> tuple[np.ndarray, int]:
        if signal not in self._stretches:
            drive = self.drive(signal, self.pixels(signal))
            self._stretches[signal] = Stretches.of(drive, self.settings.leak, self._lanes)
        stretches = self._stretches[signal]
        return stretches.run(weights, self.settings.leak, 2 * self.settings.layer), stretches.steps


@lru_cache(maxsize=8)
def _white_noise(seed: int, stream: int, steps: int, units: int) -> np.ndarray:
    return np.random.default_rng([seed, NOISE_STREAM, stream]).standard_normal((steps, units), np.float32)
