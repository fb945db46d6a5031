"""What a format may know about where its output goes."""

import os
import shutil
from contextlib import closing
from typing import TextIO

from repo_doctor.core.report import Report
from repo_doctor.formats import Context
from repo_doctor.repo.repository import open_repository

_WIDEST = 120


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return bool(os.environ.get("FORCE_COLOR")) or stream.isatty()


def context_for(report: Report, format: str, repo: str | os.PathLike[str] | None, stream: TextIO) -> Context:
    colour = format == "text" and wants_colour(stream)
    wraps = stream.isatty() or colour or "COLUMNS" in os.environ
    width = min(shutil.get_terminal_size().columns, _WIDEST) if wraps else None
    if not colour and format in ("text", "json"):
        return Context(width=width)
    with closing(open_repository(repo)) as repository:
        if colour:
            return Context(colour=True, width=width, root=repository.root)
        if format not in ("markdown", "html"):
            return Context(prefix=repository.prefix)
        from repo_doctor.repo.permalinks import permalinks

        evidence = [item for cited in (report.claims, report.suspects) for found in cited for item in found.evidence]
        return Context(links=permalinks(repository, evidence))
