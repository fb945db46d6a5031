"""The `focused-test` check."""

from collections.abc import Iterator

from repo_doctor.analysis.review.new_code import introduced
from repo_doctor.checks.check import Check
from repo_doctor.core.claims import Claim
from repo_doctor.core.roles import role_of

_FOCUS = {
    "javascript": r"(?:^|[{;]|=>)[ \t]*+((?:describe|context|suite|it|test|specify)(?:\.\w+){0,2}\.only)(?:\.each\b|\()"
    r"|^[ \t]*+(fdescribe|fit)(?:\.each\b|\(\s*+['\"`])",
    "ruby": r"^[ \t]*+(fdescribe|fcontext|fit) ['\"A-Z]"
    r"|^[ \t]*+(?:RSpec\.)?(?:describe|context|it) .*, (:focus|focus: true)\b",
    "go": r"(?:^|=)[ \t]*+(FDescribe|FContext|FIt|FWhen)\(\"",
}


class FocusedTest(Check):
    description = "A test is focused, as with `it.only`, so the others no longer run."
    severity = "error"

    def run(self) -> Iterator[Claim]:
        for lines, focus in introduced(self.change, self.after, _FOCUS):
            is_test = role_of(lines.path) == "test"
            if is_test or focus != "fit":
                yield self.finding(f"`{focus}` keeps the other tests from running.", [lines], sure=is_test)
