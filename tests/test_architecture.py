"""The rules of the layout."""

import ast
import re
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

import pytest

from tests.support import ROOT, run_python

MODELS = ("engine.ageing", "engine.reservoir", "components.ageing", "components.reservoir")
FEATURES = tuple(
    f"components.{name}" for name in ("explore", "studies", "papers", "talks", "library", "exports")
)
FORBIDDEN = {
    "engine": ("dash", "plotly", "flask", "components", "cli", "pickle"),
    "engine.pareto": (*MODELS, "engine.runs", "engine.search", "engine.model"),
    "engine.search": (*MODELS, "engine.runs", "engine.model"),
    "engine.runs": (*MODELS, "engine.studies", "engine.imports"),
    "engine.ageing": ("engine.reservoir", "engine.runs"),
    "engine.reservoir": ("engine.ageing", "engine.runs"),
    "components": ("cli",),
    "components.core": (*FEATURES, "components.server"),
}
KNOWS_A_MODEL = (*MODELS, "engine.gallery", "components.papers", "cli.score", "__init__")
OF_ONE_MODEL = {
    "ageing",
    "reservoir",
    "method",
    "Psi",
    "psi",
    "critical",
    "cuts",
    "damage",
    "lifespan",
    "Quick",
}
NEVER_ON_A_SERVERS_THREAD = (
    "cli",
    "engine.studies.cluster",
    "components.server.launcher",
)


def modules():
    """Each module's syntax tree, by its name within the package."""
    trees = {}
    for folder, root in (("engine", ROOT), ("components", ROOT), ("paretoscope", ROOT / "paretoscope")):
        for file in (ROOT / folder).rglob("*.py"):
            name = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            trees[name] = ast.parse(file.read_text("utf-8"))
    return trees


TREES = modules()


def imports(node, at_run_time=False):
    """The names that it imports, ours without `paretoscope.`."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        yield from ((start + alias.name).removeprefix("paretoscope.") for alias in node.names)
    elif not (at_run_time and isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child, at_run_time)


def within(*packages):
    return {name: tree for name, tree in TREES.items() if name.startswith(packages)}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    found = [(name, other) for name, tree in within(package).items() for other in imports(tree)]
    assert found
    assert [pair for pair in found if pair[1].startswith(FORBIDDEN[package])] == []


def test_there_is_no_import_circle():
    def module_of(name):
        return name if name in TREES else name.rpartition(".")[0]

    graph = {name: set(map(module_of, imports(tree, at_run_time=True))) for name, tree in TREES.items()}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("engine.model") < order.index("components.core.context")


def test_generic_code_names_no_model_nor_any_of_its_settings():
    for name in TREES.keys() - within(*KNOWS_A_MODEL).keys():
        assert [other for other in imports(TREES[name]) if other.startswith(MODELS)] == [], name
        texts = {node.value for node in ast.walk(TREES[name]) if isinstance(node, ast.Constant)}
        assert texts & OF_ONE_MODEL == set(), name


def late_imports_without_the_lock(node, in_function=False):
    if isinstance(node, ast.With) and ast.unparse(node.items[0]) == "IMPORT_LOCK":
        return
    if in_function and isinstance(node, ast.Import | ast.ImportFrom):
        yield ast.unparse(node)
    for child in ast.iter_child_nodes(node):
        yield from late_imports_without_the_lock(child, in_function or isinstance(node, ast.FunctionDef))


def test_threads_take_turns_to_import():
    elsewhere = within(*NEVER_ON_A_SERVERS_THREAD, "components.server.job_callback")
    found = {
        name: list(late_imports_without_the_lock(TREES[name])) for name in TREES.keys() - elsewhere.keys()
    }
    assert {name: lines for name, lines in found.items() if lines} == {}


def names_in(requirements):
    return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in requirements}


def test_what_is_imported_is_declared_and_no_more():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    tops = {name.partition(".")[0] for tree in TREES.values() for name in imports(tree)}
    ours = {name.partition(".")[0] for name in TREES} | {"paretoscope"}
    providers = packages_distributions()
    imported = names_in(providers[top][0] for top in tops - ours - sys.stdlib_module_names)
    optional = names_in(project["optional-dependencies"]["cluster"])
    assert imported - optional == names_in(project["dependencies"])

    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    assert {line for line in lines if not line.startswith("#")} == {*project["dependencies"], "pytest>=8"}


def test_importing_the_package_loads_nothing_else(tmp_path):
    code = "import sys\nbefore = set(sys.modules)\nimport paretoscope\nprint(*set(sys.modules) - before)"
    loaded = {name.partition(".")[0] for name in run_python(code, tmp_path).stdout.split()}
    assert loaded - sys.stdlib_module_names == {"paretoscope"}
