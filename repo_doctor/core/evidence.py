"""Lines of the repository, as a step returned them or a claim cites them."""

from dataclasses import dataclass, field

CUT = "…"
STAGED = "index"
PATCHED = "patch"


@dataclass(frozen=True, slots=True)
class Evidence:
    """Lines of one file. They count from 1, as git counts them, and both ends are included."""

    path: str
    start_line: int
    end_line: int
    quote: str
    rev: str | None = None
    """`None` for the working tree, "index" for staged content, "patch" for an unapplied patch, else a commit id."""
    symbol: str | None = field(default=None, compare=False)
    """The definition around the first line. Only the reviewer fills it in."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.start_line}"

    @property
    def span(self) -> str:
        return self.place + (f"-{self.end_line}" if self.end_line > self.start_line else "")

    def opening(self, most_lines: int) -> "Evidence":
        return self.narrowed(self.start_line, self.start_line + most_lines - 1)

    def narrowed(self, start_line: int, end_line: int | None = None) -> "Evidence":
        """Some of these lines, for citing part of what a step returned."""
        end_line = min(end_line or start_line, self.end_line)
        start_line = max(start_line, self.start_line)
        lines = self.quote.split("\n")[start_line - self.start_line : end_line - self.start_line + 1]
        return Evidence(self.path, start_line, end_line, "\n".join(lines), self.rev)


@dataclass(frozen=True, slots=True)
class Search:
    """What was looked for and in how many files: the ground for saying that something is absent."""

    query: str
    files: int
    hits: int = 0
    """For a name, the number of files that hold it, which the reviewer counts again."""
