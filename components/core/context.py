"""What a panel is drawn from: the view, and the run, front and design that it points at.

Each property reads the keys that it depends on, so a panel that uses it is drawn again when they change.
"""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from paretoscope.components.core import designs, filtering, keys, sources, weighting
from paretoscope.components.core.designs import Design
from paretoscope.components.core.sources import Origin, Source
from paretoscope.components.core.theme import PALETTES, Palette
from paretoscope.components.core.view import Patch, View, cleared
from paretoscope.engine.errors import UserError
from paretoscope.engine.model import Model
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.folder import Run, reached
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.studies.libraries import Library, library_of
from paretoscope.engine.workspace import Workspace

if TYPE_CHECKING:
    from paretoscope.components.core.model_views import ModelViews
    from paretoscope.components.core.registry import Registry

ModelType = TypeVar("ModelType", bound=Model[Any])


@dataclass(frozen=True)
class Context:
    _workspace: Workspace
    view: View
    registry: "Registry"
    may_change: bool = True  # guests may only look
    _versions: dict[str, int] = field(default_factory=dict)  # one answer sees one checkpoint of a live run
    drawn_from: set[str] = field(default_factory=set)  # the population of the `source`, once that is read

    def at(self, view: Patch) -> "Context":
        """Another view altogether, in the same theme."""
        return replace(self, view=View(view | keys.THEME.to(self.view[keys.THEME])), drawn_from=set())

    def unwatched(self, patch: Patch | None = None) -> "Context":
        """The same view, or nearly, for reading what the panel need not be drawn again for."""
        return replace(self, view=self.view.patched(patch or {}))

    @property
    def palette(self) -> Palette:
        return PALETTES[self.view[keys.THEME]]

    # What is on disk.

    @property
    def workspace(self) -> Workspace:
        self.view.watch(keys.CHANGES)
        return self._workspace

    @property
    def origin(self) -> Origin:
        """The run, import or front from Python that is on show."""
        self.view.watch(keys.VERSION, keys.STATE)
        return sources.origin_at(self._workspace, self.view[keys.RUN])

    @property
    def run(self) -> Run:
        if not isinstance(origin := self.origin, Run):
            raise UserError("This is an imported front, not a run.")
        return origin

    @property
    def study(self) -> Study:
        self.view.watch(keys.VERSION)
        return Study(self._workspace.path(self.view[keys.STUDY]))

    @property
    def model_class(self) -> type[Model[Any]] | None:
        """None for a front that is not a run's."""
        origin = sources.origin_at(self._workspace, self.view[keys.RUN])
        return origin.model_class() if isinstance(origin, Run) else None

    @property
    def model_views(self) -> "ModelViews":
        return self.registry.views_of(self.model_class)

    # The designs.

    def stored(self, frame: int | None = None) -> Source:
        """The designs of the checkpoint, or of an earlier generation, as they are stored."""
        origin = self.origin
        key = self.view[keys.RUN]
        if key not in self._versions:
            self._versions[key] = origin.version()
        return sources.load(origin, self._versions[key], frame, self.view[keys.SAMPLED])

    @property
    def frame(self) -> int | None:
        """The generation being replayed, if the run keeps it."""
        frame = self.view[keys.FRAME]
        if frame is None or not self.model_class:
            return None
        is_kept = frame in self.run.snapshots() or frame == reached(self.stored().state)
        return frame if is_kept else None

    @property
    def on_show(self) -> Source:
        """The designs of the generation on show, as they are stored."""
        return self.stored(self.frame)

    @property
    def what_if(self) -> dict[str, float]:
        return self.view.members(keys.WHAT_IF)

    @property
    def source(self) -> Source:
        """The designs on show, the run's or the best known ones, under any what-if values."""
        best_known = self.best_known if self.view[keys.BEST_KNOWN] else None
        source = best_known or sources.scored_under(self.on_show, tuple(self.what_if.items()))
        if source.population:
            self.drawn_from.add(str(source.population))
        return source

    @property
    def library(self) -> Library | None:
        """None if the model has none, or it is yet to be built."""
        self.view.watch(keys.LIBRARY)
        model = self.model_class
        return library_of(self.unwatched().model, self._workspace) if model and model.has_library else None

    @property
    def checkpoint(self) -> Source:
        """The latest designs under their truest scores, whatever is on show."""
        self.view.watch(keys.RUN, keys.VERSION, keys.STATE)
        return self.unwatched(cleared(keys.SAMPLED)).stored()

    @property
    def best_known(self) -> Source | None:
        library = self.library
        return sources.best_known(library, self.checkpoint, self.model) if library else None

    @property
    def model(self) -> Model[Any]:
        """Under any what-if values. It does not wait for the designs to be scored again."""
        return sources.model_under(self.on_show, tuple(self.what_if.items()))

    def model_as(self, model_class: type[ModelType]) -> ModelType:
        """For a model's own views."""
        model = self.model
        if not isinstance(model, model_class):
            raise UserError(f"This view is for runs of the model {model_class.name!r}.")
        return model

    @property
    def filtered(self) -> filtering.Filtered:
        return filtering.filtered(filtering.filters_in(self.view), self.source.front)

    @property
    def is_filtered(self) -> bool:
        return bool(set(filtering.filters_in(self.view)) - self.filtered.set_aside.keys())

    @property
    def front(self) -> Front:
        """The source within the filters."""
        return self.filtered.front

    # The choice.

    @property
    def normalizes_by_default(self) -> bool:
        model = self.model_class
        return not (model and model.weights)

    @property
    def normalize(self) -> bool:
        chosen = self.view[keys.NORMALIZE]
        return self.normalizes_by_default if chosen is None else chosen

    @property
    def opening_weights(self) -> list[float]:
        """From the last generation's designs, so that a replay does not move the sliders."""
        front = self.stored().front
        if (objectives := self.on_show.front.objectives) != front.objectives:
            front = replace(front, objectives=objectives)
        model = self.model_class
        return weighting.opening_weights(front, self.normalize, model.weights if model else {})

    @property
    def weight_limits(self) -> list[float]:
        return [weighting.slider_end(weight) for weight in self.opening_weights]

    @property
    def weights(self) -> list[float]:
        given = self.view[keys.WEIGHTS]
        return given if len(given) == len(self.on_show.front.objectives) else self.opening_weights

    def find(self, ref: int | str) -> Design | None:
        """A design that the view names. None if it is lost."""
        return designs.find(ref, self.source, self.origin, self._workspace)

    @property
    def clicked(self) -> Design | None:
        selected = self.view[keys.SELECTED]
        return None if selected is None else self.find(selected)

    @property
    def pinned(self) -> list[Design]:
        return [design for design in map(self.find, self.view[keys.PINS]) if design]

    @property
    def design(self) -> Design:
        """The chosen design: the clicked one, or the best for the weights.

        The browser makes the same choice, and keeps its row in the view. So a panel need follow only
        that, and is not drawn again for each step of a drag that changes nothing.
        """
        self.view.watch(keys.ROW)
        if clicked := self.clicked:
            return clicked
        source = self.source
        quiet = self.unwatched()
        front = quiet.front if len(quiet.front.optimal) else self.front  # a refusal tells of the filters
        row = weighting.winner(front, tuple(quiet.weights), quiet.normalize, quiet.view[keys.RULE])
        return designs.at_row(source, row)
