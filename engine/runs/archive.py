"""A run as one zip file, to send to another copy of Paretoscope or back from a cluster."""

import io
import re
import zipfile
from pathlib import Path

from paretoscope.engine.errors import UserError
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import ACTIVE

MEMBER = re.compile(r"manifest\.json|title\.txt|state\.npz|inputs\.npz|replay/\d{6}\.npz")
MOST_BYTES = 500 * 2**20
MOST_MEMBERS = 200


def pack(run: Run) -> bytes:
    """A run that is still going is packed as stopped at its checkpoint. Its image folder's path stays out."""
    manifest = run.manifest()
    buffer = io.BytesIO()
    folders = {
        name: Path(manifest.settings[name]).name
        for name in run.settings().folder_settings()
        if name in manifest.settings
    }
    state = "stopped" if manifest.state in ACTIVE else manifest.state
    manifest = manifest.model_copy(update={"state": state, "settings": manifest.settings | folders})
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(Run.manifest_file, manifest.model_dump_json(indent=1))
        for file in sorted(run.path.rglob("*")):
            name = file.relative_to(run.path).as_posix()
            if MEMBER.fullmatch(name) and name != Run.manifest_file:
                archive.writestr(name, files.read_bytes(file))
    return buffer.getvalue()


def unpack(data: bytes, path: Path, trusted: bool = False) -> Run:
    """Make a new run folder from an archive, or refuse it whole. A `trusted` one is not read through."""
    with files.new_folder(path) as draft:
        try:
            _extract(data, draft)
            run = Run(draft)
            if not trusted:
                _read_through(run)
            if run.manifest().state in ACTIVE:
                run.update(state="stopped")
        except (UserError, *files.DAMAGE) as error:
            reason = str(error).replace(str(draft), "it").replace(f" {draft.name}", "")
            raise UserError(
                f"This is not a whole Paretoscope run archive, so nothing was opened. ({reason})"
            ) from None
    return Run(path)


def _read_through(run: Run) -> None:
    """Raises if the final front, or one of the replay, is damaged."""
    for generation in (None, *run.snapshots()):
        _ = run.front(generation).optimal


def _extract(data: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > MOST_BYTES:
            raise ValueError(f"It has more than {MOST_MEMBERS} files or {MOST_BYTES >> 20} MB.")
        for member in members:
            if not MEMBER.fullmatch(member.filename):
                raise ValueError(f"{member.filename!r:.80} does not belong in one.")
            archive.extract(member, folder)
