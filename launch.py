"""Sets up a private environment in .venv when needed, and then runs Paretoscope or its tests.

python launch.py [arguments of paretoscope]
python launch.py test [arguments of pytest]
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(wanted: list[str]) -> None:
    """Install what an earlier launch has not. The record is written last, so a broken set-up is redone."""
    record = VENV / "installed.txt"
    installed = record.read_text("utf-8").splitlines() if record.exists() else []
    if set(wanted) <= set(installed):
        return
    print(f"Setting up {VENV}; this takes a minute or two, once.", file=sys.stderr)
    steps = [] if installed else [[sys.executable, "-m", "venv", str(VENV)]]
    # The newest numba has no wheels for Intel Macs, and building it would need LLVM.
    steps.append([str(PYTHON), "-m", "pip", "install", "--quiet", "--prefer-binary", *wanted])
    for step in steps:
        if subprocess.call(step, stdout=sys.stderr):
            sys.exit("The set-up failed, for the reason above.")
    record.write_text("\n".join(wanted), "utf-8")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Paretoscope needs Python 3.11 or newer.")
    import tomllib

    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    wanted = [line for line in lines if line and not line.startswith("#")]
    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        wanted += project["optional-dependencies"]["dev"]
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
        os.chdir(ROOT)
    else:
        command = [str(PYTHON), str(ROOT / "app.py"), *arguments]
    install(wanted)
    if os.name == "nt":  # there, exec would hand the prompt back at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
