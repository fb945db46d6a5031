"""What is wrong at each place that a bad value passes. A judge takes a trail, and gives its findings."""

from collections.abc import Iterator

from repo_doctor.analysis.flow.judges import handover, keys, lifetime, makers, objects, settings
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.trail import Finding, Trail


def findings_at(program: Program, trail: Trail) -> Iterator[Finding]:
    for module in (handover, keys, makers, lifetime, objects, settings):
        yield from module.judge(program, trail)
