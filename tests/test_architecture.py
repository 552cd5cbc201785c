import ast
import re
import shutil
import subprocess
import sys

import pytest

from tests.components.client import ask
from tests.support import ROOT, rows_of, serving

MODELS = (
    "paretoscope.engine.ageing",
    "paretoscope.engine.reservoir",
    "paretoscope.components.ageing",
    "paretoscope.components.reservoir",
)
FORBIDDEN = {
    "engine": ("dash", "plotly", "flask", "components", "cli", "pickle"),
    "engine/pareto": (
        *MODELS,
        "paretoscope.engine.runs",
        "paretoscope.engine.search",
        "paretoscope.engine.model",
    ),
    "engine/search": (*MODELS, "paretoscope.engine.runs", "paretoscope.engine.model"),
    "engine/runs": (*MODELS, "paretoscope.engine.studies", "paretoscope.engine.imports"),
    "engine/studies": MODELS,
    "engine/ageing": ("paretoscope.engine.reservoir", "paretoscope.engine.runs"),
    "engine/reservoir": ("paretoscope.engine.ageing", "paretoscope.engine.runs"),
    "components": ("cli",),
    "components/explore": MODELS,
    "components/studies": MODELS,
}


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [
                    ".".join(filter(None, (getattr(node, "module", ""), alias.name))) for alias in node.names
                ]
                assert not [name for name in names if name.startswith(FORBIDDEN[folder])], file


def test_the_docs_third_model_is_one_folder(tmp_path):
    for name in ("engine", "components", "cli", "assets"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.npz", "__pycache__"))
    app = [sys.executable, shutil.copy(ROOT / "app.py", tmp_path)]
    page = (ROOT / "docs" / "third-model.md").read_text("utf-8")
    (tmp_path / "engine" / "beam").mkdir()
    for name, code in zip(
        ("settings", "model"), re.findall(r"```python\n(.*?)```", page, re.DOTALL), strict=True
    ):
        (tmp_path / "engine" / "beam" / f"{name}.py").write_text(code, "utf-8")
    commands = [*re.findall(r"^    paretoscope (.*)", page, re.MULTILINE), "study beam --generations 3"]
    outputs = [
        subprocess.run(
            [*app, *command.split()], cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout
        for command in commands
    ]
    assert list(rows_of(outputs[1])[0]) == ["mass", "sag"] and len(rows_of(outputs[2])) == 2
    with serving(tmp_path / "space", tmp_path / "beams", app=app) as server:
        for panel in ("page", "evolve", "surface", "front", "hypervolume", "parallel"):
            assert "message" not in ask(server.url, panel, run="opened")
        assert "Beams" in str(ask(server.url, "evolve", run="opened"))
