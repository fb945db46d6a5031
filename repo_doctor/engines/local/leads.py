"""Leads: what is worth finding out next, and how to read what earlier steps found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from repo_doctor.core.case import Case, Result
from repo_doctor.core.plan import Plan, Step
from repo_doctor.tools.tool import Tool

Data = TypeVar("Data")


@dataclass(frozen=True)
class Lead:
    """One thing to find out. It is closed once its call, or one of that call's fallbacks, has run well."""

    purpose: str
    call: Tool[Any]


def plan_for(leads: Iterable[Lead], case: Case) -> Plan:
    """A step for each open lead, never one that has already failed."""
    taken = sum(len(turn.plan.steps) for turn in case.rounds)
    steps: dict[str, Step] = {}
    for lead in leads:
        if (call := _next_way(lead.call, case)) and len(steps) < case.request.limits.steps_per_plan:
            step = call.step(f"s{taken + len(steps) + 1}", lead.purpose)
            steps.setdefault(step.action, step)
    return Plan(tuple(steps.values()))


def is_closed(call: Tool[Any], case: Case) -> bool:
    """Whether nothing more can be learnt from a call: it gave its result, was empty, or failed every way."""
    return _next_way(call, case) is None


def result_of(call: Tool[Data], case: Case) -> Result[Data] | None:
    """The usable result of a call or of one of its fallbacks."""
    usable = {outcome.step.action: outcome.result for outcome in case.outcomes if outcome.result}
    return next((usable[action] for _, action in _ways(call) if action in usable), None) if usable else None


def results_of(tool: type[Tool[Data]], case: Case) -> list[Result[Data]]:
    """Every usable result of one tool, whoever planned the step."""
    return [outcome.result for outcome in case.outcomes if outcome.result and outcome.step.tool == tool.tool_name()]


def _next_way(call: Tool[Any], case: Case) -> Tool[Any] | None:
    went_wrong = {outcome.step.action: outcome.went_wrong for outcome in case.outcomes}
    for way, action in _ways(call):
        if action not in went_wrong:
            return way
        if not went_wrong[action]:
            break
    return None


def _ways(call: Tool[Any] | None) -> Iterator[tuple[Tool[Any], str]]:
    while call:
        yield call, call.step("", "").action
        call = call.fallback()
