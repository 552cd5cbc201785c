"""The keys of the view that several features share. A feature declares its own beside its panels."""

from typing import Annotated, Any, Literal

from pydantic import Field

from paretoscope.components.core.view import Key, KeyFamily
from paretoscope.engine.pareto.choice import Rule
from paretoscope.engine.settings import Strict

MOST_PINS = 6
MOST_OVERLAYS = 3
Index = Annotated[int, Field(ge=0, strict=True)]
Number = Annotated[float, Field(strict=True)]
Ref = Index | Annotated[str, Field(max_length=100)]  # names a design; see `designs.py`
Ranges = dict[str, tuple[float | None, float | None]]


class Lasso(Strict):
    columns: tuple[str, str]
    logs: tuple[bool, bool] = (False, False)
    corners: tuple[tuple[float, float], ...] = Field(min_length=1, max_length=200)


# Where the user is.
PAGE = Key[Literal["explore", "studies", "papers"]]("page", "explore")
RUN = Key[str]("run", "")
STUDY = Key[str]("study", "")
TAB = Key[str | None]("tab", None)
FOCUS = Key[str | None]("focus", None)  # the panel that is enlarged
MODEL = Key[str | None]("model", None)  # of the form for a new run or study

# Which designs there are, and how they are scored.
FRAME = Key[Index | None]("frame", None)  # a generation being replayed
SAMPLED = Key[bool]("sampled", False)  # the scores that the search ranked on, in place of exact ones
BEST_KNOWN = Key[bool]("best_known", False)  # a library's designs in place of the run's
WHAT_IF = KeyFamily[Annotated[int, Field(strict=True)] | Number | None]("if_*", None)

# Which of them may win.
WHERE = Key[Annotated[list[str], Field(max_length=50)]]("where", [])  # conditions, such as "stress<=100"
RANGES = Key[Annotated[Ranges, Field(max_length=50)]]("ranges", {})
LASSO = Key[Lasso | None]("lasso", None)

# Which one is chosen.
WEIGHTS = Key[Annotated[list[Annotated[Number, Field(ge=0)]], Field(max_length=10)]]("weights", [])
NORMALIZE = Key[bool | None]("normalize", None)
RULE = Key[Rule]("rule", "sum")
SELECTED = Key[Ref | None]("selected", None)  # a clicked design; else the weights choose
PINS = Key[Annotated[list[Ref], Field(max_length=MOST_PINS)]]("pins", [])
ROW = Key[Index | None]("row", None, "run")  # the chosen design, as the browser has worked it out

# How it is shown.
OVERLAY = Key[Annotated[list[str], Field(max_length=MOST_OVERLAYS)]]("overlay", [])
CAMERA = Key[Annotated[list[Number], Field(min_length=6, max_length=6)] | None]("camera", None)
ZOOM = Key[dict[str, tuple[float, float]]]("zoom", {})  # of flat plots' axes, as `assets/zoom.js` names them
THEME = Key[Literal["light", "dark"]]("theme", "light", "viewer")
STEP = Key[Index]("step", 0, "visit")  # of a player
PRESENT = Key[bool]("present", False)
COMPACT = Key[bool](
    "compact", False, "visit"
)  # whether a panel's own place is less than twice as wide as high
TYPED = Key[dict[str, dict[str, str]]]("typed", {}, "visit")  # by form and field, what has not been sent yet

# Signals: they change when something on disk has, so that the panels that read it are drawn again.
VERSION = Key[int | None]("version", None, "run")  # the run's checkpoint, or the study's manifest
STATE = Key[str]("state", "", "run")
IN_FORCE = Key[dict[str, Any]]("in_force", {}, "run")  # the steerable settings
LIBRARY = Key[str]("library", "", "run")  # the state of the study that builds its library
CHANGES = Key[int]("changes", 0, "viewer")  # counts actions, any of which may change the workspace
VISIT = Key[int]("visit", 0, "visit")  # counts the times that the user went elsewhere

PARTS: tuple[Key[Any], ...] = (
    *(PAGE, RUN, STUDY, TAB, FOCUS, MODEL),
    *(FRAME, SAMPLED, BEST_KNOWN, WHAT_IF),
    *(WHERE, RANGES, LASSO),
    *(WEIGHTS, NORMALIZE, RULE, SELECTED, PINS, ROW),
    *(OVERLAY, CAMERA, ZOOM, THEME, STEP, PRESENT, COMPACT, TYPED),
    *(VERSION, STATE, IN_FORCE, LIBRARY, CHANGES, VISIT),
)
