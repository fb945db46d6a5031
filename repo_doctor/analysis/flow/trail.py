"""The state of the search: one way back from the crash, and what is found along it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from repo_doctor.analysis.flow.reading import is_fallback
from repo_doctor.analysis.flow.symptom import Symptom
from repo_doctor.languages.values import Term

Link = Literal[
    "part",
    "assigned",
    "passed",
    "default",
    "returned",
    "stored",
    "looped",
    "omitted",
    "unset",
    "outside",
    "ended",
    "by name",
    "tested",
]


class Selector(NamedTuple):
    """One step into a value: a field, a key or a position."""

    key: str | None
    """`None` for any element."""
    read: Term


class Entered(NamedTuple):
    call: Term
    function: Term


@dataclass(frozen=True)
class Trail:
    """The bad value is `term`, or what `path` selects inside it."""

    term: Term
    symptom: Symptom
    path: tuple[Selector, ...] = ()
    entered: tuple[Entered, ...] = ()
    """The calls whose results are being followed, outermost first. They say which argument a parameter holds."""
    weight: float = 1.0
    """How likely the value came this way."""
    link: Link = "part"
    """How the value got from here to `previous`."""
    into: Term | None = None
    """The variable, parameter or function that it went into."""
    previous: Trail | None = None
    arrived: Trail | None = None
    """This trail as it came here, before it was turned towards its next step."""

    def to(self, term: Term, link: Link = "part", into: Term | None = None, odds: float = 1.0) -> Trail:
        return Trail(term, self.symptom, self.path, self.entered, self.weight * odds, link, into, self.arrived or self)

    def scaled(self, odds: float) -> Trail:
        return replace(self, weight=self.weight * odds)

    def at(self, *path: Selector) -> Trail:
        return replace(self, path=path, arrived=self.arrived or self)

    def within(self, key: str | None, read: Term) -> Trail:
        return self.at(Selector(key, read), *self.path)

    def opened(self) -> Trail:
        return self.at(*self.path[1:])

    def showing(self, symptom: Symptom) -> Trail:
        """The same place, as the source of another bad value."""
        return replace(self.at(), symptom=symptom)

    def under(self, *entered: Entered) -> Trail:
        return replace(self, entered=entered)

    @property
    def is_at_value(self) -> bool:
        """The other links lead to a write, a call, a class or a search, which only stand for the value."""
        return self.link not in ("stored", "omitted", "outside", "unset", "by name")

    @property
    def arrival(self) -> Trail:
        """The step by which the whole expression around the term went somewhere, when the term is its value."""
        trail = self
        while trail.link == "part" and trail.previous and (outer := trail.previous.term).holds(trail.term):
            if not is_fallback(outer) and outer.kind not in ("return", "await", "if", "block", "arm", "switch"):
                break
            trail = trail.previous
        return trail

    def history(self) -> Iterator[Trail]:
        """From here to the crash."""
        trail: Trail | None = self
        while trail:
            yield trail
            trail = trail.previous


# How strongly a line points to itself, given that the value came this way.
PLAIN = 0.95
"""It is visibly wrong: a misspelt key, swapped arguments, the very value that the error quotes."""
MAKES = 0.85
"""It makes such a value."""
LIKELY_MAKES = 0.76
CAN_MAKE = 0.7
SHAPES = 0.55
"""It decides what the value is, in a way that often goes wrong."""
COMPUTES = 0.38
PASSES = 0.29

Verdict = tuple[float, str] | None
"""A strength, and what to say of the term."""
INNOCENT = (0.0, "")


class Finding(NamedTuple):
    trail: Trail
    strength: float
    text: str
    """A clause that says what is wrong there, with no full stop."""
    at: Term | tuple[str, int]
    """The term to fix, or the path and line of a setting."""
    also: tuple[Term, ...] = ()
    """Other terms that the text names."""
    is_data: bool = False
    """The fault would be in a value as it is written, and not in what the code does with one."""
    is_edit: bool = False
    """Nothing is known against the line but that it changed."""
    is_tie: bool = False
    """Nothing is known against the line but that the failure depends on it."""

    @property
    def place(self) -> tuple[str, int]:
        return self.at if isinstance(self.at, tuple) else (self.at.source.path, self.at.line)
