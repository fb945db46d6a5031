"""The `skipped-test` check."""

from collections.abc import Iterator

from repo_doctor.analysis.review.new_code import introduced
from repo_doctor.checks.check import Check
from repo_doctor.core.claims import Claim
from repo_doctor.core.roles import role_of

# A skip with a condition is how tests adapt to a platform, so only those without one are here.
_SKIPS = {
    "python": r"^[ \t]*+(?:@|pytestmark = )((?:pytest\.)?mark\.skip|(?:unittest\.)?skip)\b"
    r"|def test\w*\([^)]{0,400}\)[^:\n]{0,80}:\s*+(?:\"{3}[^\"]{0,400}\"{3}\s*+)?(pytest\.skip|self\.skipTest)\(",
    "javascript": r"(?:^|[{;]|=>)[ \t]*+((?:describe|context|suite|it|test)(?:\.\w+){0,2}\.skip|xdescribe|xit|xtest)"
    r"(?:\.each\b|\(\s*+['\"`])",
    "go": r"^func Test\w*\([^)]{0,400}\) \{\s*+(?:\w+\.Parallel\(\)\s*+)?(\w+\.Skip(?:f|Now)?)\(",
    "rust": r"^[ \t]*+(#\[ignore)\b",
    "java": r"^[ \t]*+(@Disabled|@Ignore)\b",
    "kotlin": r"^[ \t]*+(@Disabled|@Ignore)\b",
    "csharp": r"^[ \t]*+\[(?:(Ignore)\b|(?:Fact|Theory)\((Skip) ?=)",
    "ruby": r"^[ \t]*+(xdescribe|xcontext|xit) ['\"A-Z]",
    "php": r"function test\w*\([^)]{0,400}\)[^{\n]{0,80}\s*+\{\s*+\$this->(markTestSkipped)\(",
}


class SkippedTest(Check):
    description = "A test is newly skipped, with no condition."
    severity = "warning"

    def run(self) -> Iterator[Claim]:
        for lines, skip in introduced(self.change, self.after, _SKIPS):
            if role_of(lines.path) == "test" or lines.path.endswith(".rs"):
                yield self.finding(f"A test is now always skipped, by `{skip.lstrip('#[')}`.", [lines])
