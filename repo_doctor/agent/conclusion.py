"""Puts a finished investigation into a report."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from repo_doctor.agent.reviewer import Reviewed
from repo_doctor.core.case import Case
from repo_doctor.core.errors import DoctorError
from repo_doctor.core.plan import Plan
from repo_doctor.core.report import PlannedStep, Report, Status
from repo_doctor.engines.engine import Engine
from repo_doctor.tools.workspace import Workspace

_DECIDING_TOOL = {"review": "check", "verify": "citations"}
_BLOCKING = {"error": ("error",), "warning": ("error", "warning"), "never": ()}


def planned(case: Case, plan: Plan, engine: Engine, workspace: Workspace) -> Report:
    steps = tuple(PlannedStep(1, step, "planned") for step in plan.steps)
    warnings = (*workspace.warnings, *engine.warnings)
    return Report(task=case.task, status="planned", engine=engine.name, steps=steps, warnings=warnings)


def conclude(case: Case, reviewed: Reviewed, engine: Engine, workspace: Workspace) -> Report:
    status = _status(case, reviewed)
    from_steps = [warning for outcome in case.outcomes for warning in outcome.warnings]
    failures = [f"A {found.step.tool} step failed: {found.reason}" for found in case.outcomes if found.went_wrong]
    searched = [*(search for outcome in case.outcomes for search in outcome.searched), *reviewed.searched]
    return Report(
        task=case.task,
        status=status,
        engine=engine.name,
        claims=reviewed.findings,
        suspects=reviewed.suspects,
        question=reviewed.question if status == "needs_input" else None,
        rejected=tuple(dict.fromkeys((*case.rejected, *reviewed.rejected))),
        warnings=tuple(dict.fromkeys((*workspace.warnings, *from_steps, *failures, *engine.warnings))),
        usage=replace(engine.usage, steps=len(case.outcomes), replans=sum(turn.needs_retry for turn in case.rounds)),
        searched=tuple(dict.fromkeys(searched)),
        steps=tuple(_steps(case)),
        citations=_decided(case) if case.task == "verify" else (),
    )


def _status(case: Case, reviewed: Reviewed) -> Status:
    if case.task == "review":
        blocking = _BLOCKING[_decided(case).fail_on]
        blocked = any(found.basis == "checked" and found.severity in blocking for found in reviewed.findings)
        return "blocked" if blocked else "passed"
    if case.task == "verify":
        return "passed" if all(found.status in ("holds", "exists") for found in _decided(case)) else "blocked"
    if reviewed.question:
        return "needs_input"
    if reviewed.findings or reviewed.suspects:
        return "answered"
    if case.outcomes and all(outcome.went_wrong for outcome in case.outcomes):
        raise DoctorError(f"Nothing could be searched: {case.outcomes[-1].reason}")
    return "not_found"


def _decided(case: Case) -> Any:
    """The data of the step on which a pass depends: a check that did not run is not a pass."""
    outcomes = [outcome for outcome in case.outcomes if outcome.step.tool == _DECIDING_TOOL[case.task]]
    for outcome in outcomes:
        if outcome.result:
            return outcome.result.data
    raise DoctorError(f"The {case.task} could not be done: {outcomes[-1].reason if outcomes else 'no check ran.'}")


def _steps(case: Case) -> Iterator[PlannedStep]:
    for number, turn in enumerate(case.rounds, 1):
        yield from (PlannedStep(number, outcome.step, outcome.verdict, outcome.reason) for outcome in turn.outcomes)
        for step in turn.plan.steps if turn.blocked else ():
            reasons = (found.reason for found in turn.objections if found.step_id in (step.id, None))
            yield PlannedStep(number, step, "refused", " ".join(reasons))
