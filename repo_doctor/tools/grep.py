"""The `grep` tool."""

import contextlib
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field

from repo_doctor.core.case import Result
from repo_doctor.core.evidence import Evidence, Search
from repo_doctor.core.roles import role_of
from repo_doctor.repo.search import Patterns, matching_lines
from repo_doctor.repo.snapshot import Unreadable
from repo_doctor.tools.tool import Tool
from repo_doctor.tools.workspace import Workspace

Pattern = Annotated[str, Field(min_length=1, max_length=300, pattern=r"^[^\n\x00]+$")]


@dataclass(frozen=True)
class Matches:
    lines: tuple[Evidence, ...]
    total: int

    def __bool__(self) -> bool:
        return bool(self.lines)


class Grep(Tool[Matches]):
    """Find lines that hold any of the patterns, in all text files or below one path. Source comes before tests."""

    patterns: tuple[Pattern, ...] = Field(min_length=1, max_length=20)
    under: str = ""
    whole_words: bool = False
    ignore_case: bool = False
    regex: bool = False
    limit: int = Field(default=40, ge=1, le=200)

    def named_paths(self) -> tuple[str, ...]:
        return (self.under,) if self.under else ()

    def fallback(self) -> Self | None:
        return self.model_copy(update={"limit": self.limit // 2}) if self.limit > 1 else None

    def run(self, workspace: Workspace) -> Result[Matches]:
        snapshot = workspace.snapshot
        under = self.under.removeprefix("./").rstrip("/")
        covered = {path for path in snapshot.files if under in ("", ".", path) or path.startswith(f"{under}/")}
        patterns = Patterns(self.patterns, self.whole_words, self.ignore_case, self.regex)
        places = {place for place in matching_lines(snapshot, patterns) if place[0] in covered}
        lines = []
        for path, line in sorted(places, key=lambda place: (role_of(place[0]) != "source", place))[: self.limit]:
            with contextlib.suppress(Unreadable):
                lines.append(snapshot.cite(path, line))
        search = Search(" | ".join(self.patterns), len(covered), len({path for path, _ in places}))
        return Result(Matches(tuple(lines), len(places)), seen=tuple(lines), searched=(search,))
