"""`score`: the errors of ageing networks in a JSON file."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import numpy as np

from paretoscope.cli.flags import add_settings, given_settings
from paretoscope.cli.progress import say
from paretoscope.engine.ageing import network
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.export import front_csv
from paretoscope.engine.search.threads import ThreadPool, core_count
from paretoscope.engine.table import length

MOST_BYTES = 200 * 2**20


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    add_settings(parser, AgeingSettings, [*AgeingModel.scored_under, "seed"])
    parser.add_argument(
        "--lifetimes",
        dest="setting lifetimes",
        metavar="N",
        help="sample so many lifetimes, in place of the exact error",
    )


def score(arguments: Namespace) -> None:
    records = _records(arguments.file)
    networks = network.from_records(records)
    given = given_settings(arguments, AgeingSettings)
    settings = AgeingSettings.parse(_stated_conditions(records, given) | given)
    model = AgeingModel(settings)
    for remark in (f"Scored for {settings.caption()}.", *settings.remarks()):
        say(remark)
    with ThreadPool(core_count()) as threads:
        if "lifetimes" not in given:
            scored = model.rescore(networks, threads)
        else:
            scored = model.score(networks, np.random.default_rng(settings.seed), threads)
    sys.stdout.write(front_csv(model.front(scored), np.arange(length(networks))))


def _records(file: Path) -> Any:
    if file.stat().st_size > MOST_BYTES:
        raise UserError(f"{file} is larger than {MOST_BYTES >> 20} MB.")
    try:
        records = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file} is not JSON: {error}") from None
    return [records] if isinstance(records, dict) else records


def _stated_conditions(records: list[dict[str, Any]], given: dict[str, Any]) -> dict[str, Any]:
    """The task, δ and τ that exported networks carry, where no flag overrules them."""
    conditions = {}
    for name in AgeingModel.scored_under:
        values = [record[name] for record in records if name in record]
        if values and name not in given:
            if any(value != values[0] for value in values):
                raise UserError(f"The networks differ in their {name}. Choose one with --{name}.")
            conditions[name] = values[0]
    return conditions
