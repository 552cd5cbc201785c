"""Files that are whole or absent, and the lock that gives a folder one writer."""

import io
import os
import secrets
import shutil
import time
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from paretoscope.engine.errors import UserError
from paretoscope.engine.table import State

MOST_BYTES = 2**30  # of one file, also when unpacked
PATIENCE = 3.0  # seconds to wait for a file that another process has open
READ_PATIENCE = 0.2  # and for one that is being replaced; longer would stall a page on a forbidden file
DAMAGE = (
    ValueError,
    KeyError,
    IndexError,
    TypeError,
    EOFError,
    MemoryError,
    RuntimeError,  # also JSON that is nested too deep, and unknown kinds of zip
    tokenize.TokenError,  # from an array's header
    zipfile.BadZipFile,
    zlib.error,
)
Result = TypeVar("Result")


def _patiently(action: Callable[[], Result], seconds: float) -> Result:
    """Windows refuses to replace, move or delete what is open, and to open what is being replaced."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            return action()
        except PermissionError:
            time.sleep(0.01)
    return action()


def read_bytes(path: Path) -> bytes:
    """All at once, so that the file is soon free to be replaced."""
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"it is larger than {MOST_BYTES >> 20:,} MB")
    return _patiently(path.read_bytes, READ_PATIENCE)


def move(source: Path, target: Path) -> None:
    """In one step. A file takes the place of one that is there."""
    _patiently(lambda: source.replace(target), PATIENCE)


def remove(path: Path) -> None:
    """Delete a file, or a folder. A folder first leaves its place, so that nobody meets half of it."""
    if path.is_dir() and not path.is_symlink():
        draft = _draft_of(path.resolve())
        move(path.resolve(), draft)
        _patiently(lambda: shutil.rmtree(draft), PATIENCE)
    else:
        _patiently(lambda: path.unlink(missing_ok=True), PATIENCE)


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a draft, and put it in the file's place only once it is all on disk."""
    draft = _draft_of(path)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        move(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        remove(draft)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Fill a draft folder, which then takes the place of an absent or empty one."""
    require_vacant(path)
    draft = _draft_of(path.resolve())
    try:
        draft.mkdir(parents=True)
    except OSError as error:
        raise UserError(f"Cannot write to {path.parent}: {error.strerror}.") from None
    try:
        yield draft
        if path.exists():  # the folder itself stays: it may be a mount, or someone's working folder
            require_vacant(path)
            manifest_last = sorted(draft.iterdir(), key=lambda entry: entry.suffix == ".json")
            for entry in manifest_last:
                shutil.move(entry, path / entry.name)
        else:
            move(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def require_vacant(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UserError(
            f"{path} already holds something, which stays as it is. Choose a new or empty folder."
        )


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def write_tables(path: Path, state: State, level: int = 6) -> None:
    """An .npz with a member "table/column" for each column. Level 1 is quicker and a little larger."""
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive,
    ):
        for table_name, table in state.items():
            for name, column in table.items():
                with archive.open(f"{table_name}/{name}.npy", "w") as member:
                    np.save(member, column, allow_pickle=False)


def read_tables(path: Path, only: str = "") -> State:
    """All tables of a file, or the one named. Raises one of `DAMAGE` if the file is not whole."""
    state: State = {}
    with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise ValueError(f"it unpacks to more than {MOST_BYTES >> 20:,} MB")
        for member in archive.namelist():
            table, name = member.removesuffix(".npy").split("/")
            if only in ("", table):
                with archive.open(member) as file:
                    state.setdefault(table, {})[name] = np.lib.format.read_array(file, allow_pickle=False)
    for columns in state.values():
        lengths = {len(column) for column in columns.values()}
        if len(lengths) != 1:
            raise ValueError("its columns differ in length")
    return state


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. The system frees it if the process dies."""
    lock = FileLock(folder / "writer.lock")
    try:
        lock.acquire(timeout=1)  # `has_writer` holds it for an instant
    except Timeout:
        raise UserError(f"{folder.name} is being written by another job. Stop that one first.") from None
    try:
        for draft in folder.glob(".*.draft"):  # left by a writer that was killed
            remove(draft)
        yield
    finally:
        lock.release()


def has_writer(folder: Path) -> bool:
    try:
        with FileLock(folder / "writer.lock", timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # nobody writes to a read-only folder
        return False
