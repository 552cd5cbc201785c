"""Tests both papers' claims on a gallery, and stores the findings in it.

This imports both models. To read stored findings, `verdicts` is enough.
"""

import json
from pathlib import Path

from paretoscope.engine.gallery import ageing_claims, reservoir_claims
from paretoscope.engine.gallery.verdicts import FILE, Finding
from paretoscope.engine.runs import files


def compute(gallery: Path) -> list[Finding]:
    return [*ageing_claims.findings(gallery), *reservoir_claims.findings(gallery)]


def write(gallery: Path) -> None:
    """Stored, because testing the claims needs compiled kernels and the Papers page must open at once."""
    records = [found.model_dump() for found in compute(gallery)]
    files.write_text(gallery / FILE, json.dumps(records, indent=1, ensure_ascii=False) + "\n")
