"""The tasks that a study consists of, and what each starts from.

A task is one replicate. Conditions that are in one sharing group first search briefly on their own,
and their replicates then start from what the whole group found.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path

from paretoscope.engine import catalogue
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.settings import Settings
from paretoscope.engine.studies.folder import Member, Study
from paretoscope.engine.table import State, Table, stack

FIRST_PASS_DIVISOR = 3  # of the generations


@dataclass(frozen=True)
class Task:
    member: Member
    path: Path  # where its run is stored
    settings: Settings
    is_first_pass: bool = False

    @property
    def effort(self) -> float:
        return self.settings.generations * self.settings.effort()

    def is_stored(self) -> bool:
        return Run.is_at(self.path)


class Schedule:
    def __init__(self, study: Study) -> None:
        self.members = study.members()
        self._folder = study.parts
        self._model = catalogue.model_class(study.manifest().model)
        self._groups = self._sharing_groups()
        self._found: dict[tuple[Path, ...], Table] = {}

    def first_pass(self) -> list[Task]:
        return [self._first_pass_of(member) for group in self._groups.values() for member in group]

    def replicates_of(self, member: Member) -> list[Task]:
        return [
            Task(member, self._folder / f"{member.name}.{index}", settings)
            for index, settings in enumerate(member.settings.parts())
        ]

    def inputs_for(self, task: Task) -> State:
        """Its own inputs; after a first pass, also its pick of what its group found."""
        model = self._model(task.member.settings)
        inputs = self._model.read_inputs(model.settings)
        group = self._groups.get(model.sharing_group() or "", [])
        paths = tuple(other.path for other in map(self._first_pass_of, group) if other.is_stored())
        if task.is_first_pass or not paths:
            return inputs
        if paths not in self._found:
            self._found[paths] = stack(Run(path).state()["population"] for path in paths)
        return inputs | {"seeds": model.seeds_from(self._found[paths])}

    def _sharing_groups(self) -> dict[str, list[Member]]:
        groups: dict[str, list[Member]] = {}
        for member in self.members:
            if name := self._model(member.settings).sharing_group():
                groups.setdefault(name, []).append(member)
        return {name: group for name, group in groups.items() if len(group) > 1}

    def _first_pass_of(self, member: Member) -> Task:
        """With a seed of its own, so that each explores elsewhere."""
        settings = member.settings.parts()[0].replace(
            generations=max(1, member.settings.generations // FIRST_PASS_DIVISOR),
            seed=zlib.crc32(member.settings.model_dump_json().encode()),
        )
        return Task(member, self._folder / f"{member.name}.scout", settings, is_first_pass=True)
