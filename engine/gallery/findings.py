"""A paper's claim beside what the gallery shows. The verdict follows from the tests alone."""

import json
from collections.abc import Iterable
from pathlib import Path

from paretoscope.engine.runs import files
from paretoscope.engine.settings import Strict

FILE = "findings.json"


class Check(Strict):
    test: str
    passed: bool


class Finding(Strict):
    key: str
    claim: str
    paper: str  # the paper's numbers
    ours: str
    checks: list[Check]
    caveat: str = ""

    @property
    def verdict(self) -> str:
        passed = [check.passed for check in self.checks]
        return "reproduced" if all(passed) else "partly" if any(passed) else "not reproduced"


def finding(
    key: str, claim: str, paper: str, ours: str, tests: dict[str, object], caveat: str = ""
) -> Finding:
    checks = [Check(test=test, passed=bool(passed)) for test, passed in tests.items()]
    return Finding(key=key, claim=claim, paper=paper, ours=ours, checks=checks, caveat=caveat)


def listed(values: Iterable[float], form: str = ".2f") -> str:
    return ", ".join(format(value, form) for value in values)


def compute(gallery: Path) -> list[Finding]:
    from paretoscope.engine.gallery import ageing_claims, reservoir_claims

    return [*ageing_claims.findings(gallery), *reservoir_claims.findings(gallery)]


def write(gallery: Path) -> None:
    """Stored, because testing the claims needs compiled kernels and the Papers page must open at once."""
    records = [finding.model_dump() for finding in compute(gallery)]
    files.write_text(gallery / FILE, json.dumps(records, indent=1, ensure_ascii=False) + "\n")


def read(gallery: Path) -> list[Finding]:
    return [Finding.parse(record) for record in json.loads((gallery / FILE).read_bytes())]
