"""Which commit last changed some lines."""

import datetime
from typing import NamedTuple

from repo_doctor.core.evidence import Evidence
from repo_doctor.repo.git import Git

_BLAME_SECONDS = 5.0
_LAST_TIME = 32_500_000_000  # The year 2999. A commit may claim any date, but not every system can convert it.


class LastChange(NamedTuple):
    commit: str
    day: datetime.date
    subject: str
    line: int
    oldest: bool
    """History starts at this commit, as in a shallow clone, so it may only have imported the lines."""


def last_change(git: Git, lines: Evidence) -> LastChange | None:
    """The newest commit among these lines; `None` when none of them is committed."""
    rev = [lines.rev] if lines.rev and len(lines.rev) >= 40 else []
    span = f"-L{lines.start_line},{lines.end_line}"
    options = ["--line-porcelain", "-w", "--no-ignore-revs-file", span, *rev, "--", lines.path]
    blamed = git.attempt("blame", *options, seconds=_BLAME_SECONDS)
    changes = []
    headers: list[str] = []
    for row in blamed.stdout.decode(errors="replace").split("\n"):
        if not row.startswith("\t"):
            headers.append(row)
            continue
        commit, _, line, *_ = headers[0].split()
        details = {name: value for name, _, value in (header.partition(" ") for header in headers)}
        headers = []
        if commit.strip("0"):
            time = min(max(int(details["committer-time"]), 0), _LAST_TIME)
            day = datetime.datetime.fromtimestamp(time, datetime.UTC).date()
            changes.append((time, LastChange(commit, day, details["summary"], int(line), "boundary" in details)))
    return max(changes, key=lambda change: (change[0], not change[1].oldest))[1] if changes else None
