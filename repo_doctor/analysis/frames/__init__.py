"""Maps the frames of a trace to today's checkout."""

from repo_doctor.analysis.frames.crash import Crash, Site
from repo_doctor.index.index import Index

__all__ = ["Crash", "Site", "crashes_in"]


def crashes_in(index: Index, text: str) -> tuple[Crash, ...]:
    """The distinct problems of a text that lie in this repository, the most frequent first."""
    return ()
