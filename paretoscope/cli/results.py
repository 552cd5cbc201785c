"""`front`, `pick` and `pack`: commands that read results."""

import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from paretoscope.cli.flags import flag_for, given_choice, given_what_if
from paretoscope.cli.progress import say
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto import choice, export
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.pareto.knees import knees
from paretoscope.engine.runs import archive, files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.words import counted
from paretoscope.engine.workspace import Workspace


def front(arguments: Namespace) -> None:
    designs, model = _open(arguments)
    if arguments.all:
        rows = np.arange(len(designs))
    elif arguments.knees:
        rows = knees(designs)
    else:
        rows = designs.optimal
    _print(designs, rows, model, arguments.format)
    say(designs.describe())
    if arguments.knees and len(rows) == 0:
        say("The front has no knee: nowhere does it bulge clearly towards the best values.")


def pick(arguments: Namespace) -> None:
    designs, model = _open(arguments)
    row = choice.pick(designs, arguments.weights, arguments.normalize, arguments.rule)
    _print(designs, np.array([row]), model, arguments.format)
    candidates = counted(len(designs.optimal), "non-dominated row")
    if exclusions := designs.describe_exclusions():
        say(exclusions)
    say(f"The best of {candidates} in {designs.describe_objectives()}.")


def pack(arguments: Namespace) -> None:
    if arguments.archive.exists():
        raise UserError(f"{arguments.archive} already exists, and stays as it is. Choose another name.")
    data = archive.pack(Run(arguments.folder))
    with files.replacing(arguments.archive) as file:
        file.write(data)


def _open(arguments: Namespace) -> tuple[Front, export.DesignModel | None]:
    what_if = given_what_if(arguments)
    if arguments.source.is_dir():
        run = Run(arguments.source)
        designs = _with_objectives(_front_of_run(run, what_if, arguments), arguments)
        return designs.where(*arguments.where), run.model(**what_if)
    switches = [name for name in ("sampled", "best_known") if getattr(arguments, name)]
    if for_runs := [*switches, *what_if]:
        raise UserError(f"{flag_for(for_runs[0])} is for runs; a file has only the scores that it holds.")
    from paretoscope.engine.imports import objectives, sheet

    table = sheet.read_file(arguments.source, arguments.decimal)
    designs = objectives.front_of(table, given_choice(arguments))
    for remark in objectives.remarks(table, designs):
        say(remark)
    return designs.where(*arguments.where), None


def _front_of_run(run: Run, what_if: dict[str, Any], arguments: Namespace) -> Front:
    model = run.model_class()
    if strange := what_if.keys() - model.what_if.keys():
        raise UserError(f"{flag_for(min(strange))} does not apply to a run of the model {model.name!r}.")
    if arguments.best_known:
        return _best_known(run, what_if, arguments)
    designs = run.front(sampled=arguments.sampled, **what_if)
    if designs.sampled:
        why = "as the search saw them" if arguments.sampled else "since the run has not ended"
        say(f"The scores are sampled, {why}.")
    if what_if:
        say("What if: the run's designs are scored again, not evolved.")
    return designs


def _best_known(run: Run, what_if: dict[str, Any], arguments: Namespace) -> Front:
    from paretoscope.engine.studies import libraries

    if arguments.sampled:
        raise UserError("The best known designs have no sampled scores. Ask for one or the other.")
    workspace = Workspace(arguments.workspace)
    if not libraries.library_of(run.model(**what_if), workspace):
        say(f"Searching for a library of good designs, once, in {workspace.root}. It takes a minute or two.")
    designs = libraries.best_known(run, workspace.root, **what_if)
    say("These are the best known designs; better ones may exist.")
    return designs


def _with_objectives(designs: Front, arguments: Namespace) -> Front:
    """Other columns may be a run's objectives. Each keeps its model's direction unless it is given one."""
    own = [measure.name for measure in designs.objectives]
    names = own if arguments.objectives in ([], ["all"]) else list(dict.fromkeys(arguments.objectives))
    for name in names:
        designs.numbers(name)
    directions = dict.fromkeys(arguments.maximize, True) | dict.fromkeys(arguments.minimize, False)
    if stray := directions.keys() - set(names):
        raise UserError(
            f"{min(stray)!r} is given a direction, but is not among the objectives ({', '.join(names)})."
        )
    measures = map(designs.measure, names)
    objectives = (replace(each, maximise=directions.get(each.name, each.maximise)) for each in measures)
    return replace(designs, objectives=tuple(objectives))


def _print(designs: Front, rows: np.ndarray, model: export.DesignModel | None, form: str) -> None:
    sys.stdout.write(
        export.front_csv(designs, rows)
        if form == "csv"
        else export.json_text(export.front_records(designs, rows, model))
    )
