import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

SECTIONS = ("ageing", "exact", "reservoir", "server", "commands", "page", "study")
LONG = ("full",)  # about a quarter of an hour

if __name__ == "__main__":
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    if set(sys.argv[1:]) - {*SECTIONS, *LONG}:
        sys.exit(f"Sections: {', '.join(SECTIONS + LONG)}")
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n{name}", flush=True)
        module = {
            "page": "page",
            "server": "page",
            "commands": "commands",
            "study": "commands",
            "full": "commands",
        }.get(name, "kernels")
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PARETOSCOPE_WORKSPACE"] = str(Path(folder, "workspace"))
            for what, figure in getattr(import_module(f"tests.benchmarks.{module}"), name)(Path(folder)):
                print(f"  {what:<66} {figure}", flush=True)
