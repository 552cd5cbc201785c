"""The ageing model's settings."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from paretoscope.engine.settings import Settings, setting

TASKS = {"mux": "00011011", "maj": "00010111"}
ACCEPTABLE_ERROR = 0.2  # the paper's ε_c
EXACT_GENERATIONS = 360
EXACT_STUDY_GENERATIONS = 120  # conditions that share their wirings need fewer
MOST_NETWORKS = 100_000
FIGURE_5_WEIGHTS = {"error": 4.0, "connections": 0.009, "regeneration": 2.0}  # the paper varies the first


class AgeingSettings(Settings):
    task: str = setting("mux", "Task", "mux, maj, or the 8 outputs for inputs 000 to 111.")
    damage: float = setting(0.04, "Damage rate", "Chance that a link is lost in a step.", "δ", ge=0, le=1)
    lifespan: int = setting(300, "Lifespan", "Steps in a lifetime.", "τ", ge=1, le=100_000)
    method: Literal["paper", "exact", "nsga2"] = setting(
        "paper", "Method", "The paper's search, a noise-free search over wirings, or NSGA-II."
    )
    population: int = setting(
        480,
        "Population",
        "Networks in a replicate; for exact, an eighth of the trials in a generation.",
        ge=4,
        le=20_000,
    )
    generations: int = setting(
        4000,
        "Generations",
        "The first is the random start. "
        f"For exact the default is {EXACT_GENERATIONS}, or {EXACT_STUDY_GENERATIONS} in a study.",
        ge=1,
        le=200_000,
    )
    replicates: int = setting(1, "Replicates", "Independent searches, merged into one front.", ge=1, le=200)
    lifetimes: int = setting(10, "Lifetimes", "Lifetimes averaged in a sampled error.", ge=1, le=100_000)
    first_replicate: int = Field(0, ge=0, le=200)

    @field_validator("task")
    @classmethod
    def _known_task(cls, task: str) -> str:
        task = task.strip().lower()
        if task not in TASKS and (len(task) != 8 or set(task) - {"0", "1"}):
            raise ValueError(
                f"Task must be mux, maj or a truth table of 8 digits, each 0 or 1; "
                f"{task!r:.40} has {len(task)} characters."
            )
        return task

    @model_validator(mode="before")
    @classmethod
    def _shorter_when_exact(cls, values: Any) -> Any:
        exact = isinstance(values, dict) and values.get("method") == "exact"
        return {"generations": EXACT_GENERATIONS} | values if exact else values

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.population * self.replicates > MOST_NETWORKS:
            raise ValueError(f"Population × replicates may be at most {MOST_NETWORKS:,}.")
        if self.lifetimes * self.lifespan > 10**8:
            raise ValueError("Lifetimes × lifespan may be at most 100,000,000 steps.")
        return self

    @classmethod
    def study_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"generations": EXACT_STUDY_GENERATIONS} if values.get("method") == "exact" else {}

    @property
    def truth_table(self) -> str:
        return TASKS.get(self.task, self.task)

    @property
    def truth_bits(self) -> int:
        """Bit p is the answer for input p."""
        return int(self.truth_table[::-1], 2)

    def replicate_numbers(self) -> range:
        return range(self.first_replicate, self.first_replicate + self.replicates)

    def parts(self) -> list[Self]:
        return [self.replace(replicates=1, first_replicate=number) for number in self.replicate_numbers()]

    def effort(self) -> float:
        return 1.0 if self.method == "exact" else 1000 + self.lifetimes * self.lifespan

    def caption(self) -> str:
        method = "" if self.method == "paper" else f", {self.method}"
        return f"{self.task}, δ {self.damage:g}, τ {self.lifespan}{method}"

    def remarks(self) -> list[str]:
        if self.truth_table.startswith("1"):
            return ["Input 000 always yields 0, so no network gets this task's error below 1/8."]
        return []
