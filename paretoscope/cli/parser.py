"""The commands and their flags. A model's flags derive from its settings."""

import argparse
import csv
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import paretoscope
from paretoscope.engine import catalogue
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.settings import Settings

COMMANDS = ("serve", "run", "resume", "rerun", "score", "front", "pick", "study", "pack", "gallery")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"Error: {message}. See '{self.prog} --help'.\n")


def with_command(argv: list[str]) -> list[str]:
    """`serve` is the default command."""
    first = argv[0] if argv else "--"
    implied = first not in (*COMMANDS, "-h", "--help", "--version") and (
        first.startswith("-") or Path(first).exists()
    )
    return ["serve", *argv] if implied else argv


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="paretoscope", description="Evolve neural circuits and explore Pareto fronts.")
    parser.add_argument("--version", action="version", version=paretoscope.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, handler: str, help: str, group: Any = commands) -> argparse.ArgumentParser:
        subparser = group.add_parser(name, help=help, description=help)
        subparser.set_defaults(handler=handler)
        return subparser

    serve = command("serve", "serve:serve", "open the dashboard (the default command)")
    serve.add_argument(
        "source", nargs="?", type=Path, help="a front's file, or a run's folder or archive, to open"
    )
    serve.add_argument(
        "--port", type=_between(int, 0, 65535), default=8050, help="default: 8050; 0 takes a free one"
    )
    serve.add_argument(
        "--host", default="127.0.0.1", help="other machines get a read-only page; default: 127.0.0.1"
    )
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_workspace(serve)
    _add_reading(serve)

    runs = command("run", "", "evolve a population into a new run folder").add_subparsers(
        required=True, dest="model"
    )
    studies = command("study", "", "run a grid of conditions, and print a row for each").add_subparsers(
        required=True, dest="model"
    )
    for name in catalogue.model_names():
        settings = catalogue.settings_class(name)
        run = command(name, "evolve:run", settings.label, runs)
        _add_settings(run, settings, settings.visible())
        _add_running(run, out=True)
        study = command(
            name, "study:study", f"{settings.label}; with no list given, the paper's grid", studies
        )
        _add_settings(study, settings, settings.visible(), lists=True)
        aliases = () if "replicates" in settings.model_fields else ("--replicates",)
        study.add_argument(
            "--seeds",
            *aliases,
            type=_between(int, 1, 1000),
            default=1,
            help="runs of each condition, from --seed on",
        )
        study.add_argument("--estimate", action="store_true", help="only estimate the time")
        _add_running(study, out=True, cluster=True)

    resume = command("resume", "evolve:resume", "go on with a run or study that was stopped")
    resume.add_argument("folder", type=Path)
    _add_running(resume, cluster=True)
    rerun = command("rerun", "evolve:rerun", "repeat a run from its start, steering included")
    rerun.add_argument("folder", type=Path)
    _add_running(rerun, out=True)

    score = command("score", "score:score", "print the error of ageing networks in a JSON file")
    score.add_argument("file", type=Path)
    _add_settings(score, catalogue.settings_class("ageing"), ["task", "damage", "lifespan", "seed"])
    score.add_argument(
        "--lifetimes", metavar="N", help="sample so many lifetimes, in place of the exact error"
    )

    front = command("front", "results:front", "print the non-dominated rows of a run or a file")
    pick = command("pick", "results:pick", "print the row that minimises a weighted sum")
    for subparser in (front, pick):
        subparser.add_argument("source", type=Path, help="a run folder, or a file of results")
        subparser.add_argument("--format", choices=("csv", "json"), default="csv")
        _add_reading(subparser)
    front.add_argument("--all", action="store_true", help="print every row, dominated or not")
    front.add_argument("--knees", action="store_true", help="print only the knee points")
    pick.add_argument(
        "--weights", required=True, type=_numbers, metavar="W1,W2", help="one for each objective"
    )
    pick.add_argument(
        "--normalize", action="store_true", help="first scale each objective over the front to [0, 1]"
    )
    pick.add_argument(
        "--rule", choices=("sum", "chebyshev"), default="sum", help="chebyshev also reaches concave parts"
    )

    pack = command("pack", "results:pack", "write a run as one archive that another copy can open")
    pack.add_argument("folder", type=Path)
    pack.add_argument("archive", type=Path)
    gallery = command("gallery", "study:gallery", "rebuild the bundled runs")
    gallery.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="what is finished there is kept"
    )
    gallery.add_argument("--workers", type=_between(int, 1, 1024), metavar="W")
    return parser


def given_settings(arguments: argparse.Namespace, settings: type[Settings]) -> dict[str, Any]:
    """The settings that were named on the command line, as typed; folders as absolute paths."""
    given = {
        name: value for name in settings.visible() if (value := getattr(arguments, name, None)) is not None
    }
    folders = given.keys() & settings.folder_settings()
    return given | {name: str(Path(given[name]).expanduser().absolute()) for name in folders}


def given_choice(arguments: argparse.Namespace) -> Choice:
    return Choice(arguments.objectives, arguments.maximize, arguments.minimize, arguments.ignore)


def _add_settings(
    parser: argparse.ArgumentParser, settings: type[Settings], names: list[str], lists: bool = False
) -> None:
    for name in names:
        field = settings.model_fields[name]
        is_set = isinstance(field.default, tuple)
        default = ",".join(field.default) if is_set else field.default
        help = f"{field.title}. {field.description}" + (f" Default: {default}." if default != "" else "")
        options: dict[str, Any] = {"metavar": "X"}
        if lists and name in settings.study_axes:
            options = (
                {"action": "append", "metavar": "X"}
                if is_set
                else {"action": "extend", "type": _names, "metavar": "X,Y"}
            )
            help += " Repeat the flag for more sets." if is_set else " Takes a list."
        parser.add_argument(f"--{name.replace('_', '-')}", help=help.replace("%", "%%"), **options)


def _add_running(parser: argparse.ArgumentParser, out: bool = False, cluster: bool = False) -> None:
    parser.add_argument(
        "--seconds",
        type=_between(float, 1e-3, 1e9),
        metavar="S",
        help="end a run early after this much searching",
    )
    parser.add_argument(
        "--workers",
        type=_between(int, 1, 1024),
        metavar="W",
        help="default: all cores; results do not depend on it",
    )
    if out:
        parser.add_argument(
            "--out", type=Path, metavar="DIR", help="a new or empty folder; default: one in the workspace"
        )
    if cluster:
        parser.add_argument("--scheduler", metavar="ADDRESS", help="run a study on this Dask cluster")
    _add_workspace(parser)


def _add_workspace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workspace",
        type=Path,
        metavar="DIR",
        help="where runs are kept; default: $PARETOSCOPE_WORKSPACE, or your data folder",
    )


def _add_reading(parser: argparse.ArgumentParser) -> None:
    def columns(*flags: str, help: str) -> None:
        parser.add_argument(*flags, type=_names, action="extend", default=[], metavar="A,B", help=help)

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


def _names(text: str) -> list[str]:
    """A comma-separated list; a name with a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers with commas between, not {text!r}") from None


def _between(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"expected a number from {low:g} to {high:g}, not {text!r}")
        return value

    return convert
