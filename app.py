"""Runs Paretoscope from a clone: `python app.py` takes the arguments of the `paretoscope` command."""

from paretoscope.cli import main

if __name__ == "__main__":
    main()
