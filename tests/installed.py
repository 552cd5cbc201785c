"""Uses an installed Paretoscope as a user would. `.ci/check-wheel` runs it away from the checkout."""

import base64
import json
import re
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from client import act, ask  # a copy of components/client.py

COMMAND = str(Path(sys.executable).with_name("paretoscope"))
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def paretoscope(arguments):
    return subprocess.run([COMMAND, *arguments.split()], stdout=subprocess.PIPE, text=True, check=True).stdout


def check_commands():
    for model, small in (("ageing", "--population 20"), ("reservoir", "--population 4 --scenes 2")):
        paretoscope(f"run {model} {small} --generations 3 --out {model}")
        assert json.loads(paretoscope(f"front {model} --format json"))[0]["weights"]


def check_pages(url):
    scripts = re.findall(r'(?:src|href)="([^"]+)"', OPENER.open(url).read().decode())
    assert any("pick.js" in script for script in scripts)
    assert all(script.startswith("/") and OPENER.open(url + script[1:]).read() for script in scripts)
    assert "figure" in ask(url, "surface", run="gallery/ageing")
    assert "figure" in ask(url, "trajectory", run="gallery/reservoir")
    assert "figure" in ask(url, "figure-4")
    assert "identity" in ask(url, "page", page="papers")
    assert "identity" in ask(url, "page", run="gallery/ageing", tour="ageing")


def check_exports(url):
    for what in ("front", "design", "page", "archive"):
        reply = act(url, "export", {"what": what}, run="gallery/reservoir")
        assert len(base64.b64decode(reply["download"]["content"])) > 1000


def check_evolve(url):
    reply = act(url, "evolve", {"model": "ageing", "population": 8, "generations": 3}, run="gallery/ageing")
    assert "job" in reply, reply
    deadline = time.monotonic() + 120
    while (state := ask(url, "status", run=reply["job"])["patch"]["state"]) != "finished":
        assert time.monotonic() < deadline, state
        time.sleep(0.2)


check_commands()
with subprocess.Popen(
    [COMMAND, "serve", "--no-browser", "--port=0"], stderr=subprocess.PIPE, text=True
) as server:
    try:
        url = re.search(r"http://\S+", server.stderr.readline())[0]
        for check in (check_pages, check_exports, check_evolve):
            check(url)
    finally:
        server.terminate()
