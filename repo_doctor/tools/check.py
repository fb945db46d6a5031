"""The `check` tool."""

from dataclasses import dataclass

from repo_doctor.checks.running.runner import Runner, policy_for
from repo_doctor.core.case import Result
from repo_doctor.core.request import FailOn
from repo_doctor.tools.tool import Tool
from repo_doctor.tools.workspace import Workspace


@dataclass(frozen=True)
class Checked:
    fail_on: FailOn
    files: int


class Check(Tool[Checked]):
    """Run all review checks on the change: broken references and calls, syntax, secrets, leftovers."""

    def run(self, workspace: Workspace) -> Result[Checked]:
        change = workspace.change
        policy = policy_for(change)
        runner = Runner(workspace.index_of, policy)
        findings = runner.findings(change)
        warnings = [*change.warnings, *dict.fromkeys(policy.warnings)]
        warnings += [f"The {check} check did not run: {reason}" for check, reason in runner.failures.items()]
        if not change.files:
            warnings.append(f"There is nothing to review: no text file differs in {change.label}.")
        checked = Checked(workspace.request.fail_on or policy.config.fail_on, len(change.files))
        return Result(checked, statements=tuple(findings), warnings=tuple(warnings))
