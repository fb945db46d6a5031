"""`locate` for a trace or a log: place each problem, follow its value back, and name the commit."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from repo_doctor.core.case import Analysis, Case
from repo_doctor.core.claims import Claim
from repo_doctor.core.text import counted
from repo_doctor.engines.local.leads import Lead, result_of
from repo_doctor.tools.frames import Frames, Problem
from repo_doctor.tools.history import History
from repo_doctor.tools.origin import Origin

if TYPE_CHECKING:
    from repo_doctor.analysis.flow import Cause

_PROBLEMS_FOLLOWED = 15


def leads(case: Case) -> Iterator[Lead]:
    yield Lead("Find the trace's frames in this checkout", Frames())
    for problem in problems(case)[:_PROBLEMS_FOLLOWED]:
        if problem.ran:
            purpose = f"Follow the bad value back from {problem.crash.evidence[0].place}"
            yield Lead(purpose, Origin(problem=problem.number))
    for first, *_ in _by_cause(case):
        for cause in causes(first, case)[:1]:
            yield Lead(f"Find the commit that last changed {cause.claim.evidence[0].place}", _history(cause))


def analyze(case: Case) -> Analysis:
    groups = _by_cause(case)
    claims = [claim for group in groups for claim in _claims(group, case)]
    ranked = ([*(cause.suspect for cause in causes(first, case)), *first.frames] for first, *_ in groups)
    # Each problem's best suspect comes before any problem's second.
    return Analysis(tuple(claims), tuple(claim for rank in zip_longest(*ranked) for claim in rank if claim))


def sure_cause(case: Case) -> Claim | None:
    """That of the first problem, if it is firm."""
    best = [cause for first, *_ in _by_cause(case)[:1] for cause in causes(first, case)[:1]]
    return best[0].claim if best and best[0].sure else None


def problems(case: Case) -> tuple[Problem, ...]:
    result = result_of(Frames(), case)
    return result.data if result else ()


def causes(problem: Problem, case: Case) -> tuple["Cause", ...]:
    result = result_of(Origin(problem=problem.number), case)
    return result.data.causes if result else ()


def _by_cause(case: Case) -> list[list[Problem]]:
    """Problems that go back to one line are one finding."""
    groups: dict[str | int, list[Problem]] = {}
    for problem in problems(case):
        best = causes(problem, case)[:1]
        groups.setdefault(best[0].claim.evidence[0].place if best else problem.number, []).append(problem)
    return sorted(groups.values(), key=lambda group: -sum(problem.count for problem in group))


def _claims(group: list[Problem], case: Case) -> Iterator[Claim]:
    first, *others = group
    yield first.crash
    for cause in causes(first, case)[:1]:
        yield cause.claim
        yield from cause.hops
        history = result_of(_history(cause), case)
        yield from history.statements if history else ()
    if others:
        places = tuple(problem.crash.evidence[0] for problem in others)
        failures = counted(sum(problem.count for problem in others), "more failure")
        where = f"in `{places[0].path.rpartition('/')[2]}`" + " and elsewhere" * (len({at.path for at in places}) > 1)
        yield Claim("related", f"The same cause is behind {failures}, {where}.", places)


def _history(cause: "Cause") -> History:
    lines = cause.claim.evidence[0]
    return History(path=lines.path, start_line=lines.start_line, end_line=lines.end_line)
