"""What the user asked for."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from repo_doctor.core.limits import Limits

Task = Literal["locate", "explain", "review", "verify"]
FailOn = Literal["error", "warning", "never"]
Strictness = Literal["balanced", "strict"]


@dataclass(frozen=True)
class ReviewTarget:
    """Which change to review. With nothing set: all that is uncommitted."""

    revisions: str | None = None
    """A commit, `A..B` or `A...B`."""
    staged: bool = False
    base: str | None = None
    patch: str | None = None
    """The text of a patch."""


@dataclass(frozen=True)
class Options:
    """Settings that every job takes."""

    repo: str | Path | None = None
    """Default: the repository around the current folder."""
    top: int = 5
    offline: bool = False
    model: str | None = None
    dry_run: bool = False
    strictness: Strictness = "balanced"
    max_cost: float | None = None
    """In dollars, for one run with a model."""
    answer: str | None = None
    """The reply to the question that the last run ended with."""


@dataclass(frozen=True)
class Request:
    task: Task | None
    """`None` leaves the choice to the router."""
    text: str = ""
    options: Options = field(default_factory=Options)
    limits: Limits = field(default_factory=Limits)
    since: str | None = None
    """locate: the last revision known to be good."""
    why: str | None = None
    """locate: a path whose rank is to be explained."""
    target: ReviewTarget = field(default_factory=ReviewTarget)
    fail_on: FailOn | None = None
    run_tests: bool = False
    run_linters: bool = False
    """review: also run the linters whose configuration is code."""
    follow_up: bool = False
    """ask: the text continues the last case."""


@dataclass(frozen=True)
class Route:
    """The router's choice of job, and its reason."""

    task: Task
    reason: str
    sure: bool = True
