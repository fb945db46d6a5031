"""The `verify` job: one step, whose verdicts are the answer."""

from collections.abc import Iterator

from repo_doctor.core.case import Analysis, Case
from repo_doctor.engines.local.leads import Lead, result_of
from repo_doctor.tools.citations import Citations


def leads(case: Case) -> Iterator[Lead]:
    yield Lead("Check each citation against the repository", Citations())


def analyze(case: Case) -> Analysis:
    result = result_of(Citations(), case)
    return Analysis(result.statements if result else ())
