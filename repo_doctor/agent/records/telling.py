"""A record in words."""

from collections.abc import Iterator

from repo_doctor.agent.records.reading import Record, RecordedPlan
from repo_doctor.core.untrusted import shortened

_HEADLINE_CHARS = 70


def headline(record: Record) -> str:
    text = shortened(" ".join(record.text.split()), _HEADLINE_CHARS)
    return f"{record.id}  {record.task or 'ask':7}  {record.status:11}  {text}".rstrip()


def account(record: Record) -> Iterator[str]:
    yield headline(record)
    yield _cost(record)
    if record.route:
        yield f"Routed to {record.task}: {record.route}"
    yield from _rejections(record, 0)
    for number, plan in enumerate(record.plans, 1):
        yield f"\nPlan {number}, by {'the model' if plan.by == 'model' else 'rules'}"
        if number > 1:
            yield from _revision(record.plans[number - 2], plan, number - 1)
        yield from _steps(plan)
        yield from _rejections(record, number)
    for title, lines in (
        ("Claims", [f"{found.path}:{found.line}  {found.text}" for found in record.claims]),
        ("Suspects", [f"{found.path}:{found.line}  {found.text}" for found in record.suspects]),
        ("Question", [record.question] if record.question else []),
        ("Warnings", record.warnings),
        ("Error", [record.error] if record.error else []),
    ):
        if lines:
            yield from (f"\n{title}", *(f"  {line}" for line in lines))


def _cost(record: Record) -> str:
    parts = (f"{record.seconds:g} s", record.engine and f"engine {record.engine}")
    return ", ".join(filter(None, (*parts, record.usage.in_words if record.usage.model_calls else None)))


def _revision(before: RecordedPlan, plan: RecordedPlan, number: int) -> Iterator[str]:
    """What became of the steps that the plan before left undone. Steps are the same when their actions are."""
    undone = {step.action: step.id for step in before.steps if step.verdict not in ("ok", "empty")}
    if not undone:
        return
    actions = {step.action: step.id for step in plan.steps}
    changes = {
        "drops": [step_id for action, step_id in undone.items() if action not in actions],
        "keeps": [f"{step_id} as {actions[action]}" for action, step_id in undone.items() if action in actions],
        "adds": [step_id for action, step_id in actions.items() if action not in undone],
    }
    yield f"  Revises plan {number}: " + "; ".join(f"{verb} {', '.join(ids)}" for verb, ids in changes.items() if ids)


def _steps(plan: RecordedPlan) -> Iterator[str]:
    for step in plan.steps:
        after = f" (after {', '.join(step.depends_on)})" if step.depends_on else ""
        yield f"  {step.id:4} {step.verdict or 'not run':8} {step.purpose}{after}"
        yield from (f"{'':16}{detail}" for detail in (step.action, step.reason) if detail)
    for objection in plan.objections:
        yield f"  Objection to {objection.step or 'the plan'} ({objection.kind}): {objection.reason}"


def _rejections(record: Record, after_plan: int) -> Iterator[str]:
    for rejection in record.rejected:
        if rejection.after_plan == after_plan:
            yield from (f"  Rejected: {rejection.text}", f"   because: {rejection.reason}")
