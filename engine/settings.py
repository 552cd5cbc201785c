"""Settings are declared once; forms, flags, validation and the reference page derive from them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from paretoscope.engine.errors import SettingsError


def setting(
    default: Any,
    title: str,
    help: str,
    symbol: str = "",
    *,
    choices: Sequence[str] = (),
    is_folder: bool = False,
    **limits: Any,
) -> Any:
    """A setting that users see. Fields without a title are for the program alone.

    `choices` fill its menu in the page, and `limits` are pydantic's, such as `ge` and `le`.
    """
    return Field(
        default,
        title=f"{title} {symbol}".strip(),
        description=help,
        validate_default=True,
        json_schema_extra={"symbol": symbol, "choices": list(choices), "is_folder": is_folder},
        **limits,
    )


class Strict(BaseModel):
    """An immutable record that refuses unknown fields and reports problems in plain words."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, values: Any) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise SettingsError(dict(map(cls._describe, error.errors()))) from None

    @classmethod
    def limits(cls, name: str) -> tuple[float, float] | None:
        rules = cls.model_fields[name].metadata
        bounds = [getattr(rule, key) for key in ("ge", "le") for rule in rules if hasattr(rule, key)]
        return (bounds[0], bounds[1]) if len(bounds) == 2 else None

    @classmethod
    def _describe(cls, problem: Mapping[str, Any]) -> tuple[str, str]:
        name = str(problem["loc"][0]) if problem["loc"] else ""
        field = cls.model_fields.get(name)
        title = repr(name) if name else "The input"
        if field and field.title:
            title = field.title
        given = f"{problem['input']!r:.60}"
        if problem["type"] == "value_error":
            return name, str(problem["ctx"]["error"])
        if problem["type"] == "extra_forbidden":
            return name, f"There is no setting called {name!r:.60}."
        if problem["type"] == "missing":
            return name, f"{title} is missing."
        if field and problem["type"].endswith("than_equal") and (limits := cls.limits(name)):
            low, high = limits
            return name, f"{title} must lie between {low:,} and {high:,}, not {problem['input']}."
        return name, f"{title} {problem['msg'].removeprefix('Input ')}, not {given}."


class Change(Strict):
    """Settings that were steered while a run went on, and the first generation that had them."""

    generation: int = Field(ge=1)
    values: dict[str, Any]


class Settings(Strict):
    """What every model's settings have. Equal settings give equal results."""

    generations: int = setting(100, "Generations", "The first is the random start.", ge=1, le=200_000)
    seed: int = setting(0, "Seed", "Fixes every random choice.", ge=0, le=2**32 - 1)
    changes: tuple[Change, ...] = Field((), max_length=1000)

    @classmethod
    def visible(cls) -> list[str]:
        """The settings that users see."""
        return [name for name, field in cls.model_fields.items() if field.title]

    @classmethod
    def title_of(cls, name: str) -> str:
        return cls.model_fields[name].title or name

    @classmethod
    def short_title_of(cls, name: str) -> str:
        return cls._detail(name, "symbol") or cls.title_of(name)

    @classmethod
    def choices(cls, name: str) -> list[str]:
        """The values, as typed, of a setting that has a fixed few."""
        annotation = cls.model_fields[name].annotation
        if annotation is bool:
            return ["False", "True"]
        if get_origin(annotation) is Literal:
            return [str(value) for value in get_args(annotation)]
        return cls._detail(name, "choices") or []

    @classmethod
    def folder_settings(cls) -> list[str]:
        """The settings that name a folder of this machine. A browser may not choose them freely."""
        return [name for name in cls.model_fields if cls._detail(name, "is_folder")]

    @classmethod
    def _detail(cls, name: str, key: str) -> Any:
        details = cls.model_fields[name].json_schema_extra
        return details.get(key) if isinstance(details, dict) else None

    @classmethod
    def study_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        """The defaults that differ in a study with these settings."""
        return {}

    def replace(self, **values: Any) -> Self:
        return self.parse(self.model_dump() | values)

    def at(self, generation: int) -> Self:
        """The settings in force at a generation, with the changes made by then."""
        values: dict[str, Any] = {}
        for change in self.changes:
            if change.generation <= generation:
                values |= change.values
        return self.replace(**values, changes=())

    def changed(self, generation: int, values: dict[str, Any]) -> Self:
        """These settings with a change recorded from `generation` on."""
        before = self.at(generation)
        after = before.replace(**values)
        new = {name: value for name, value in after if value != getattr(before, name)}
        if not new:
            return self
        changes = [*self.changes, Change(generation=generation, values=new)]
        return self.replace(changes=sorted(changes, key=lambda change: change.generation))

    def replicate_numbers(self) -> range:
        """The independent searches that make up the run. Each has its own random streams."""
        return range(1)

    def parts(self) -> list[Self]:
        """Settings for runs that can go on apart, and that merge into this run."""
        return [self]

    def effort(self) -> float:
        """Roughly what a generation costs, relative to other conditions of the same study."""
        return 1.0

    def caption(self) -> str:
        """A few words that tell this run from others."""
        return ""

    def remarks(self) -> list[str]:
        """What users should know before they run these settings."""
        return []
