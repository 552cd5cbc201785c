"""The reservoir model's settings."""

from typing import Any, Literal, Self, get_args

from pydantic import field_validator, model_validator

from paretoscope.engine.settings import Settings, setting

Objective = Literal["te", "cost", "density"]
OBJECTIVE_SETS = ["te,cost", "te", "cost", "density", "te,cost,density", "te,density", "cost,density"]
MOST_STATES = 15_000_000  # units × steps of the signal
MOST_WEIGHTS = 30_000_000  # population × units²
MOST_CIRCUITS = 2_000_000


class ReservoirSettings(Settings):
    objectives: tuple[Objective, ...] = setting(
        ("te", "cost"), "Objectives", "Any of te (maximised), cost and density.", choices=OBJECTIVE_SETS
    )
    population: int = setting(250, "Population", "Survivors, and children, in a generation.", ge=2, le=5000)
    images: str = setting(
        "",
        "Images",
        "A folder of photographs; by default, bundled ones.",
        max_length=4096,
        is_folder=True,
    )
    side: int = setting(
        4, "Grid side", "Each of the three layers, and a patch, is this many units square.", ge=2, le=8
    )
    link_share: float = setting(0.2, "Link share", "Share of non-zero entries in a new W.", ge=0, le=1)
    radius: float = setting(1.0, "Spectral radius", "What W is scaled to.", ge=0.01, le=100)
    leak: float = setting(0.1, "Leak", "Share of the state replaced in a step.", "α", ge=0.001, le=1)
    input_gain: float = setting(1.0, "Input gain", "Strength of the input.", "β", ge=0, le=1000)
    noise: float = setting(0.01, "Noise", "Standard deviation of the noise in a step.", "σ", ge=0, le=1000)
    tuning_steps: int = setting(100, "Tuning steps", "Steps of spontaneous Hebbian tuning.", ge=0, le=10_000)
    tuning_rate: float = setting(0.01, "Tuning rate", "Hebbian rate in the reservoir.", "η", ge=0, le=10)
    readout_rate: float = setting(
        0.1, "Readout rate", "Amount of Hebbian training of the readouts.", ge=0, le=1000
    )
    bins: int = setting(8, "Bins", "Equal bins for the entropies.", ge=2, le=32)
    training_images: int = setting(5, "Training images", "Images that train the readouts.", ge=1, le=100)
    validation_images: int = setting(2, "Validation images", "Images that te is measured on.", ge=1, le=100)
    scenes: int = setting(100, "Scenes", "Scenes cut from each image.", ge=1, le=10_000)
    scene_size: int = setting(32, "Scene size", "Side of a scene in pixels.", ge=8, le=256)
    patches: int = setting(40, "Patches", "Steps of the walk through a scene.", ge=4, le=1000)
    stride: int = setting(2, "Stride", "Most pixels that the walk moves each way.", ge=0, le=64)
    block: int = setting(2, "Block", "Side of the blocks that cross over and mutate.", ge=1, le=12)
    mutation: float = setting(0.8, "Mutation chance", "Share of children that mutate.", ge=0, le=1)
    stimulus_steps: int = setting(
        50, "Stimulus duration", "Steps that a grating, and then a blank, is shown.", ge=2, le=500
    )
    stimulus_repeats: int = setting(5, "Stimulus repeats", "Times that each grating is shown.", ge=1, le=10)

    @field_validator("objectives", mode="before")
    @classmethod
    def _known_objectives(cls, given: Any) -> tuple[str, ...]:
        parts = given if isinstance(given, list | tuple) else str(given).replace("+", ",").split(",")
        names = {str(part).strip().lower() for part in parts} - {""}
        if not names or names - set(get_args(Objective)):
            raise ValueError(f"Objectives must be one or more of te, cost and density, not {given!r:.60}.")
        return tuple(name for name in get_args(Objective) if name in names)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        steps = (self.training_images + self.validation_images) * self.scenes * self.patches
        if self.units * steps > MOST_STATES:
            raise ValueError(f"Units × images × scenes × patches may be at most {MOST_STATES:,}.")
        if self.population * self.units**2 > MOST_WEIGHTS:
            raise ValueError(f"Population × units² may be at most {MOST_WEIGHTS:,}.")
        if self.population * self.generations > MOST_CIRCUITS:
            raise ValueError(f"Population × generations may be at most {MOST_CIRCUITS:,}.")
        return self

    @property
    def layer(self) -> int:
        """Units in a layer; also the pixels of a patch, and the readouts."""
        return self.side**2

    @property
    def units(self) -> int:
        return 3 * self.layer

    def caption(self) -> str:
        return f"reservoir, {' + '.join(self.objectives)}"
