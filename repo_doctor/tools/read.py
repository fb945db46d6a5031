"""The `read` tool."""

from typing import Self

from pydantic import Field

from repo_doctor.core.case import Result
from repo_doctor.core.evidence import Evidence
from repo_doctor.repo.snapshot import Unreadable
from repo_doctor.tools.tool import Arguments, Tool
from repo_doctor.tools.workspace import Workspace

MAX_LINES = 400


class Lines(Arguments):
    path: str
    start_line: int = Field(default=1, ge=1)
    end_line: int | None = Field(default=None, ge=1)


class Read(Tool[tuple[Evidence, ...]]):
    """Read lines of text files, up to 400 a range. With no end_line: to the end of the definition there."""

    ranges: tuple[Lines, ...] = Field(min_length=1, max_length=20)

    def named_paths(self) -> tuple[str, ...]:
        return tuple(lines.path for lines in self.ranges)

    def fallback(self) -> Self | None:
        return self.model_copy(update={"ranges": self.ranges[:-1]}) if len(self.ranges) > 1 else None

    def run(self, workspace: Workspace) -> Result[tuple[Evidence, ...]]:
        read, failures = [], []
        for lines in self.ranges:
            around = None if lines.end_line else workspace.index.enclosing(lines.path, lines.start_line)
            furthest = lines.start_line + MAX_LINES - 1
            end_line = min(lines.end_line or (around.end_line if around else furthest), furthest)
            try:
                read.append(workspace.snapshot.cite(lines.path, lines.start_line, end_line))
            except Unreadable as error:
                failures.append(str(error))
        if not read:
            raise Unreadable(" ".join(failures))
        return Result(tuple(read), seen=tuple(read), warnings=tuple(failures))
