"""An imported front in the workspace: the file as it came, and the choice of objectives."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.imports.sheet import Sheet, read_bytes
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs import files
from paretoscope.engine.runs.job import Job, JobManifest


class ImportManifest(JobManifest):
    name: str
    objectives: tuple[str, ...] = ()  # empty until the user has confirmed them
    maximize: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    decimal: Literal[".", ","] | None = None

    @property
    def choice(self) -> Choice:
        minimize = [name for name in self.objectives if name not in self.maximize]
        return Choice(self.objectives, self.maximize, minimize, self.ignore)


class Import(Job[ImportManifest]):
    manifest_file = "front.json"
    manifest_type = ImportManifest
    noun = "front"

    @classmethod
    def create(cls, path: Path, data: bytes, name: str, **choices: object) -> Self:
        values = {"model": "", "settings": {}, "state": "finished", "versions": {}, "name": name[:200]}
        with files.new_folder(path) as draft:
            (draft / "source").write_bytes(data)
            cls(draft).write_manifest(ImportManifest.parse(values | choices))
        return cls(path)

    def caption(self) -> str:
        return self.manifest().name

    def choose(self, front: Front, ignore: Sequence[str] = ()) -> None:
        """Record a front's objectives as this file's, and the columns that are not to rule rows out."""
        objectives = front.objectives
        self.update(
            objectives=tuple(measure.name for measure in objectives),
            maximize=tuple(measure.name for measure in objectives if measure.maximise),
            ignore=tuple(ignore),
        )

    def sheet(self) -> Sheet:
        manifest = self.manifest()
        with self.reading("source") as path:
            data = path.read_bytes()
        return read_bytes(data, manifest.name, manifest.decimal)
