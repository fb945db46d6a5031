"""The `swallowed-exception` check."""

import re
from collections.abc import Iterator

from repo_doctor.analysis.review.new_code import introduced
from repo_doctor.checks.check import Check
from repo_doctor.core.claims import Claim
from repo_doctor.core.roles import role_of

# A comment in the handler, a narrow type, or a name such as `ignored` all show that it is meant.
_BROAD_CATCH = (
    r"\b(catch)\s*+\((?:final )?[\w.\\]*?\b(?:Exception|Throwable) (?!_|ignore|expected|unused)\$?\w+\)\s*+\{\s*+\}"
)
_EMPTY_HANDLERS = {
    "python": r"^[ \t]*+(except)(?: \(?(?:Base)?Exception\)?(?: as \w+)?)?:\s*+(?:pass|\.\.\.)[ \t]*+$",
    "javascript": r"(?<![.\w])(catch)\s*+(?:\((?!_|ignore)[\w :]*+\)\s*+)?\{\s*+\}",
    "go": r"\b(if) (?:[^\n{]{0,200}; )?err != nil \{\s*+\}(?! else)",
    "java": _BROAD_CATCH,
    "php": _BROAD_CATCH,
    "csharp": _BROAD_CATCH + r"|\b(catch)\s*+(?:\(Exception\)\s*+)?\{\s*+\}",
    "kotlin": r"\b(catch) ?\((?!_|ignore|expected)\w+: (?:Exception|Throwable)\)\s*+\{\s*+\}",
    "ruby": r"^[ \t]*+(rescue)(?: (?:StandardError|Exception))?(?: => \w+)?[ \t]*+\n\s*+end\b",
}


class SwallowedException(Check):
    description = "A new handler catches every error and does nothing, with no comment to say why."
    severity = "warning"

    def run(self) -> Iterator[Claim]:
        for lines, keyword in introduced(self.change, self.after, _EMPTY_HANDLERS):
            if role_of(lines.path) == "source" and not re.search(r"\}\s*/[/*]", lines.quote):
                around = self.after.enclosing(lines.path, lines.start_line)
                text = f"This `{keyword}` hides every error. Narrow it, handle it, or say why in a comment."
                yield self.finding(text, [lines], about=around.symbol if around else "")
