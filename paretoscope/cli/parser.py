"""The commands. A model is loaded only if it is named, so that no other can slow or break a command."""

import argparse
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

import paretoscope
from paretoscope.cli import flags
from paretoscope.cli.flags import between
from paretoscope.engine import catalogue

COMMANDS = ("serve", "run", "resume", "rerun", "score", "front", "pick", "study", "pack", "gallery")
AddFlags = Callable[[ArgumentParser], None]


class _Parser(ArgumentParser):
    """It gets its flags only once its command has been chosen.

    The `rare_flags`, for which all models must be loaded, come only if the others do not suffice.
    """

    def __init__(
        self, add_flags: AddFlags = lambda _: None, rare_flags: AddFlags | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        self._add_flags = add_flags
        self._rare_flags = rare_flags

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self._add_flags(self)
        if self._rare_flags and self._needs_more_flags(args):
            self._rare_flags(self)
        return super().parse_known_args(args, namespace)

    def _needs_more_flags(self, args: list[str]) -> bool:
        if {"-h", "--help"} & set(args):
            return True
        _, unknown = super().parse_known_args(args)
        return bool(unknown)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"Error: {message}. See '{self.prog} --help'.\n")


def parse(argv: list[str]) -> argparse.Namespace:
    """Its `handler` names the function that carries the command out."""
    parser = _Parser(prog="paretoscope", description="Evolve neural circuits and explore Pareto fronts.")
    parser.add_argument("--version", action="version", version=paretoscope.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, handler: str, help: str, add_flags: AddFlags, rare: AddFlags | None = None
    ) -> None:
        subparser = commands.add_parser(
            name, help=help, description=help, add_flags=add_flags, rare_flags=rare
        )
        subparser.set_defaults(handler=f"paretoscope.cli.{handler}")

    command("serve", "serve:serve", "open the dashboard (the default command)", _serve)
    command("run", "evolve:run", "evolve a population into a new run folder", partial(_by_model, _run))
    command(
        "study",
        "study:study",
        "run a grid of conditions, and print a row for each",
        partial(_by_model, _study),
    )
    command("resume", "evolve:resume", "go on with a run or study that was stopped", _resume)
    command("rerun", "evolve:rerun", "repeat a run from its start, steering included", _rerun)
    command("score", "score:score", "print the error of ageing networks in a JSON file", _score)
    command(
        "front", "results:front", "print the non-dominated rows of a run or a file", _front, flags.add_what_if
    )
    command("pick", "results:pick", "print the row that minimises a weighted sum", _pick, flags.add_what_if)
    command("pack", "results:pack", "write a run as one archive that another copy can open", _pack)
    command("gallery", "study:gallery", "rebuild the bundled runs", _gallery)
    return parser.parse_args(_with_command(argv))


def _with_command(argv: list[str]) -> list[str]:
    """`serve` is the default command."""
    first = argv[0] if argv else "--"
    if first in (*COMMANDS, "-h", "--help", "--version"):
        return argv
    return ["serve", *argv] if first.startswith("-") or Path(first).exists() else argv


def _serve(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", type=Path, help="a front's file, or a run's folder or archive, to open"
    )
    parser.add_argument(
        "--port", type=between(int, 0, 65535), default=8050, help="default: 8050; 0 takes a free one"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="other machines get a read-only page; default: 127.0.0.1"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    flags.add_workspace(parser)
    flags.add_reading(parser)


def _by_model(add_flags: Callable[[str, ArgumentParser], None], parser: ArgumentParser) -> None:
    models: Any = parser.add_subparsers(required=True, dest="model")
    for name in catalogue.model_names():
        help = f"'{name} --help' lists its settings"
        models.add_parser(name, help=help, add_flags=partial(add_flags, name))


def _run(name: str, parser: ArgumentParser) -> None:
    model = catalogue.model_class(name)
    parser.description = model.label
    flags.add_settings(parser, model.settings_class, model.setting_names())
    flags.add_running(parser, out=True)


def _study(name: str, parser: ArgumentParser) -> None:
    model = catalogue.model_class(name)
    parser.description = f"{model.label}; with no list given, the model's own grid"
    flags.add_settings(parser, model.settings_class, model.setting_names(), listed=model.study_axes)
    synonyms = [flag for flag in ("--seeds", "--replicates") if flag[2:] not in model.setting_names()]
    parser.add_argument(
        *synonyms, type=between(int, 1, 1000), default=1, help="runs of each condition, from --seed on"
    )
    parser.add_argument("--estimate", action="store_true", help="only estimate the time")
    flags.add_running(parser, out=True, cluster=True)


def _resume(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    flags.add_running(parser, cluster=True)


def _rerun(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    flags.add_running(parser, out=True)


def _score(parser: ArgumentParser) -> None:
    resolve_name("paretoscope.cli.score:add_flags")(parser)


def _reading_results(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="a run folder, or a file of results")
    parser.add_argument("--format", choices=("csv", "json"), default="csv")
    flags.add_reading(parser)
    parser.add_argument(
        "--best-known", action="store_true", help="in a run's place, the best known designs for its settings"
    )
    flags.add_workspace(parser)


def _front(parser: ArgumentParser) -> None:
    _reading_results(parser)
    parser.add_argument("--all", action="store_true", help="print every row, dominated or not")
    parser.add_argument("--knees", action="store_true", help="print only the knee points")


def _pick(parser: ArgumentParser) -> None:
    _reading_results(parser)
    parser.add_argument(
        "--weights", required=True, type=flags.numbers_in, metavar="W1,W2", help="one for each objective"
    )
    parser.add_argument(
        "--normalize", action="store_true", help="first scale each objective over the front to [0, 1]"
    )
    parser.add_argument(
        "--rule", choices=("sum", "chebyshev"), default="sum", help="chebyshev also reaches concave parts"
    )


def _pack(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("archive", type=Path)


def _gallery(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="what is finished there is kept"
    )
    parser.add_argument("--workers", type=between(int, 1, 1024), metavar="W")
