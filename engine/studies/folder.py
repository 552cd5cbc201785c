"""A study folder: its plan, and a run folder for each condition and seed."""

import itertools
import math
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE, Job, JobManifest
from paretoscope.engine.search.stopping import raise_if_stopped
from paretoscope.engine.settings import Settings
from paretoscope.engine.studies.damage import damage_of, reads_through
from paretoscope.engine.studies.outcome import Outcome
from paretoscope.engine.words import counted

MOST_RUNS = 10_000


class StudyManifest(JobManifest):
    """`settings` is what all conditions share, and `axes` what differs between them."""

    axes: dict[str, list[Any]]
    seeds: int = Field(1, ge=1, le=1000)
    seconds_each: float | None = Field(None, gt=0)
    done: int = 0  # tasks
    total: int = 0
    failures: dict[str, str] = Field(default_factory=dict)  # by member

    def shared_settings(self) -> Settings:
        return catalogue.model_class(self.model).settings_class.parse(self.settings)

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


def plan(
    model: str,
    settings: dict[str, Any],
    axes: dict[str, list[Any]],
    seeds: int = 1,
    seconds_each: float | None = None,
) -> StudyManifest:
    """Check a study before anything is written. With no axis given, it takes the model's own grid."""
    model_class = catalogue.model_class(model)
    settings_class = model_class.settings_class
    if axes:
        axes = {name: [settings_class.model_fields[name].default] for name in model_class.study_axes} | axes
    else:
        axes = dict(model_class.study_axes)
    if not all(axes.values()):
        raise UserError("Every list of a study needs at least one value.")
    settings = settings_class.study_defaults(settings) | settings
    base = settings_class.parse(settings | {name: values[0] for name, values in axes.items()})
    if math.prod(map(len, axes.values())) * seeds * len(base.replicate_numbers()) > MOST_RUNS:
        raise UserError(f"A study may have at most {MOST_RUNS:,} runs.")
    return StudyManifest.parse(
        {
            "model": model,
            "settings": base.model_dump(mode="json"),
            "axes": {name: _distinct_values(base, name, values) for name, values in axes.items()},
            "seeds": seeds,
            "seconds_each": seconds_each,
        }
    )


def _distinct_values(base: Settings, name: str, typed: list[Any]) -> list[Any]:
    values = (getattr(base.replace(**{name: value}), name) for value in typed)
    return list(dict.fromkeys(map(_plain, values)))


def members_of(manifest: StudyManifest) -> list[Member]:
    settings_class = catalogue.model_class(manifest.model).settings_class
    first_seed = manifest.settings["seed"]
    members = []
    for values in itertools.product(*manifest.axes.values()):
        condition = dict(zip(manifest.axes, values, strict=True))
        name = _folder_name(values)
        for seed in range(first_seed, first_seed + manifest.seeds):
            settings = settings_class.parse(manifest.settings | condition | {"seed": seed})
            members.append(Member(f"{name}_seed{seed}" if manifest.seeds > 1 else name, condition, settings))
    return members


def _folder_name(values: tuple[Any, ...]) -> str:
    """It starts as a workspace's key must, also for a negative value."""
    name = re.sub(r"[^\w.-]", "+", "_".join(map(str, values))) or "run"
    return f"_{name}" if name.startswith(("-", ".")) else name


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

    @property
    def parts(self) -> Path:
        """Where single replicates wait to be merged."""
        return self.path / "parts"

    def manifest(self) -> StudyManifest:
        manifest = super().manifest()
        with self._reading_plan():
            if "seed" not in manifest.settings or not all(manifest.axes.values()):
                raise ValueError("its plan is not whole")
        model = catalogue.model_class(manifest.model)
        with self._reading_plan():
            if model.study_axes and not manifest.axes:
                raise ValueError("its plan is not whole")
        return manifest

    def members(self) -> list[Member]:
        manifest = self.manifest()
        with self._reading_plan():
            return members_of(manifest)

    @contextmanager
    def _reading_plan(self) -> Iterator[None]:
        """A value that would be a mistake in a new plan is damage in a stored one."""
        with self.reading(self.manifest_file):
            try:
                yield
            except UserError as error:
                raise ValueError(error) from None

    def status(self) -> StudyManifest:
        """Damaged members count as failures, so a finished study that has any can be resumed."""
        manifest = super().status()
        if manifest.state in ACTIVE or not (damaged := self.damaged()):
            return manifest
        changes: dict[str, Any] = {"failures": manifest.failures | damaged}
        if manifest.state == "finished":
            changes["state"] = "failed"
            changes["error"] = f"{counted(len(damaged), 'run')} cannot be read. Resume to repair the study."
        return manifest.model_copy(update=changes)

    def caption(self) -> str:
        manifest = self.manifest()
        count = math.prod(map(len, manifest.axes.values()))
        return f"{catalogue.model_class(manifest.model).label}, {counted(count, 'condition')}"

    def run(self, member: str) -> Run:
        return Run(self.path / member)

    def outcomes(self) -> list[Outcome]:
        """The conditions that have a finished member, in the grid's order. `damaged` names those left out."""
        outcomes = []
        for condition, group in itertools.groupby(self.members(), lambda member: member.condition):
            runs = [self.run(member.name) for member in group]
            if sound := [run for run in runs if run.path.exists() and not damage_of(run)]:
                outcomes.append(Outcome.of(condition, sound))
        return outcomes

    def damaged(self) -> dict[str, str]:
        """What is wrong with each member that cannot be read."""
        runs = {member.name: self.run(member.name) for member in self.members()}
        return {name: reason for name, run in runs.items() if (reason := damage_of(run))}

    def set_damaged_aside(self) -> None:
        """For the writer: move damaged members and parts to "damaged", so that they are made again."""
        paths = [self.path / member.name for member in self.members()]
        for path in [*paths, *self.parts.glob("[!.]*")]:
            raise_if_stopped()
            if path.exists() and not reads_through(Run(path)):
                (self.path / "damaged").mkdir(exist_ok=True)
                files.move(path, self.path / "damaged" / f"{path.name}-{secrets.token_hex(2)}")
