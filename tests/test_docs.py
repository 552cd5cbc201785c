"""The manual's commands and snippets work. Run this file to rewrite the settings page."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from paretoscope.cli import run_command
from paretoscope.components.running.forms import as_text
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.reservoir.model import ReservoirModel
from tests.components.client import ask
from tests.support import ROOT, wait_for

DOCS = ROOT / "docs"


def settings_page():
    lines = [
        "# Settings",
        "",
        "Each is a flag of `run` and `study`, a box in the page, and a field of the model's settings class.",
    ]
    for model in (AgeingModel, ReservoirModel):
        settings = model.settings_class
        lines += ["", f"## {model.label}", "", "| Flag | Default | Range | Meaning |", "|---|---|---|---|"]
        for name in model.setting_names():
            field, limits = settings.model_fields[name], settings.limits(name)
            span = "{:,} to {:,}".format(*limits) if limits else ""
            lines.append(
                f"| `--{name.replace('_', '-')}` | {as_text(field.default)} | {span} | {field.title}. "
                f"{field.description} |"
            )
    return "\n".join(
        [
            *lines,
            "",
            "Products of settings that would exhaust memory are refused with a message that gives the limit.",
            "",
        ]
    )


def test_the_settings_page_is_current():
    assert (DOCS / "settings.md").read_text("utf-8") == settings_page()


@pytest.mark.parametrize("name", ["commands", "studies", "your-fronts"])
def test_the_commands_run(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("results.csv").write_text("name,cost,mass,yield\na,1,2,3\nb,2,1,4\n")
    commands = re.findall(r"^    paretoscope (.*)", (DOCS / f"{name}.md").read_text("utf-8"), re.MULTILINE)
    assert commands
    for command in commands:
        arguments, _, target = command.partition(" > ")
        assert run_command(shlex.split(arguments)) == 0, command
        Path(target or "output").write_text(capsys.readouterr().out, "utf-8")


def test_the_python_snippet_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", (DOCS / "commands.md").read_text("utf-8"), re.DOTALL)[1], {})
    assert "regeneration" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_explore_opens_a_data_frame_in_the_dashboard(tmp_path):
    code = (
        "import app, pandas; app.explore(pandas.DataFrame({'a, b': [1, 2], 'c': "
        "[1, 5]}), ['a, b', 'c'], ['c'], '--no-browser')"
    )
    log = tmp_path / "log"
    with (
        log.open("w") as file,
        subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stderr=file) as process,
    ):
        try:
            url = wait_for(lambda: re.search(r"http://\S+", log.read_text()))[0]
            assert ask(url, "surface", run=ask(url, "page")["patch"]["run"])["note"].startswith(
                "2 of 2 designs"
            )
        finally:
            process.send_signal(2)
    assert process.returncode == 0


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(settings_page(), "utf-8")
