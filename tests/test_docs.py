"""The manual's commands and snippets work. Run this file to rewrite the settings page."""

import re
import shlex
from pathlib import Path

import pytest

import paretoscope
from paretoscope.cli import run_command
from paretoscope.components.running.forms import as_text
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.reservoir.model import ReservoirModel
from tests.support import ROOT, run_python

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


def listings(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_python_listings_run(tmp_path):
    """Those that start with an import; the others wait for a user."""
    code = "\n".join(listing for listing in listings("python.md") if listing.startswith("import"))
    result = run_python(code, tmp_path)
    assert "regeneration" in result.stdout


def test_the_listings_of_the_example_model_are_its_files():
    package = ROOT / "examples" / "beam" / "paretoscope_beam"
    assert listings("models.md")[0] == (package / "__init__.py").read_text("utf-8")
    assert listings("panels.md")[0] == (package / "views.py").read_text("utf-8")


def test_every_public_name_is_documented_and_can_be_imported():
    page = (DOCS / "python.md").read_text("utf-8")
    for name in paretoscope.__all__:
        assert f"`{name}" in page
        assert getattr(paretoscope, name).__name__ == name


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
        for target in re.findall(r"\]\(([^)#]+)", prose):
            assert (page.parent / target).exists(), (page, target)


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(settings_page(), "utf-8")
