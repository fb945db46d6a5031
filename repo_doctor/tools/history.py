"""The `history` tool."""

from pydantic import Field

from repo_doctor.core.case import Result
from repo_doctor.core.claims import Claim
from repo_doctor.repo.blame import LastChange, last_change
from repo_doctor.tools.tool import Tool
from repo_doctor.tools.workspace import Workspace


class History(Tool[LastChange | None]):
    """Name the commit that last changed some lines."""

    path: str
    start_line: int = Field(ge=1)
    end_line: int = Field(ge=1)

    def named_paths(self) -> tuple[str, ...]:
        return (self.path,)

    def run(self, workspace: Workspace) -> Result[LastChange | None]:
        git = workspace.repository.git
        lines = workspace.snapshot.cite(self.path, self.start_line, self.end_line)
        change = last_change(git, lines) if git else None
        if not change or change.oldest:
            return Result(None)
        changed = lines.narrowed(change.line)
        text = f"Last changed on {change.day} by commit {change.commit[:10]}, “{change.subject}”."
        return Result(change, statements=(Claim("commit", text, (changed if changed.quote.strip() else lines,)),))
