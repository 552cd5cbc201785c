"""The command line. Results go to standard output; progress and messages to standard error."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cli.parser import build_parser, with_command
from engine.errors import UserError, explain


def run_command(argv: Sequence[str] | None = None) -> int:
    """Each command's module is imported only when it is called, which keeps `--help` quick."""
    arguments = build_parser().parse_args(with_command(list(sys.argv[1:] if argv is None else argv)))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are UTF-8 in any locale
    module, function = arguments.handler.split(":")
    try:
        return getattr(import_module(f"cli.{module}"), function)(arguments) or 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UserError, OSError, MemoryError) as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
