import subprocess
import sys

import pytest

from tests.support import ROOT

SLOW = ("sklearn", "pymoo", "igraph", "pandas", "scipy.stats")


@pytest.mark.parametrize("module", ["reservoir.analysis", "search.nsga2", "pareto.front", "gallery.findings"])
def test_slow_libraries_wait_until_they_are_used(module):
    code = f"import sys, paretoscope.engine.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert [name for name in SLOW if name in loaded] == []
