import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

MODULES = {
    "ageing": "kernels",
    "exact": "kernels",
    "reservoir": "kernels",
    "server": "page",
    "commands": "commands",
    "page": "page",
    "audience": "load",
    "largest": "load",
    "study": "commands",
    "library": "kernels",
    "full": "commands",
}
LONG = ("library", "full")  # only on request

if __name__ == "__main__":
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    if set(sys.argv[1:]) - MODULES.keys():
        sys.exit(f"Sections: {', '.join(MODULES)}")
    for name in sys.argv[1:] or [name for name in MODULES if name not in LONG]:
        print(f"\n{name}", flush=True)
        section = getattr(import_module(f"tests.benchmarks.{MODULES[name]}"), name)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PARETOSCOPE_WORKSPACE"] = str(Path(folder, "workspace"))
            for what, figure in section(Path(folder)):
                print(f"  {what:<66} {figure}", flush=True)
