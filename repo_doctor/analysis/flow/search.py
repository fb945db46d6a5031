"""Walks back from the crash, likeliest way first, and ranks what is found."""

import heapq
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import count

from repo_doctor.analysis.flow.judges import findings_at, scene
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import definition_of
from repo_doctor.analysis.flow.starts import Scene
from repo_doctor.analysis.flow.steps import steps_back
from repo_doctor.analysis.flow.trail import PASSES, PLAIN, Finding
from repo_doctor.core.roles import role_of
from repo_doctor.languages.values import Term

_EFFORT_A_STEP = 12
_DEEPEST_PATH = 5
_LEAST_WEIGHT = 0.3
_WORTH_A_RIVAL = 0.65
_DECAY = 0.992
_FEW_WAYS = 3
_INPUT = 0.3
_IN_TEST = 0.3
_AT_CRASH = 0.65
_CHANGED_LINE = 2.0
_CHANGED_NEARBY = 1.5


def search(start: Scene) -> Iterator[Finding]:
    with suppress(RecursionError):  # Only generated code nests so deeply. What was found before it stands.
        yield from scene.judge(start)
        yield from _walk(start)


def _walk(start: Scene) -> Iterator[Finding]:
    order = count()
    pending = [(-trail.weight, next(order), trail) for trail in start.starts()]
    heapq.heapify(pending)
    seen: set[object] = set()
    best = 0.0
    while pending and not start.program.is_spent:
        trail = heapq.heappop(pending)[2]
        keys = tuple(each.key for each in trail.path)
        state = (trail.term, trail.link, trail.symptom, keys, trail.entered[-1:])
        if trail.weight < max(_LEAST_WEIGHT, best * _WORTH_A_RIVAL):
            return
        if state in seen or len(keys) > _DEEPEST_PATH:
            continue
        seen.add(state)
        start.program.effort += _EFFORT_A_STEP
        if function := definition_of(trail.term):
            start.program.visited[function] = None
        for finding in findings_at(start.program, trail):
            best = max(best, _score(start.program, finding))
            yield finding
        ways = steps_back(start.program, trail)
        odds = _DECAY * min(1.0, (_FEW_WAYS / max(len(ways), 1)) ** 0.3)
        for found in ways:
            heapq.heappush(pending, (-found.weight * odds, next(order), found.scaled(odds)))


def ranked(
    program: Program, findings: Iterator[Finding], changed: Mapping[str, Collection[int]]
) -> list[tuple[float, Finding]]:
    """The best finding of each definition, with its score, best first."""
    best: dict[object, tuple[float, Finding]] = {}
    for finding in findings:
        function = _function(finding)
        score = _score(program, finding) * _recency(finding, changed)
        known = best.get(function or finding.place)
        if finding.is_edit and known and known[1].place == finding.place and known[1].strength > PASSES:
            continue  # More is known about that line.
        if score > best.get(function or finding.place, (0, None))[0]:
            best[function or finding.place] = (score, finding)
    return sorted(best.values(), key=lambda scored: -scored[0])


def _score(program: Program, finding: Finding) -> float:
    return finding.strength * finding.trail.weight * _prior(program, finding)


def _function(finding: Finding) -> Term | None:
    at = finding.at
    return None if isinstance(at, tuple) else at if at.kind == "function" and at.name else definition_of(at)


def _prior(program: Program, finding: Finding) -> float:
    at, function = finding.at, _function(finding)
    path, line = finding.place
    if role_of(path) == "test":
        return _IN_TEST
    if isinstance(at, tuple) or finding.is_edit:
        return 1.0
    if finding.is_data and _is_input(program, at) and not (finding.strength == PLAIN and finding.trail.symptom.keys):
        return _INPUT
    crash = program.sites[0]
    is_at_crash = path == crash.path and (crash.line in function.lines if function else line == crash.line)
    # The user has seen the crashing function, and a guess about it adds little.
    return min(1.0, max(_AT_CRASH, finding.strength / PLAIN)) if is_at_crash else 1.0


def _is_input(program: Program, term: Term) -> bool:
    """What the entry point feeds in is input, which the code should cope with."""
    source, function = term.source, definition_of(term)
    if source.path == program.sites[0].path:
        return function is not None and function.name.lower() == "main" and program.sites[0].line not in function.lines
    mains = (each for name in ("main", "Main") for each in source.mentions(name) if each.kind == "function")
    outermost = program.sites[-1]
    return any(mains) or (source.path == outermost.path and outermost.definition is None)


def _recency(finding: Finding, changed: Mapping[str, Collection[int]]) -> float:
    path, line = finding.place
    lines, function = changed.get(path, ()), _function(finding)
    if line in lines:
        return _CHANGED_LINE
    return _CHANGED_NEARBY if function and any(each in lines for each in function.lines) else 1.0
