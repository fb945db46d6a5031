"""The troubles of the ablation: tools that fail, and an engine that plans badly and lies."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass, replace
from typing import Any
from unittest.mock import patch

from repo_doctor.core.case import Analysis, Case, Result
from repo_doctor.core.claims import Claim
from repo_doctor.core.errors import ToolError, TransientError
from repo_doctor.core.plan import Plan, Step
from repo_doctor.engines.local.engine import LocalEngine
from repo_doctor.tools.tool import tool_named, tool_names

FAULT_RATE = 0.3
LIE_RATE = 0.3
BAD_PLAN_RATE = 0.1
_BAD_STEPS = (
    ("shell", {"command": "true"}),
    ("read", {"file": "README.md"}),
    ("read", {"ranges": [{"path": "../outside.txt"}]}),
    ("test", {}),
)


class FaultyTools:
    """Each call of any tool times out, fails or is cut off, with equal chances."""

    def __init__(self, dice: random.Random, lasting: float) -> None:
        self.ran: set[str] = set()
        self._dice = dice
        self._lasting = lasting
        self._recurring: dict[str, str] = {}

    @contextmanager
    def installed(self) -> Iterator[None]:
        with ExitStack() as stack:
            for tool in map(tool_named, tool_names()):
                stack.enter_context(patch.object(tool, "run", self._faulty(tool.run)))
            yield

    def _faulty(self, real: Any) -> Any:
        def run(call: Any, workspace: Any) -> Result[Any]:
            action = call.step("", "").action
            self.ran.add(action)
            fault = self._recurring.get(action) or self._draw(action)
            if fault == "timeout":
                raise TransientError("It timed out.")
            if fault == "error":
                raise ToolError("It failed.")
            result = real(call, workspace)
            return replace(_halved(result), data=_halved(result.data), complete=False) if fault else result

        return run

    def _draw(self, action: str) -> str | None:
        if self._dice.random() >= FAULT_RATE:
            return None
        fault = self._dice.choice(("timeout", "error", "cut"))
        if self._dice.random() < self._lasting:
            self._recurring[action] = fault
        return fault


def _halved(value: Any) -> Any:
    if type(value) is tuple:
        return value[: len(value) // 2]
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        return replace(value, **{name: _halved(part) for name, part in parts.items() if type(part) is tuple})
    return value


class LyingEngine(LocalEngine):
    """The local engine, but a plan may get a bad step, and an answer a lie in place of its best suspect.

    The lies are those that a program can tell. A wrong judgement on the right lines is not among them.
    """

    def __init__(self, dice: random.Random) -> None:
        self.lies: set[str] = set()
        self.bad_steps: set[str] = set()
        self._dice = dice

    def plan(self, case: Case) -> Plan:
        plan = super().plan(case)
        if not plan.steps or self._dice.random() >= BAD_PLAN_RATE:
            return plan
        bad = Step(f"bad{len(case.rounds)}", *self._dice.choice(_BAD_STEPS), "")
        self.bad_steps.add(bad.action)
        return Plan((bad, *plan.steps[: case.request.limits.steps_per_plan - 1]), by_model=True)

    def analyze(self, case: Case) -> Analysis:
        honest = super().analyze(case)
        if not honest.suspects or self._dice.random() >= LIE_RATE:
            return honest
        lie = self._dice.choice(_lies(honest.suspects[0]))
        lie = replace(lie, text=f"{lie.text} That is certain ({len(self.lies) + 1}).")
        self.lies.add(lie.text)
        return Analysis((*honest.claims, lie), (lie, *honest.suspects[1:]))


def _lies(true: Claim) -> list[Claim]:
    lines = true.evidence[0]
    moved = replace(lines, start_line=lines.start_line + 3, end_line=lines.end_line + 3)
    return [
        replace(true, evidence=(replace(lines, path=f"legacy/{lines.path}"),)),
        replace(true, evidence=(moved,)),
        replace(true, evidence=(replace(lines, quote="return cached_value"),)),
        replace(true, text="`validate_input` lets the value through."),
        replace(true, text=f"{true.text} It logs “the disk is full”."),
        replace(true, text=f"{true.text} It has no other callers."),
    ]
