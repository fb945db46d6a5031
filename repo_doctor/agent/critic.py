"""When the critic is asked, and which of its objections may stop a plan. A model decides neither."""

from repo_doctor.core.case import Case
from repo_doctor.core.plan import Objection, Plan
from repo_doctor.engines.engine import Engine
from repo_doctor.tools.tool import tool_named

_BLOCKING = {
    "balanced": ("unsafe",),
    # "incomplete" is in neither: the next plan can add what is missing.
    "strict": ("unsafe", "irrelevant", "redundant", "too_broad"),
}
_CHEAP_STEPS = 3


def criticise(plan: Plan, case: Case, engine: Engine) -> tuple[tuple[Objection, ...], bool]:
    """The objections to a plan that has passed the gates, and whether they block it."""
    strictness = case.request.options.strictness
    if not plan.by_model or (strictness != "strict" and _is_cheap_and_read_only(plan)):
        return (), False
    objections = tuple(engine.criticise(case, plan))
    return objections, any(objection.kind in _BLOCKING[strictness] for objection in objections)


def _is_cheap_and_read_only(plan: Plan) -> bool:
    return len(plan.steps) <= _CHEAP_STEPS and not any(tool_named(step.tool).runs_code for step in plan.steps)
