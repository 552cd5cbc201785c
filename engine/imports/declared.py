"""What optimisers declare about their columns: the objectives, their directions, and the constraints."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from paretoscope.engine.imports.frames import PYMOO
from paretoscope.engine.imports.sheet import Sheet

Breaks = Callable[[np.ndarray, list[float], float], np.ndarray]
# MOEA Framework's constraints: which values break one, given its limits and its tolerance.
_MOEA_CONSTRAINTS: dict[str, Breaks] = {
    "LessThanOrEqual": lambda values, limits, slack: values > limits[0] + slack,
    "LessThan": lambda values, limits, slack: values >= limits[0] - slack,
    "GreaterThanOrEqual": lambda values, limits, slack: values < limits[0] - slack,
    "GreaterThan": lambda values, limits, slack: values <= limits[0] + slack,
    "Equal": lambda values, limits, slack: abs(values - limits[0]) > slack,
    "NotEqual": lambda values, limits, slack: abs(values - limits[0]) <= slack,
    "Between": lambda values, limits, slack: (values < limits[0] - slack) | (values > limits[1] + slack),
    "Outside": lambda values, limits, slack: (values >= limits[0] - slack) & (values <= limits[1] + slack),
}
_OPTUNA_VALUE = re.compile(r"values?([_.].+)?", re.IGNORECASE)
_OPTUNA_OTHER = re.compile(r"number|state|(params|user_attrs|system_attrs)_.+", re.IGNORECASE)
_NUMBERED = re.compile(r"(f|obj|objective)[ _.]?(\d+)", re.IGNORECASE)
_OF_PYMOO = re.compile(r"[xgh][ _.]?\d+|cv", re.IGNORECASE)
_OF_A_CLASSIFIER = re.compile(
    r"(?<![a-z])(precision|recall|accuracy|auc|support|label|target|class)", re.IGNORECASE
)


@dataclass(frozen=True)
class Declaration:
    tool: str = ""
    objectives: list[str] = field(default_factory=list)
    maximised: list[str] = field(default_factory=list)
    words: dict[str, str] = field(default_factory=dict)  # for columns that have only a number
    broken: dict[str, np.ndarray] = field(default_factory=dict)  # by constraint, the rows that break it
    doubt: str = ""  # why a person must confirm the objectives
    note: str = ""  # on the directions, for when they are followed


def declaration_of(sheet: Sheet) -> Declaration:
    readers = (_moea_framework, _nsga2, _optuna, _numbered)
    return next(filter(None, (read(sheet) for read in readers)), Declaration())


def _moea_framework(sheet: Sheet) -> Declaration | None:
    """Variables, objectives and constraints, of which a file may lack the first, or the first and the last.

    Version 5 writes objectives as they are. Version 4 states no direction, and negates what is maximised.
    """
    stated = dict(re.findall(r"(?m)^#\s*([\w.]+)\s*=\s*(.*?)\s*$", sheet.comments))
    variables = _count(stated, "Variables")
    objectives = _count(stated, "Objectives")
    constraints = _count(stated, "Constraints")
    if not objectives or sheet.has_header:
        return None
    layouts = [(variables, objectives, constraints), (0, objectives, constraints), (0, objectives, 0)]
    layout = next((layout for layout in layouts if sum(layout) == len(sheet.columns)), None)
    if layout is None:
        return Declaration(doubt="The columns do not match the counts in the file's header")

    columns = iter(sheet.columns)
    names = []
    maximised = []
    words = {}
    broken = {}
    for role, count in zip(("Variable", "Objective", "Constraint"), layout, strict=True):
        for number in range(1, count + 1):
            name = next(columns)
            kind, own_name, arguments = _definition(stated.get(f"{role}.{number}.Definition", ""))
            words[name] = own_name or f"{role} {number}"
            values = sheet.columns[name].numbers
            if role == "Objective":
                names.append(name)
                if kind == "Maximize":
                    maximised.append(name)
            elif role == "Constraint" and values is not None:
                broken[name] = _breaks(values, kind, arguments)
    note = (
        f"The file's header says to maximise column {', '.join(maximised)}. If it holds negated values, "
        "as the reference sets shipped with MOEA Framework do, overrule that with --minimize."
    )
    return Declaration("MOEA Framework", names, maximised, words, broken, note=note if maximised else "")


def _count(stated: dict[str, str], kind: str) -> int:
    text = stated.get(f"NumberOf{kind}") or stated.get(kind, "")
    return int(text) if text.isdecimal() else 0


def _definition(text: str) -> tuple[str, str, list[float]]:
    """The kind, any name and the numbers of a definition such as LessThan("stress",5.0,1.0E-10)."""
    kind, _, rest = text.partition("(")
    name = ""
    if quoted := re.match(r'"([^"]*)"', rest):
        name = quoted[1]
        rest = rest[quoted.end() :]
    numbers = re.findall(r"-?(?:\d+\.?\d*(?:E-?\d+)?|Infinity)", rest)
    return kind, name, [float(number) for number in numbers]


def _breaks(values: np.ndarray, kind: str, arguments: list[float]) -> np.ndarray:
    count = 2 if kind in ("Between", "Outside") else 1
    if kind not in _MOEA_CONSTRAINTS or len(arguments) < count:
        return values != 0  # its default constraint
    slack = arguments[count] if len(arguments) > count else 0.0
    return _MOEA_CONSTRAINTS[kind](values, arguments[:count], slack)


def _nsga2(sheet: Sheet) -> Declaration | None:
    """Deb's program writes objectives first, and then constraints, which hold at 0 and above."""
    counts = re.search(r"# of objectives = (\d+), # of constraints = (\d+)", sheet.comments)
    if not counts or sheet.has_header:
        return None
    names = list(sheet.columns)
    objectives = names[: int(counts[1])]
    constraints = names[len(objectives) :][: int(counts[2])]
    words = {
        name: f"{role} {number}"
        for role, group in (("Objective", objectives), ("Constraint", constraints))
        for number, name in enumerate(group, 1)
    }
    broken = {name: values < 0 for name in constraints if (values := sheet.columns[name].numbers) is not None}
    return Declaration("NSGA-II", objectives, words=words, broken=broken)


def _optuna(sheet: Sheet) -> Declaration | None:
    values = [name for name, full in sheet.full_names.items() if _OPTUNA_VALUE.fullmatch(full)]
    if not values or not any(map(_OPTUNA_OTHER.fullmatch, sheet.full_names.values())):
        return None
    return Declaration("Optuna", values, doubt="Optuna does not store which objectives are maximised")


def _numbered(sheet: Sheet) -> Declaration | None:
    """f1, f2, … or obj1, obj2, …; but not an F1 score, nor a classifier's features."""
    numbered = [found for name in sheet.columns if (found := _NUMBERED.fullmatch(name))]
    if any(found[1].lower() != "f" for found in numbered):
        numbered = [found for found in numbered if found[1].lower() != "f"]
    numbers = sorted(int(found[2]) for found in numbered)
    if not numbers or numbers[0] > 1 or numbers != list(range(numbers[0], numbers[-1] + 1)):
        return None
    names = [found[0] for found in sorted(numbered, key=lambda found: int(found[2]))]
    others = [name for name in sheet.columns if name not in names]
    is_from_pymoo = sheet.comments == PYMOO or (bool(others) and all(map(_OF_PYMOO.fullmatch, others)))
    may_be_scores = len(names) == 1 or any(map(_OF_A_CLASSIFIER.search, others))
    if numbered[0][1].lower() == "f" and may_be_scores and not is_from_pymoo:
        return None
    return Declaration("pymoo", names)
