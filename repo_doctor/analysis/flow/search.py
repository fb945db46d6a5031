"""Walks back from the crash, likeliest way first."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from repo_doctor.analysis.flow.judges import findings_at, scene
from repo_doctor.analysis.flow.ranking import score_of
from repo_doctor.analysis.flow.reading import definition_of
from repo_doctor.analysis.flow.starts import Scene
from repo_doctor.analysis.flow.steps import steps_back
from repo_doctor.analysis.flow.trail import Finding

_EFFORT_A_STEP = 12
_DEEPEST_PATH = 5
_LEAST_WEIGHT = 0.3
_WORTH_A_RIVAL = 0.65
_DECAY = 0.992
_FEW_WAYS = 3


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
            best = max(best, score_of(start.program, finding))
            yield finding
        ways = steps_back(start.program, trail)
        odds = _DECAY * min(1.0, (_FEW_WAYS / max(len(ways), 1)) ** 0.3)
        for found in ways:
            heapq.heappush(pending, (-found.weight * odds, next(order), found.scaled(odds)))
