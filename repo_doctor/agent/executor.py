"""Runs the steps of an approved plan, in the order that their dependencies ask for."""

from graphlib import TopologicalSorter
from typing import Any

from repo_doctor.agent.verifier import verify_step
from repo_doctor.core.case import Case, Outcome, Result
from repo_doctor.core.errors import ToolError, TransientError
from repo_doctor.core.plan import Plan, Step
from repo_doctor.tools.tool import tool_named
from repo_doctor.tools.workspace import Workspace


def execute(plan: Plan, case: Case, workspace: Workspace) -> tuple[Outcome, ...]:
    steps = {step.id: step for step in plan.steps}
    needs = {step.id: [earlier for earlier in step.depends_on if earlier in steps] for step in plan.steps}
    outcomes: list[Outcome] = []
    for step in map(steps.__getitem__, TopologicalSorter(needs).static_order()):
        if any(outcome.went_wrong and outcome.step.id in step.depends_on for outcome in outcomes):
            outcomes.append(Outcome(step, "failed", reason="A step that it depends on failed."))
        else:
            outcomes.append(verify_step(step, _attempt(step, workspace)))
        workspace.observer.event(outcomes[-1])
    return tuple(outcomes)


def _attempt(step: Step, workspace: Workspace) -> Result[Any] | ToolError:
    call = tool_named(step.tool).model_validate(step.arguments)
    try:
        try:
            return call.run(workspace)
        except TransientError:
            return call.run(workspace)
    except ToolError as error:
        return error
