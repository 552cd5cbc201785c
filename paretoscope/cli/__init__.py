"""The command line. Results go to standard output; progress and messages to standard error."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pkgutil import resolve_name

from paretoscope.cli.parser import parse
from paretoscope.engine.errors import UserError, explain


def main() -> None:
    # Paretoscope shares work between its own threads; BLAS threads would only fight them.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    sys.exit(run_command())


def run_command(argv: Sequence[str] | None = None) -> int:
    """Each command's module is imported only when it is called, which keeps `--help` quick."""
    try:
        with _whole_output():
            arguments = parse(list(sys.argv[1:] if argv is None else argv))
            return resolve_name(arguments.handler)(arguments) or 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 0
    except (UserError, OSError, MemoryError) as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130


@contextmanager
def _whole_output() -> Iterator[None]:
    """Standard output in UTF-8, which is written in full or raises.

    Python's own ignores a short write when unbuffered, and else may fail only as the process exits.
    """
    if sys.__stdout__ is None or sys.stdout is not sys.__stdout__:  # a program that calls us has its own
        yield
        return
    sys.__stdout__.flush()
    with (
        open(sys.__stdout__.fileno(), "w", encoding="utf-8", closefd=False) as output,
        redirect_stdout(output),
    ):
        yield
