"""The workspace: the folder of a user's runs, studies and imported fronts, beside the bundled gallery.

Each is known by a key, such as "ageing-3fa9c1", "gallery/exact/mux_0.04_300" or "opened". A key
can lead only into the workspace, the gallery, or what the user opened when starting the server.
"""

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_data_path

from paretoscope.engine.errors import UserError

if TYPE_CHECKING:
    from paretoscope.engine.pareto.front import Front

GALLERY = Path(__file__).parent / "gallery" / "runs"
TRASH_SECONDS = 24 * 3600  # how long what is deleted stays on disk
_TICKET = re.compile(r"[0-9a-f]{16}")
_KEY = re.compile(r"[\w+][\w .+-]{0,120}(/[\w+][\w .+-]{0,120}){0,2}")


def default_root() -> Path:
    return Path(os.environ.get("PARETOSCOPE_WORKSPACE") or user_data_path("paretoscope", appauthor=False))


@dataclass(frozen=True)
class HeldFront:
    """A front that a program shows from its memory."""

    front: "Front"

    def title(self) -> str:
        return "From Python"

    def version(self) -> int:
        return 0


class Workspace:
    def __init__(self, root: Path | None = None) -> None:
        self.root = (root or default_root()).expanduser().resolve()
        self.mounts = {"gallery": GALLERY}
        self.held: dict[str, HeldFront] = {}
        self.opened = ""  # the key of what the server was started with
        self.opening_view: dict[str, Any] = {}  # and how it is first shown
        if self.root.exists() and not self.root.is_dir():
            raise UserError(f"The workspace {self.root} is a file, not a folder.")

    @property
    def queue(self) -> Path:
        """The lock that this workspace's jobs take turns on."""
        return self.root / ".cores.lock"

    def queue_for(self, path: Path) -> Path | None:
        return self.queue if self.root in path.resolve().parents else None

    def path(self, key: str) -> Path:
        head, _, rest = key.partition("/")
        path = self.mounts[head] / rest if head in self.mounts else self.root / key
        if not _KEY.fullmatch(key) or not path.is_dir():
            raise UserError(
                f"There is nothing called {key!r:.80} here. "
                "It may have been deleted, or be on another computer."
            )
        return path

    def is_own(self, key: str) -> bool:
        """Whether it may be renamed and deleted: not bundled, and not part of a study."""
        return key not in self.mounts and key not in self.held and "/" not in key

    def keys(self, is_wanted: Callable[[Path], bool]) -> list[str]:
        """The user's own first, newest on top; then what was opened; then the gallery."""
        own = sorted(self.root.glob("[!.]*/"), key=_birth, reverse=True)
        found = {path.name: path for path in own if _KEY.fullmatch(path.name)}
        found |= {name: path for name, path in self.mounts.items() if name != "gallery"}
        found |= {f"gallery/{path.name}": path for path in sorted(self.mounts["gallery"].glob("[!.]*/"))}
        wanted = []
        for key, path in found.items():
            with suppress(OSError):  # a folder that may not be entered
                if is_wanted(path):
                    wanted.append(key)
        return wanted

    def input_folders(self, setting: str) -> dict[str, Path]:
        """The folders that the page may offer for a setting: those in the workspace's folder of that name."""
        return {path.name: path for path in sorted((self.root / setting).glob("[!.]*/"))}

    def new_path(self, stem: str) -> Path:
        """For a new folder. The name is random, so a link to a deleted run never leads to a later one."""
        return self.root / f"{stem}-{secrets.token_hex(4)}"

    @property
    def trash(self) -> Path:
        return self.root / ".trash"

    def discard(self, key: str) -> str | None:
        """Move a folder to the trash, and return the ticket that restores it. On a full disk, delete it."""
        path = self.path(key)
        self.empty_old_trash()
        ticket = secrets.token_hex(8)
        try:
            (self.trash / ticket).mkdir(parents=True)
            path.rename(self.trash / ticket / key)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            shutil.rmtree(path)
            return None
        return ticket

    def restore(self, ticket: str) -> str:
        """Bring a discarded folder back, and return its key."""
        kept = next((self.trash / ticket).glob("*"), None) if _TICKET.fullmatch(ticket) else None
        if kept is None:
            raise UserError("It is no longer in the trash.")
        if (self.root / kept.name).exists():
            raise UserError(f"Something else is called {kept.name} now. The deleted one is in {kept.parent}.")
        kept.rename(self.root / kept.name)
        kept.parent.rmdir()
        return kept.name

    def empty_old_trash(self) -> None:
        for folder in self.trash.glob("*/"):
            if time.time() - _birth(folder) > TRASH_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _birth(folder: Path) -> float:
    return folder.stat().st_mtime if folder.exists() else 0.0
