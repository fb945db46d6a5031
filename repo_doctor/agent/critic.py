"""When the critic is asked, and which of its objections may stop a plan."""

from repo_doctor.core.case import Case
from repo_doctor.core.plan import Objection, Plan
from repo_doctor.engines.engine import Engine


def criticise(plan: Plan, case: Case, engine: Engine) -> tuple[tuple[Objection, ...], bool]:
    """The objections, and whether they block."""
    objections = tuple(engine.criticise(case, plan))
    return objections, bool(objections) and case.request.options.strictness == "strict"
