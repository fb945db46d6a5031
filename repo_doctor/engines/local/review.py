"""The review job: checks, then lint and tests, and a summary."""

from collections.abc import Iterator

from repo_doctor.core.case import Analysis, Case
from repo_doctor.engines.local.leads import Lead
from repo_doctor.tools.check import Check


def leads(case: Case) -> Iterator[Lead]:
    yield Lead("Find what the change breaks", Check())


def analyze(case: Case) -> Analysis:
    """A review adds no judgement of its own to what its tools computed."""
    return Analysis(tuple(claim for result in case.results for claim in result.statements))
