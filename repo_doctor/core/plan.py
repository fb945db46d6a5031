"""Plans as data: they can be printed, stored and compared between revisions."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

DECIDING_TOOLS = frozenset({"check", "citations", "lint", "test"})
"""What these find can block a commit, so only rules may plan them."""


@dataclass(frozen=True)
class Step:
    id: str
    tool: str
    arguments: Mapping[str, Any]
    purpose: str
    depends_on: tuple[str, ...] = ()

    @property
    def action(self) -> str:
        """What the step does, whatever it is called: two steps with one action are the same step."""
        return f"{self.tool} {json.dumps(self.arguments, sort_keys=True, ensure_ascii=False)}"


@dataclass(frozen=True)
class Plan:
    """The next few steps. None at all means that enough is known."""

    steps: tuple[Step, ...] = ()
    by_model: bool = False

    @property
    def actions(self) -> frozenset[str]:
        return frozenset(step.action for step in self.steps)


@dataclass(frozen=True)
class Objection:
    """Why a gate or the critic holds that a step, or with no `step_id` the whole plan, should not run."""

    kind: str
    reason: str
    step_id: str | None = None
