"""Paretoscope's entry point: `python app.py` opens the dashboard, `python app.py --help` lists the commands."""

import os
import sys


def main() -> None:
    # Paretoscope shares work between its own threads; BLAS threads would only fight them.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    from cli import run_command

    sys.exit(run_command())


if __name__ == "__main__":
    main()
