"""The view: the values of the keys that decide what a browser shows. It notes which keys are read.

`assets/view.js` holds the view, and is the only place that writes it into a link or reads it from one.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError

from paretoscope.engine.errors import UserError

Value = TypeVar("Value")
Patch = dict[str, Any]  # values by their keys' names; None removes one

# How long a key keeps its value.
Scope = Literal[
    "link",  # until the user goes elsewhere; only these are part of a link
    "visit",  # until the user goes elsewhere
    "run",  # for as long as the same run is on show
    "viewer",  # wherever the user goes
]
_VALIDATION = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)  # a column may be called 2


class Key(Generic[Value]):
    """One value of the view, declared with its type: `Key[bool]("sampled", False)`."""

    def __init__(self, name: str, default: Value, scope: Scope = "link") -> None:
        self.name = name
        self.default = default
        self.scope = scope

    @property
    def is_shared(self) -> bool:
        return self.scope == "link"

    def to(self, value: Value) -> Patch:
        """The patch that sets it. Patches combine with `|`."""
        return {self.name: None if value == self.default else value}

    def parse(self, value: Any) -> Value:
        try:
            return self._adapter.validate_python(value)
        except ValidationError:
            words = f"The link asks for {value!r:.60} as {self.name!r}, which does not fit here."
            raise UserError(words) from None

    @cached_property
    def _adapter(self) -> TypeAdapter[Value]:
        (value_type,) = get_args(self.__orig_class__)  # type: ignore[attr-defined]
        return TypeAdapter(value_type, config=_VALIDATION)


class KeyFamily(Key[Value]):
    """All keys that begin alike, as `if_damage` and `if_noise` do. Its name is that beginning and a *."""

    def member(self, ending: str) -> Key[Value]:
        member = Key[Value](self.name.replace("*", ending), self.default, self.scope)
        member._adapter = self._adapter
        return member


def cleared(*keys: Key[Any]) -> Patch:
    return {key.name: None for key in keys}


class View:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = {name: value for name, value in values.items() if value is not None}
        self.read: set[str] = set()  # the keys that the panel being drawn depends on
        self.set_aside: dict[str, Any] = {}  # by key, the values that it could not use

    def __getitem__(self, key: Key[Value]) -> Value:
        self.watch(key)
        return key.parse(self._values[key.name]) if key.name in self._values else key.default

    def choice(
        self, key: Key[Value | None], choices: Collection[Value], default: Value | None = None
    ) -> Value:
        """For a key whose values depend on what is on show. The default is the first of the choices.

        A value that is not on offer is set aside, and applies again once it is.
        """
        value = self[key]
        if value is not None and value in choices:
            return value
        if value is not None:
            self.set_aside[key.name] = value
        return next(iter(choices)) if default is None else default

    def members(self, family: KeyFamily[Value | None]) -> dict[str, Value]:
        """The values of those that are set, by the ends of their names."""
        self.watch(family)
        start = family.name.removesuffix("*")
        endings = sorted(name.removeprefix(start) for name in self._values if name.startswith(start))
        values = {ending: family.member(ending).parse(self._values[start + ending]) for ending in endings}
        return {ending: value for ending, value in values.items() if value is not None}

    def watch(self, *keys: Key[Any]) -> None:
        """Have the panel drawn again when these change, though it does not need their values."""
        self.read.update(key.name for key in keys)

    def patched(self, patch: Patch) -> "View":
        """Another view. What is read from it is not noted in this one."""
        return View(self._values | patch)

    def values_of(self, keys: Iterable[Key[Any]]) -> Patch:
        """As the browser sent them, for those keys that are set. Raises if one does not fit its type."""
        values = {}
        for key in keys:
            members = map(key.member, self.members(key)) if isinstance(key, KeyFamily) else [key]
            for member in members:
                if self[member] != member.default:
                    values[member.name] = self._values[member.name]
        return values
