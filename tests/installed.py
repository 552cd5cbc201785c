"""Uses an installed Paretoscope as a user would. `.ci/check-wheel` runs it away from the checkout.

Its argument is the manual's folder. The example model must be installed too.
"""

import base64
import json
import re
import subprocess
import sys
import time
import urllib.request
from importlib import metadata
from pathlib import Path
from urllib.parse import urljoin

from client import act, ask  # a copy of components/client.py

COMMAND = str(Path(sys.executable).with_name("paretoscope"))
DOCS = Path(sys.argv[1])
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def paretoscope(arguments):
    return subprocess.run([COMMAND, *arguments.split()], stdout=subprocess.PIPE, text=True, check=True).stdout


def check_contents():
    """One import name, typed; and no test tool among the requirements."""
    files = [file.as_posix() for file in metadata.files("paretoscope")]
    assert {file.split("/")[0] for file in files if ".dist-info" not in file} == {"paretoscope", ".."}
    assert "paretoscope/py.typed" in files
    assert not [line for line in metadata.requires("paretoscope") if "pytest" in line]


def check_the_manuals_python():
    """In a project that has modules of its own under the names of our folders."""
    for name in ("engine/__init__.py", "components/__init__.py", "assets/__init__.py", "cli.py"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("MINE = True\n")
    listings = re.findall(r"```python\n(import.*?)```", (DOCS / "python.md").read_text("utf-8"), re.DOTALL)
    ending = """
import components, engine
assert engine.MINE and components.MINE
with paretoscope.explore(run, browser=False, wait=False) as view:
    assert view.row == paretoscope.pick(front, [4, 0.009, 2])
"""
    Path("app.py").write_text("\n".join([*listings, ending]), "utf-8")
    assert "regeneration" in subprocess.check_output([sys.executable, "app.py"], text=True)


def check_the_example_models_commands():
    commands = re.findall(r"^    paretoscope (.*)", (DOCS / "models.md").read_text("utf-8"), re.MULTILINE)
    _, picked, studied = map(paretoscope, commands)
    assert picked.startswith("mass,sag\n")
    assert [line.split(",")[0] for line in studied.splitlines()] == ["load", "1.0", "2.0", "4.0"]
    paretoscope("run beam --load 2 --seconds 0.001 --out broken")
    assert paretoscope("front broken") != paretoscope("front beams")
    paretoscope("resume broken")
    assert paretoscope("front broken") == paretoscope("front beams")


def check_commands():
    for model, small in (("ageing", "--population 20"), ("reservoir", "--population 4 --scenes 2")):
        paretoscope(f"run {model} {small} --generations 3 --out {model}")
        assert json.loads(paretoscope(f"front {model} --format json"))[0]["weights"]


def check_pages(url):
    scripts = re.findall(r'(?:src|href)="([^"]+)"', OPENER.open(url).read().decode())
    assert any("pick.js" in script for script in scripts)
    assert all("//" not in script and OPENER.open(urljoin(url, script)).read() for script in scripts)
    assert "figure" in ask(url, "surface", run="gallery/ageing")
    assert "figure" in ask(url, "trajectory", run="gallery/reservoir")
    assert "figure" in ask(url, "figure-4")
    assert "identity" in ask(url, "page", page="papers")
    assert "identity" in ask(url, "page", run="gallery/ageing", tour="ageing")


def check_exports(url):
    for what in ("front", "design", "page", "archive"):
        reply = act(url, "export", {"what": what}, run="gallery/reservoir")
        assert len(base64.b64decode(reply["download"]["content"])) > 1000


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def signals(url, key):
    return ask(url, "status", run=key)["patch"]


def check_evolve(url):
    key = act(url, "evolve", {"model": "ageing", "population": 8, "generations": 3}, run="gallery/ageing")[
        "job"
    ]
    wait_for(lambda: signals(url, key)["state"] == "finished")


def check_the_example_model(url):
    key = act(url, "evolve", {"model": "beam", "generations": 100_000}, run="gallery/ageing")["job"]
    for load in (3, 5):
        wait_for(lambda: signals(url, key)["state"] == "running")
        assert "error" not in act(url, "steer", {"load": load}, run=key)
        wait_for(lambda load=load: signals(url, key)["in_force"] == {"load": load})
        act(url, "request", {"key": key, "request": "stop"})
        wait_for(lambda: signals(url, key)["state"] == "stopped")
        assert "figure" in ask(url, "beam-section", run=key)
        act(url, "resume", {"key": key})
    act(url, "request", {"key": key, "request": "stop"})

    form = {"model": "beam", "load": "1, 3", "generations": 3}
    study = act(url, "start-study", form, **act(url, "estimate", form)["patch"])["job"]
    wait_for(lambda: json.dumps(ask(url, "outcomes", study=study)).count('"Open"') == 2)


check_contents()
check_the_manuals_python()
check_the_example_models_commands()
check_commands()
with subprocess.Popen(
    [COMMAND, "serve", "--no-browser", "--port=0"], stderr=subprocess.PIPE, text=True
) as server:
    try:
        url = re.search(r"http://\S+", server.stderr.readline())[0]
        for check in (check_pages, check_exports, check_evolve, check_the_example_model):
            check(url)
    finally:
        server.terminate()
