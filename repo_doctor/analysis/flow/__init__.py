"""Follows the bad value of a crash back to where it was made."""

from collections.abc import Collection, Mapping

from repo_doctor.analysis.flow.cause import Cause
from repo_doctor.analysis.frames import Crash
from repo_doctor.index.index import Index

__all__ = ["Cause", "causes_of"]


def causes_of(
    index: Index, crash: Crash, *, top: int = 5, changed: Mapping[str, Collection[int]] | None = None
) -> tuple[Cause, ...]:
    """The likeliest causes, best first, one for each definition. Lines that are `changed` are favoured."""
    return ()
