"""A study folder: its plan, and a run folder for each condition and seed."""

import itertools
import math
import re
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from engine import catalogue
from engine.errors import UserError
from engine.runs import files
from engine.runs.folder import Run, Summary
from engine.runs.job import Job, JobManifest
from engine.settings import Settings
from engine.words import counted

MOST_RUNS = 10_000


class StudyManifest(JobManifest):
    """`settings` is what all conditions share, and `axes` what differs between them."""

    axes: dict[str, list[Any]]
    seeds: int = Field(1, ge=1, le=1000)
    seconds_each: float | None = Field(None, gt=0)
    done: int = 0  # tasks
    total: int = 0
    failures: dict[str, str] = Field(default_factory=dict)  # by member

    def has_plan_of(self, other: "StudyManifest") -> bool:
        return all(
            getattr(self, name) == getattr(other, name)
            for name in ("model", "settings", "axes", "seeds", "seconds_each")
        )


@dataclass(frozen=True)
class Member:
    """One run of a study. Members that differ only in their seed share a `condition`."""

    name: str
    condition: dict[str, Any]
    settings: Settings


@dataclass(frozen=True)
class Outcome:
    """What the finished members of a condition found."""

    condition: dict[str, Any]
    members: list[str]
    summary: Summary  # the mean over the seeds, each with its replicates merged
    singles: list[Summary]  # one for each replicate and seed

    def spread(self, name: str) -> list[float]:
        return [value for single in self.singles if (value := single.get(name)) is not None]

    def row(self) -> dict[str, Any]:
        deviations = {
            f"{name}_sd": statistics.stdev(values) if len(values := self.spread(name)) > 1 else None
            for name in self.summary
        }
        return self.condition | self.summary | deviations | {"runs": len(self.singles)}


def plan(
    model: str,
    settings: dict[str, Any],
    axes: dict[str, list[Any]],
    seeds: int = 1,
    seconds_each: float | None = None,
) -> StudyManifest:
    """Check a study before anything is written. With no axis given, it takes the paper's grid."""
    settings_class = catalogue.settings_class(model)
    defaults = {name: [settings_class.model_fields[name].default] for name in settings_class.study_axes}
    axes = defaults | axes if axes else settings_class.study_axes
    if not all(axes.values()):
        raise UserError("Every list of a study needs at least one value.")
    settings = settings_class.study_defaults(settings) | settings
    base = settings_class.parse(settings | {name: values[0] for name, values in axes.items()})
    if math.prod(map(len, axes.values())) * seeds * len(base.replicate_numbers()) > MOST_RUNS:
        raise UserError(f"A study may have at most {MOST_RUNS:,} runs.")
    axes = {
        name: list(dict.fromkeys(_plain(getattr(base.replace(**{name: value}), name)) for value in values))
        for name, values in axes.items()
    }
    return StudyManifest.parse(
        {
            "model": model,
            "settings": base.model_dump(mode="json"),
            "axes": axes,
            "seeds": seeds,
            "seconds_each": seconds_each,
        }
    )


def members_of(manifest: StudyManifest) -> list[Member]:
    settings_class, members = catalogue.settings_class(manifest.model), []
    for values in itertools.product(*manifest.axes.values()):
        condition = dict(zip(manifest.axes, values, strict=True))
        name = re.sub(r"[^\w.-]", "+", "_".join(map(str, values)))
        for seed in range(manifest.settings["seed"], manifest.settings["seed"] + manifest.seeds):
            settings = settings_class.parse(manifest.settings | condition | {"seed": seed})
            members.append(Member(f"{name}_seed{seed}" if manifest.seeds > 1 else name, condition, settings))
    return members


def _plain(value: Any) -> Any:
    return ",".join(value) if isinstance(value, tuple) else value


class Study(Job[StudyManifest]):
    manifest_file = "study.json"
    manifest_type = StudyManifest
    noun = "study"

    @classmethod
    def create(cls, path: Path | str, manifest: StudyManifest) -> Self:
        """A new study; or the one already there, if it has the same plan."""
        if cls.is_at(Path(path)) and cls(path).manifest().has_plan_of(manifest):
            return cls(path)
        catalogue.model_class(manifest.model).read_inputs(members_of(manifest)[0].settings)  # fail early
        with files.new_folder(Path(path)) as draft:
            cls(draft).write_manifest(manifest)
        return cls(path)

    def caption(self) -> str:
        manifest = self.manifest()
        count = math.prod(map(len, manifest.axes.values()))
        return f"{catalogue.settings_class(manifest.model).label}, {counted(count, 'condition')}"

    def run(self, member: str) -> Run:
        return Run(self.path / member)

    def outcomes(self) -> list[Outcome]:
        """The conditions that have a finished member, in the grid's order."""
        outcomes = []
        for condition, group in itertools.groupby(
            members_of(self.manifest()), lambda member: member.condition
        ):
            names = [member.name for member in group if Run.is_at(self.path / member.name)]
            manifests = [self.run(name).manifest() for name in names]
            if manifests:
                singles = [
                    single for manifest in manifests for single in manifest.replicates or [manifest.summary]
                ]
                outcomes.append(
                    Outcome(condition, names, _mean([manifest.summary for manifest in manifests]), singles)
                )
        return outcomes


def _mean(summaries: list[Summary]) -> Summary:
    columns = {
        name: [value for summary in summaries if (value := summary.get(name)) is not None]
        for name in summaries[0]
    }
    return {name: statistics.fmean(values) if values else None for name, values in columns.items()}
