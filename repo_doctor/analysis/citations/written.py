"""A citation as a text gives it, before the repository is consulted."""

from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]


class Anchor(NamedTuple):
    """A snippet or a name beside a citation, which the cited lines should hold."""

    text: str
    is_name: bool
    binding: bool
    """It plainly belongs to the citation. Otherwise it only shares a sentence, and may be about something else."""
    is_prose: bool = False
    """It stood in quotation marks, so only its words count, not the comment marks and markup between them."""
    is_whole: bool = False
    """It quotes whole lines, as a saved report does."""


@dataclass(eq=False)
class Written:
    text: str
    span: Span
    path: str
    start_line: int
    end_line: int
    start_spans: tuple[Span, ...]
    """Where the text has the first line's number: twice in a link whose label repeats it."""
    end_spans: tuple[Span, ...] = ()
    text_line: int = 1
    anchors: tuple[Anchor, ...] = ()
    leader: "Written | None" = None
    """The first of several citations in a row. They share their anchors, each of which may be in any one of them."""
    rev: str | None = None
    """The commit that it is pinned to or said to be at, or the `rev` of a saved report's evidence."""
    project: str | None = None
    """The repository that a link names."""
