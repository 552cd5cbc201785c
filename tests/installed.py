"""Uses an installed Paretoscope as a user would. `.ci/check-wheel` runs it away from the checkout."""

import base64
import json
import re
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("paretoscope"))
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def paretoscope(arguments):
    return subprocess.run([COMMAND, *arguments.split()], stdout=subprocess.PIPE, text=True, check=True).stdout


def call(outputs, source, value, wanted=None):
    named = [{"id": name, "property": "data"} for name in outputs]
    body = {
        "output": f"{outputs[0]}.data" if len(outputs) == 1 else f"..{outputs[0]}.data...{outputs[1]}.data..",
        "outputs": named[0] if len(outputs) == 1 else named,
        "inputs": [{"id": source, "property": "data", "value": value}],
    }
    request = urllib.request.Request(
        f"{url}_dash-update-component", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    return (
        json.load(OPENER.open(request, timeout=120))
        .get("response", {})
        .get(wanted or outputs[-1], {})
        .get("data")
    )


for model, small in (("ageing", "--population 20"), ("reservoir", "--population 4 --scenes 2")):
    paretoscope(f"run {model} {small} --generations 3 --out {model}")
    assert json.loads(paretoscope(f"front {model} --format json"))[0]["weights"]

with subprocess.Popen(
    [COMMAND, "serve", "--no-browser", "--port=0"], stderr=subprocess.PIPE, text=True
) as server:
    try:
        url = re.search(r"http://\S+", server.stderr.readline())[0]
        scripts = re.findall(r'(?:src|href)="([^"]+)"', OPENER.open(url).read().decode())
        assert any("pick.js" in script for script in scripts)
        assert all(script.startswith("/") and OPENER.open(url + script[1:]).read() for script in scripts)
        for panel, view in (
            ("surface", {"run": "gallery/ageing"}),
            ("trajectory", {"run": "gallery/reservoir"}),
            ("figure-4", {}),
        ):
            assert "figure" in call(["answer-0"], "ask-0", {"panel": panel, "view": view, "number": 1})
        for view in ({"page": "papers"}, {"run": "gallery/ageing", "tour": "ageing"}):
            assert "identity" in call(["answer-0"], "ask-0", {"panel": "page", "view": view, "number": 1})
        for what in ("front", "design", "page", "archive"):
            request = {
                "name": "export",
                "values": {"what": what},
                "view": {"run": "gallery/reservoir"},
                "at": 0,
            }
            assert len(base64.b64decode(call(["reply", "download"], "action", request)["content"])) > 1000
        values = {"model": "ageing", "population": 8, "generations": 3}
        key = call(
            ["reply", "download"],
            "action",
            {"name": "evolve", "values": values, "view": {}, "at": 0},
            "reply",
        )["job"]
        call(["job-ended"], "job", {"key": key})
        for _ in range(600):
            status = call(["answer-0"], "ask-0", {"panel": "status", "view": {"run": key}, "number": 1})
            if status["patch"]["state"] == "finished":
                break
            time.sleep(0.2)
        assert status["patch"]["state"] == "finished"
    finally:
        server.terminate()
