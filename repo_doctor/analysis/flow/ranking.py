"""Weighs what the search and the slice found, and gives each definition its chance of holding the fault."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import exp
from typing import NamedTuple

from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import definition_of, is_constructor
from repo_doctor.analysis.flow.trail import PASSES, PLAIN, Finding
from repo_doctor.core.roles import role_of
from repo_doctor.languages.values import Term

# Points are the logarithm of a chance. They were fitted on labelled crashes, then rounded.
_A_REASON = 6.0
_A_TIE = 5.0
_A_TIE_IN_TRACE = 3.4
_A_TIE_AT_CRASH = 2.8
_CALLED_AS_LIBRARY = 1.5
_JUST_RAN = 2.0
_HANDS_ON_WORSE = -3.0
_FROM_OUTSIDE = 1.5
_CONSTRUCTOR = -1.8
_TEST_OR_INPUT = -4.0
_CHANGED_LINE = 4.0
_CHANGED_NEARBY = 2.0
_ELSEWHERE = 2.5
"""Those of the fault being in none of the definitions that were found."""
_ELSEWHERE_IN_LARGE_PROGRAM = 1.2
_ELSEWHERE_THAN_A_TEST_SHOWS = 2.5

_WORTH_A_LOOK = 1.8
_TIE_OF_A_REASON = 1.3
_INPUT = 0.3
_AT_CRASH = 0.65
_WORTH_TELLING = 0.33
_LEAST_UPSTREAM = 0.4
_FRAMES_LOOKED_AT = 4
_STATEMENTS_LOOKED_AT = 4

Changed = Mapping[str, Collection[int]]


class Ranked(NamedTuple):
    finding: Finding
    chance: float


def ranked(program: Program, findings: Iterable[Finding], changed: Changed, *, is_large: bool) -> list[Ranked]:
    """One finding for each definition, best first."""
    homes: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        homes[_function(finding) or finding.place].append(finding)
    recent = _just_called(program)
    upstream = _worst_upstream(program, homes)
    points = ((_points(program, each, recent, changed, upstream[home]), each) for home, each in homes.items())
    odds = [(exp(each), _told(program, found, changed)) for each, found in points]
    elsewhere = _ELSEWHERE + _ELSEWHERE_IN_LARGE_PROGRAM * is_large
    elsewhere += _ELSEWHERE_THAN_A_TEST_SHOWS * program.is_failed_test
    total = exp(elsewhere) + sum(each for each, _ in odds)
    return sorted(
        (Ranked(finding, each / total) for each, finding in odds if each >= exp(_WORTH_A_LOOK)),
        key=lambda each: -each.chance,
    )


def score_of(program: Program, finding: Finding) -> float:
    """How much one finding says against its line, from 0 to 1."""
    return finding.strength * finding.trail.weight * _prior(program, finding)


def _points(program: Program, findings: list[Finding], recent: set[str], changed: Changed, upstream: float) -> float:
    reasons = [each for each in findings if not each.is_tie and each.strength > PASSES]
    reason = max((score_of(program, each) for each in reasons), default=0)
    ties = [each.strength * each.trail.weight for each in findings if each.is_tie or each.strength <= PASSES]
    tie = max([*ties, *(min(1, _TIE_OF_A_REASON * each.strength) * each.trail.weight for each in reasons)])
    first, function = findings[0], _function(findings[0])
    points = _A_REASON * reason**2 + tie * _worth_of_tie(program, first, reason, recent)
    points += _HANDS_ON_WORSE * max(0, upstream - max([_WORTH_TELLING, *(each.strength for each in reasons)]))
    points += _FROM_OUTSIDE * any(each.trail.link == "outside" for each in reasons)
    points += _CONSTRUCTOR * bool(function and is_constructor(function))
    points += _TEST_OR_INPUT * (role_of(first.place[0]) == "test" or _is_input(program, first))
    lines = changed.get(first.place[0], ())
    if any(each.place[1] in lines for each in findings):
        return points + _CHANGED_LINE
    return points + _CHANGED_NEARBY * bool(function and any(each in lines for each in function.lines))


def _worth_of_tie(program: Program, finding: Finding, reason: float, recent: set[str]) -> float:
    """A running function is seldom at fault for what it was given, unless a test or another project gave it."""
    function = _function(finding)
    if _is_at_crash(program, finding):
        is_called = program.is_under_test or program.is_used_from_outside
        return _A_TIE_AT_CRASH + _CALLED_AS_LIBRARY * is_called
    if function and program.is_in_trace(function.part(-1)):
        return _A_TIE if program.is_under_test or reason >= _WORTH_TELLING else _A_TIE_IN_TRACE
    return _A_TIE + _JUST_RAN * bool(function and function.name in recent)


def _worst_upstream(program: Program, homes: Mapping[object, list[Finding]]) -> dict[object, float]:
    """For each definition, the strongest reason found against a value that it only received."""
    worst: dict[object, float] = defaultdict(float)
    for home, findings in homes.items():
        for finding in (each for each in findings if not each.is_tie and score_of(program, each) >= _LEAST_UPSTREAM):
            places = {
                definition_of(step.term) or (step.term.source.path, step.term.line) for step in finding.trail.history()
            }
            worst.update({place: max(worst[place], finding.strength) for place in places - {home}})
    return worst


def _told(program: Program, findings: list[Finding], changed: Changed) -> Finding:
    """A reason why a line is wrong says more than that it was edited, and that more than a tie."""

    def worth(finding: Finding) -> float:
        score = finding.strength * finding.trail.weight
        if finding.is_tie or finding.is_edit:
            return 2 * _WORTH_TELLING if finding.is_edit else _WORTH_TELLING * score
        if finding.strength <= PASSES:
            return score / 2
        return score * (2 if finding.place[1] in changed.get(finding.place[0], ()) else 1)

    return max(findings, key=worth)


def _just_called(program: Program) -> set[str]:
    """What the running functions called last. The top of a program only sets things up."""
    names: set[str] = set()
    for site in program.sites[:_FRAMES_LOOKED_AT]:
        call = next((term for term in program.at(site) if term.kind == "call" and term.line == site.line), None)
        block = call.inside("block", "arm") if call else None
        if call and block and block.parent and block.parent.name.lower() != "main":
            earlier = [each for each in block.parts if each.start <= call.start][-_STATEMENTS_LOOKED_AT:]
            names |= {term.name for each in earlier for term in each.walk() if term.kind == "call"}
    return names


def _function(finding: Finding) -> Term | None:
    at = finding.at
    return None if isinstance(at, tuple) else at if at.kind == "function" and at.name else definition_of(at)


def _is_at_crash(program: Program, finding: Finding) -> bool:
    crash, function, (path, line) = program.sites[0], _function(finding), finding.place
    return path == crash.path and (crash.line in function.lines if function else line == crash.line)


def _prior(program: Program, finding: Finding) -> float:
    if role_of(finding.place[0]) == "test":
        return _INPUT
    is_misspelt_key = finding.strength == PLAIN and finding.trail.symptom.keys
    if finding.is_data and _is_input(program, finding) and not is_misspelt_key:
        return _INPUT
    if finding.is_edit or not _is_at_crash(program, finding):
        return 1.0
    return min(1.0, max(_AT_CRASH, finding.strength / PLAIN))  # The user has seen it, and a guess adds little.


def _is_input(program: Program, finding: Finding) -> bool:
    """What the entry point feeds in is input, which the code should cope with."""
    term = finding.at
    if isinstance(term, tuple):
        return False
    source, function = term.source, definition_of(term)
    if source.path == program.sites[0].path:
        return function is not None and function.name.lower() == "main" and program.sites[0].line not in function.lines
    mains = (each for name in ("main", "Main") for each in source.mentions(name) if each.kind == "function")
    outermost = program.sites[-1]
    return any(mains) or (source.path == outermost.path and outermost.definition is None)
