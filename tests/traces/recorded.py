"""Real traces, and the programs that printed them."""

import json
from pathlib import Path

from repo_doctor.core.text import decode

ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / "fixtures_repos"
_DATA = ROOT / "benchmarks/data/traces"

CASES = [json.loads(line) for line in (_DATA / "cases.jsonl").read_text().splitlines()]
RAW = [case for case in CASES if case["form"] == "raw"]


def trace(case):
    return decode((_DATA / case["trace"]).read_bytes())


def trace_numbered(number):
    return trace(CASES[number - 1])


def output(name):
    """What a real tool printed about `fixtures_repos/cart`."""
    return (Path(__file__).parent / "output" / f"{name}.txt").read_text()
