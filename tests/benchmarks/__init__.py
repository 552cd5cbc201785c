"""Benchmarks: `python -m tests.benchmarks [SECTION ...]`. They print figures and assert nothing."""
