"""The system's Firefox, over its Marionette protocol: Playwright drives only a build of its own."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.support import wait_for

PREFERENCES = {
    "marionette.port": 0,
    "webgl.force-enabled": True,
    "network.dns.disabled": True,  # so it fetches nothing for itself
}


def find_firefox():
    """The command, if there is a Firefox and a screen for it. Without a screen it has no WebGL."""
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    if firefox and shutil.which("xvfb-run"):
        return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x900x24", firefox]
    return [firefox] if firefox and os.environ.get("DISPLAY") else None


class Firefox:
    def __init__(self, port):
        self._stream = socket.create_connection(("127.0.0.1", port), timeout=120).makefile("rwb")
        self._receive()
        self.send("NewSession")

    def send(self, command, **arguments):
        message = json.dumps([0, 0, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result

    def evaluate(self, expression):
        return self.send(
            "ExecuteScript", script=f"return window.eval({json.dumps(expression)})", sandbox=None
        )["value"]

    def drag(self, start, end):
        moves = [
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 100} for x, y in (start, end)
        ]
        steps = [moves[0], {"type": "pointerDown", "button": 0}, moves[1], {"type": "pointerUp", "button": 0}]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def _receive(self):
        length = b""
        while (letter := self._stream.read(1)) not in (b":", b""):
            length += letter
        return json.loads(self._stream.read(int(length)))


@contextmanager
def running_firefox(command, profile):
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    arguments = ["--marionette", "--no-remote", "--profile", profile, "--width=1400", "--height=880"]
    process = subprocess.Popen([*command, *arguments], env=os.environ | {"HOME": str(profile)})
    port = profile / "MarionetteActivePort"
    try:
        yield Firefox(int(wait_for(lambda: port.exists() and port.read_text())))
    finally:
        for each in (*psutil.Process(process.pid).children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.terminate()
        process.wait()
