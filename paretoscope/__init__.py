"""Evolve designs against several costs at once, and explore the Pareto fronts. See `docs/python.md`."""

from pathlib import Path

__version__ = "0.2.0"

# In a clone, `engine`, `components` and `assets` stand beside this folder. A wheel has them inside it.
if not Path(__file__).with_name("engine").is_dir():
    __path__.append(str(Path(__file__).parents[1]))
