"""A paper's claim beside what the gallery shows. The verdict follows from the tests alone."""

import json
from collections.abc import Iterable
from pathlib import Path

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
        if all(passed):
            return "reproduced"
        return "partly" if any(passed) else "not reproduced"


def finding(
    key: str, claim: str, paper: str, ours: str, tests: dict[str, object], caveat: str = ""
) -> Finding:
    checks = [Check(test=test, passed=bool(passed)) for test, passed in tests.items()]
    return Finding(key=key, claim=claim, paper=paper, ours=ours, checks=checks, caveat=caveat)


def listed(values: Iterable[float], form: str = ".2f") -> str:
    return ", ".join(format(value, form) for value in values)


def read(gallery: Path) -> list[Finding]:
    return [Finding.parse(record) for record in json.loads((gallery / FILE).read_bytes())]
