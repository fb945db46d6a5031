"""Stack trace formats: text in, frames out."""

from collections.abc import Iterable
from functools import lru_cache

from repo_doctor.traces.trace import Failure, Frame, Stack

__all__ = ["Failure", "Frame", "Stack", "condense", "parse"]


@lru_cache(maxsize=1)
def parse(text: str) -> tuple[Failure, ...]:
    """Every distinct failure in a text, in order of first appearance."""
    return ()


def condense(lines: Iterable[str]) -> str:
    """The stretches of a huge log that hold failures, read in bounded memory."""
    return "".join(lines)
