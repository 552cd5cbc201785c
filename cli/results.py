"""`score`, `front`, `pick` and `pack`: commands that read results."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cli.parser import given_settings
from cli.progress import say
from engine.errors import UserError
from engine.pareto import choice, export
from engine.pareto.front import Front
from engine.runs import archive, files
from engine.runs.folder import Run
from engine.search.crew import Crew, core_count
from engine.words import counted

Genome = Callable[[int], Any] | None
MOST_JSON_BYTES = 200 * 2**20


def score(arguments: Namespace) -> None:
    from engine.ageing import network
    from engine.ageing.model import AgeingModel
    from engine.ageing.settings import AgeingSettings

    settings = AgeingSettings.parse(given_settings(arguments, AgeingSettings))
    if arguments.file.stat().st_size > MOST_JSON_BYTES:
        raise UserError(f"{arguments.file} is larger than {MOST_JSON_BYTES >> 20} MB.")
    try:
        records = json.loads(arguments.file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise UserError(f"{arguments.file} is not JSON: {error}") from None
    networks, model = (
        network.from_records([records] if isinstance(records, dict) else records),
        AgeingModel(settings, {}),
    )
    for remark in settings.remarks():
        say(remark)
    with Crew(core_count()) as crew:
        sampled = arguments.lifetimes is not None
        scored = (
            model.score(networks, np.random.default_rng(settings.seed), crew)
            if sampled
            else model.rescore(networks, crew)
        )
    sys.stdout.write(export.front_csv(model.front(scored), np.arange(len(networks["wiring"]))))


def front(arguments: Namespace) -> None:
    designs, genome = _open(arguments)
    rows = (
        np.arange(len(designs))
        if arguments.all
        else choice.knees(designs)
        if arguments.knees
        else designs.optimal
    )
    _print(designs, rows, genome, arguments.format)
    directions = ", ".join(
        f"{measure.name} ({'max' if measure.maximise else 'min'})" for measure in designs.objectives
    )
    say(f"{len(designs.optimal):,} of {counted(len(designs), 'row')} non-dominated in {directions}.")


def pick(arguments: Namespace) -> None:
    designs, genome = _open(arguments)
    row = choice.pick(designs, arguments.weights, arguments.normalize, arguments.rule)
    _print(designs, np.array([row]), genome, arguments.format)


def pack(arguments: Namespace) -> None:
    if arguments.archive.exists():
        raise UserError(f"{arguments.archive} already exists, and stays as it is. Choose another name.")
    data = archive.pack(Run(arguments.folder))
    with files.replacing(arguments.archive) as file:
        file.write(data)


def _open(arguments: Namespace) -> tuple[Front, Genome]:
    if arguments.source.is_dir():
        run = Run(arguments.source)
        designs, model = run.front(), run.model()
        return _with_objectives(designs, arguments.objectives, arguments.maximize), lambda row: model.genome(
            designs.table, row
        )
    from engine.imports import objectives, sheet

    table = sheet.read_file(arguments.source, arguments.decimal)
    designs = objectives.front_of(table, arguments.objectives, arguments.maximize)
    for remark in objectives.remarks(table, designs):
        say(remark)
    return designs, None


def _with_objectives(designs: Front, names: list[str], maximize: list[str]) -> Front:
    """Other columns of a run as objectives. Each keeps its model's direction unless it is to be maximised."""
    names = names or [measure.name for measure in designs.objectives]
    for name in names:
        designs.numbers(name)
    if stray := set(maximize) - set(names):
        raise UserError(
            f"{stray.pop()!r} is to be maximised, but is not among the objectives ({', '.join(names)})."
        )
    measures = (designs.measure(name) for name in dict.fromkeys(names))
    return replace(
        designs,
        objectives=tuple(
            replace(measure, maximise=measure.maximise or measure.name in maximize) for measure in measures
        ),
    )


def _print(designs: Front, rows: np.ndarray, genome: Genome, form: str) -> None:
    sys.stdout.write(
        export.front_csv(designs, rows)
        if form == "csv"
        else export.json_text(export.front_records(designs, rows, genome))
    )
