"""Tours of captioned scenes, and the file that holds the user's own. A scene is a saved view."""

import json
import secrets
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from paretoscope.engine.errors import UserError, explain
from paretoscope.engine.runs import files
from paretoscope.engine.settings import Strict
from paretoscope.engine.workspace import Workspace

MOST_SCENES = 200


class Scene(Strict):
    caption: str
    view: dict[str, Any]
    id: str = ""  # what buttons name it by, since another tab may change its place


class Tour(Strict):
    title: str
    scenes: list[Scene]


def own_file(workspace: Workspace) -> Path:
    return workspace.root / "scenes.json"


def read(file: Path) -> Tour:
    try:
        tour = Tour.parse(json.loads(file.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return Tour(title="My scenes", scenes=[])
    except (ValueError, RecursionError):
        raise UserError(f"{file} cannot be read: it is not valid JSON.") from None
    except (UserError, OSError) as error:
        raise UserError(f"{file} cannot be read: {explain(error)}") from None
    return Tour(title=tour.title, scenes=list(_identified(tour.scenes)))


def _identified(scenes: list[Scene]) -> Iterator[Scene]:
    """A scene without an id gets one from its content, the same at every reading."""
    taken = set()
    for scene in scenes:
        identity = scene.id or f"{zlib.crc32(json.dumps([scene.caption, scene.view]).encode()):08x}"
        while identity in taken:
            identity += "+"
        taken.add(identity)
        view = scene.view if scene.id else _with_the_front_in_sight(_without_exact_error(scene.view))
        yield scene.model_copy(update={"id": identity, "view": view})


def _with_the_front_in_sight(view: dict[str, Any]) -> dict[str, Any]:
    """In scenes without an id, the tab lay out of sight below the front."""
    return {"focus": "surface"} | view if "tab" in view else view


def _without_exact_error(view: dict[str, Any]) -> dict[str, Any]:
    """Scenes without an id may name a run's column `exact_error`, which is now its `error`."""
    text = json.dumps(view)
    is_import = str(view.get("run")).startswith("front-")
    if is_import or '"exact_error"' not in text:
        return view
    return json.loads(text.replace('"error"', '"sampled_error"').replace('"exact_error"', '"error"'))


@contextmanager
def editing(file: Path) -> Iterator[list[Scene]]:
    """The file's scenes, to be changed in place. A file that cannot be read is refused."""
    with _lock_of(file):
        tour = read(file)
        scenes = list(tour.scenes)
        yield scenes
        if len(scenes) > max(MOST_SCENES, len(tour.scenes)):
            raise UserError(f"A tour can have at most {MOST_SCENES} scenes.")
        files.write_text(file, Tour(title=tour.title, scenes=scenes).model_dump_json(indent=1))


def set_aside_if_damaged(file: Path) -> Path | None:
    """Make way for a new file, and return where the damaged one is now."""
    with _lock_of(file):
        try:
            read(file)
        except UserError:
            stamp = f"{time.strftime('%Y%m%d')}-{secrets.token_hex(4)}"
            return file.rename(file.with_stem(f"{file.stem}-damaged-{stamp}"))
    return None


def _lock_of(file: Path) -> FileLock:
    return FileLock(file.with_name(f".{file.stem}.lock"))
