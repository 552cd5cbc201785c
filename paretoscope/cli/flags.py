"""The flags that several commands share. A model's flags derive from its settings."""

import argparse
import csv
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paretoscope.engine import catalogue
from paretoscope.engine.imports.choice import Choice

if TYPE_CHECKING:
    from paretoscope.engine.settings import Settings

WHAT_IF = "what if "  # begins the destination of such a flag


def flag_for(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def add_settings(
    parser: ArgumentParser, settings: "type[Settings]", names: Iterable[str], listed: Iterable[str] = ()
) -> None:
    """Those that are `listed` take several values."""
    for name in names:
        field = settings.model_fields[name]
        is_set = isinstance(field.default, tuple)
        default = ",".join(field.default) if is_set else field.default
        help = f"{field.title}. {field.description}"
        if default != "":
            help += f" Default: {default}."
        options: dict[str, Any] = {"metavar": "X"}
        if name in listed and is_set:
            options = {"action": "append", "metavar": "X"}
            help += " Repeat the flag for more sets."
        elif name in listed:
            options = {"action": "extend", "type": names_in, "metavar": "X,Y"}
            help += " Takes a list."
        parser.add_argument(flag_for(name), dest=f"setting {name}", help=help.replace("%", "%%"), **options)


def given_settings(arguments: Namespace, settings: "type[Settings]") -> dict[str, Any]:
    """The settings that were named on the command line, as typed; folders as absolute paths."""
    values = {name: getattr(arguments, f"setting {name}", None) for name in settings.visible()}
    given = {name: value for name, value in values.items() if value is not None}
    folders = given.keys() & settings.folder_settings()
    return given | {name: str(Path(given[name]).expanduser().absolute()) for name in folders}


def add_what_if(parser: ArgumentParser) -> None:
    for model in catalogue.working_models().values():
        group = parser.add_argument_group(f"what if: score a run of the model {model.name} for another value")
        for name in model.what_if:
            help = model.settings_class.title_of(name).replace("%", "%%")
            with suppress(argparse.ArgumentError):  # two models may have a setting of one name
                group.add_argument(flag_for(name), dest=WHAT_IF + name, metavar="X", help=help)


def given_what_if(arguments: Namespace) -> dict[str, Any]:
    return {
        name.removeprefix(WHAT_IF): value
        for name, value in vars(arguments).items()
        if name.startswith(WHAT_IF) and value is not None
    }


def given_choice(arguments: Namespace) -> Choice:
    return Choice(arguments.objectives, arguments.maximize, arguments.minimize, arguments.ignore)


def add_running(parser: ArgumentParser, out: bool = False, cluster: bool = False) -> None:
    parser.add_argument(
        "--seconds",
        type=between(float, 1e-3, 1e9),
        metavar="S",
        help="end a run early after this much searching",
    )
    parser.add_argument(
        "--workers",
        type=between(int, 1, 1024),
        metavar="W",
        help="default: all cores; results do not depend on it",
    )
    if out:
        parser.add_argument(
            "--out", type=Path, metavar="DIR", help="a new or empty folder; default: one in the workspace"
        )
    if cluster:
        parser.add_argument("--scheduler", metavar="ADDRESS", help="run a study on this Dask cluster")
    add_workspace(parser)


def add_workspace(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workspace",
        type=Path,
        metavar="DIR",
        help="where runs are kept; default: $PARETOSCOPE_WORKSPACE, or your data folder",
    )


def add_reading(parser: ArgumentParser) -> None:
    def columns(*flags: str, help: str) -> None:
        parser.add_argument(*flags, type=names_in, action="extend", default=[], metavar="A,B", help=help)

    columns("--objectives", help="columns: names, numbers from 1, a range such as 7-10, or all")
    columns("--maximize", "--maximise", help="objectives for which more is better")
    columns(
        "--minimize", "--minimise", help="objectives for which less is better, whatever the file declares"
    )
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="CONDITION",
        help="such as 'stress<=100' or material=steel; rows that fail it never win; may be repeated",
    )
    columns("--ignore", help="columns not to read as a constraint or a status")
    parser.add_argument(
        "--sampled", action="store_true", help="a run's scores as its search sampled them, not the exact ones"
    )
    parser.add_argument(
        "--decimal", choices=(".", ","), metavar="MARK", help="a file's decimal mark, where that is ambiguous"
    )


def names_in(text: str) -> list[str]:
    """A comma-separated list; a name with a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def numbers_in(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers with commas between, not {text!r}") from None


def between(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"expected a number from {low:g} to {high:g}, not {text!r}")
        return value

    return convert
