"""What runs and studies share: a folder with a manifest, one writer, and a box for requests.

While a writer works, readers may rely on this: every file is whole, the data are written before the
manifest that tells of them, and only the writer changes either. Others leave requests.
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from threading import Event
from typing import Any, ClassVar, Generic, Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import Field

import paretoscope
from paretoscope.engine.errors import UserError, explain
from paretoscope.engine.runs import files
from paretoscope.engine.settings import Strict

FORMAT = 1
Stage = Literal[
    "new", "queued", "compiling", "running", "paused", "stopped", "finished", "failed", "interrupted"
]
ACTIVE = ("new", "queued", "compiling", "running", "paused")
START_GRACE = 60  # seconds for a new job's process to appear, first-ever compiling included
POLL = 0.05
MOST_TITLE = 120


@cache
def library_versions() -> dict[str, str]:
    return {"paretoscope": paretoscope.__version__} | {
        name: version(name) for name in ("numpy", "numba", "scipy", "pymoo")
    }


class JobManifest(Strict):
    format: int = FORMAT
    model: str
    settings: dict[str, Any]
    state: Stage = "new"
    error: str = ""
    seconds: float = 0.0  # spent searching so far
    seconds_left: float | None = None
    created: float = Field(default_factory=time.time, ge=0, le=2**34)
    versions: dict[str, str] = Field(default_factory=library_versions)
    # The tables of inputs.npz, so that its loss can be noticed.
    inputs: list[str] = Field(default_factory=list, exclude_if=lambda names: not names)


class Request(Strict):
    action: Literal["stop", "pause", "continue", "step", "steer"]
    values: dict[str, Any] = Field(default_factory=dict)


def _read_request(file: Path) -> Request | None:
    try:
        return Request.model_validate_json(files.read_bytes(file))
    except (OSError, ValueError):
        return None


ManifestType = TypeVar("ManifestType", bound=JobManifest)


class Job(Generic[ManifestType]):
    manifest_file: ClassVar[str]
    noun: ClassVar[str]
    manifest_type: type[ManifestType]

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    @classmethod
    def is_at(cls, path: Path) -> bool:
        return (path / cls.manifest_file).is_file()

    @contextmanager
    def reading(self, name: str) -> Iterator[Path]:
        """A file of the folder. What goes wrong in reading it becomes a message that names it."""
        try:
            yield self.path / name
        except FileNotFoundError:
            raise UserError(f"There is no {self.noun} at {self.path}: {name} is missing.") from None
        except files.DAMAGE as error:
            raise UserError(
                f"The {self.noun} {self.path.name} is damaged: {name} cannot be read ({error})."
            ) from None
        except OSError as error:
            raise UserError(
                f"The {self.noun} {self.path.name} cannot be opened: {name} cannot be read "
                f"({error.strerror or error})."
            ) from None

    def manifest(self) -> ManifestType:
        with self.reading(self.manifest_file) as path:
            values = json.loads(files.read_bytes(path))
            if not isinstance(values, dict) or not isinstance(values.get("format"), int):
                raise ValueError("it states no format")
            if values["format"] > FORMAT:
                raise UserError(
                    f"The {self.noun} {self.path.name} has format {values['format']}, from a newer "
                    "Paretoscope; "
                    f"this one reads format {FORMAT}. Upgrade to open it."
                )
            try:
                return self.manifest_type.parse(values)
            except UserError as error:
                raise ValueError(error) from None

    def update(self, **changes: Any) -> ManifestType:
        """For the writer: change fields of the manifest."""
        return self.write_manifest(self.manifest().model_copy(update=changes))

    def write_manifest(self, manifest: ManifestType) -> ManifestType:
        files.write_text(self.path / self.manifest_file, manifest.model_dump_json(indent=1))
        return manifest

    def status(self) -> ManifestType:
        """The manifest, with the state "interrupted" if its writer died.

        A job that was asked to stop before its process appeared is "stopped": it will do no work.
        """
        manifest = self.manifest()
        if manifest.state not in ACTIVE or files.has_writer(self.path):
            return manifest
        manifest = self.manifest()  # the writer may have ended well a moment ago
        if manifest.state == "new" and self.stop_requested():
            return manifest.model_copy(update={"state": "stopped"})
        age = time.time() - (self.path / self.manifest_file).stat().st_mtime
        if manifest.state not in ACTIVE or (manifest.state == "new" and age < START_GRACE):
            return manifest
        return manifest.model_copy(update={"state": "interrupted"})

    def version(self) -> int:
        """Changes whenever what there is to show does."""
        return (self.path / self.manifest_file).stat().st_mtime_ns // 1000

    def caption(self) -> str:
        return self.path.name

    def title(self) -> str:
        file = self.path / "title.txt"
        if not file.exists():
            return self.caption()
        return files.read_bytes(file).decode(errors="replace")[:MOST_TITLE]

    def rename(self, title: str) -> None:
        if not 0 < len(title.strip()) <= MOST_TITLE:
            raise UserError(f"A name needs 1 to {MOST_TITLE} characters.")
        files.write_text(self.path / "title.txt", title.strip())

    def delete(self) -> None:
        if files.has_writer(self.path):
            raise UserError(f"This {self.noun} is still going. Stop it first.")
        files.remove(self.path)

    def announce(self) -> None:
        """Mark a stopped job as about to go on, so that readers keep watching it."""
        with files.sole_writer(self.path):
            self.take_requests()
            self.update(state="new", error="")

    def request(self, action: str, **values: Any) -> None:
        box = self.path / "requests"
        box.mkdir(exist_ok=True)
        request = Request.parse({"action": action, "values": values})
        files.write_text(box / f"{time.time_ns():020}.json", request.model_dump_json())

    def take_requests(self) -> list[Request]:
        """For the writer: the waiting requests, oldest first. Damaged ones are dropped."""
        waiting = self._waiting_requests()
        for file in waiting:
            files.remove(file)
        return [request for request in waiting.values() if request]

    def stop_requested(self) -> bool:
        """Whether a stop request is waiting. It stays where it is."""
        return any(request and request.action == "stop" for request in self._waiting_requests().values())

    def _waiting_requests(self) -> dict[Path, Request | None]:
        return {file: _read_request(file) for file in sorted((self.path / "requests").glob("*.json"))}

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the one writer. A failure is recorded in the manifest, and raised."""
        self.manifest()
        with files.sole_writer(self.path):
            if self.manifest().state != "new":
                self.take_requests()  # they were meant for an earlier writer
            try:
                yield
            except Exception as error:
                with suppress(OSError, UserError):  # a full disk may not take the news
                    self.update(state="failed", error=explain(error), seconds_left=None)
                raise


class QueueLock:
    """Jobs that name the same lock file go one at a time."""

    def __init__(self, queue: Path | None) -> None:
        self._lock = FileLock(queue) if queue else None

    def acquire(self) -> bool:
        """Whether it is this job's turn; if not, after a short wait."""
        try:
            if self._lock and not self._lock.is_locked:
                self._lock.acquire(timeout=POLL)
        except Timeout:
            return False
        return True

    def release(self) -> None:
        if self._lock:
            self._lock.release(force=True)


NEVER = Event()  # the default for `stop`: nothing sets it
