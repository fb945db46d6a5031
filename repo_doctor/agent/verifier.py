"""The step verifier: an error, an empty result or a cut-off one is never passed on as data."""

from typing import Any

from repo_doctor.core.case import Outcome, Result
from repo_doctor.core.evidence import Evidence
from repo_doctor.core.plan import Step


def verify_step(step: Step, result: Result[Any] | Exception) -> Outcome:
    if isinstance(result, Exception):
        return Outcome(step, "failed", reason=str(result) or type(result).__name__)
    if not result.complete or not all(map(_is_whole, result.citable)):
        return Outcome(step, "cut", reason="Its output was cut off.")
    if not result.data and not result.citable:
        return Outcome(step, "empty", None, "It found nothing.", result.searched, result.warnings)
    return Outcome(step, "ok", result, "", result.searched, result.warnings)


def _is_whole(lines: Evidence) -> bool:
    return lines.quote.count("\n") == lines.end_line - lines.start_line
