"""All that the failing line depends on, whatever the error says.

The search follows one kind of bad value and is easily lost. This is a plain backward slice, with fields matched by
name. It seldom knows why a line is wrong, so it seconds what the search found, and adds suspects that it missed.
"""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from repo_doctor.analysis.flow.reading import definition_of
from repo_doctor.analysis.flow.slicing import slips
from repo_doctor.analysis.flow.slicing.dependence import sources_of, tests_before
from repo_doctor.analysis.flow.slicing.tested import named_by_test
from repo_doctor.analysis.flow.slicing.work import said_of, work_done
from repo_doctor.analysis.flow.starts import Scene
from repo_doctor.analysis.flow.trail import Finding, Trail
from repo_doctor.languages.values import Term

_EFFORT = 1800
_EFFORT_FOR_A_TEST = 3000
"""A test is further from the fault than a crash is."""
_EFFORT_A_STEP = 2
_LEAST_WEIGHT = 0.2
_BESIDE_THE_VALUE = 0.7
_BESIDE_A_NULL = 0.5


def sliced(scene: Scene) -> Iterator[Finding]:
    """A finding's strength says how much its term does to the value."""
    program, order = scene.program, count()
    program.allow(_EFFORT_FOR_A_TEST if program.is_failed_test else _EFFORT)
    seen: set[tuple[Term, bool]] = set()
    with suppress(RecursionError):
        pending = [(-trail.weight, next(order), trail) for trail in _starts(scene)]
        heapq.heapify(pending)
        while pending and not program.is_spent:
            trail = heapq.heappop(pending)[2]
            term = trail.term
            if not term or trail.weight < _LEAST_WEIGHT or (term, bool(trail.entered)) in seen:
                continue
            seen.add((term, bool(trail.entered)))
            program.effort += _EFFORT_A_STEP
            if function := definition_of(term):
                program.visited[function] = None
            if strength := work_done(program, trail):
                yield Finding(trail, strength, said_of(trail), term, is_tie=True)
            yield from slips.judge(program, trail)
            for found in sources_of(program, trail):
                heapq.heappush(pending, (-found.weight, next(order), found))


def _starts(scene: Scene) -> Iterator[Trail]:
    yield from (scene.trail(function, odds=odds) for function, odds in named_by_test(scene.program))
    starts = scene.starts()
    yield from (scene.trail(each.term, odds=each.weight) for each in starts)
    yield from _quoted_texts(scene)
    yield from _hidden_reads(scene)
    for term in scene.terms:
        beside = scene.trail(
            term, odds=_BESIDE_A_NULL if starts and scene.symptom.kind == "null" else _BESIDE_THE_VALUE
        )
        if term.kind in ("name", "member", "call", "operation"):
            yield beside
        yield from tests_before(scene.trail(term) if term.kind == "raise" else beside)


def _quoted_texts(scene: Scene) -> Iterator[Trail]:
    """A value that the error quotes may have come through a file or a database, where no trail leads."""
    program, caller = scene.program, scene.program.caller_frame
    quotes = scene.symptom.quotes[:2] if scene.symptom.kind in ("value", "missing", "arguments") else []
    for quote in (each for each in quotes if len(each) > 2 and not (caller and each in caller.source)):
        mentions = (each for each in program.mentions(quote.lstrip(":")) if each not in scene.terms)
        texts = [each for each in mentions if each.kind == "text" or (each.parent and each.parent.kind == "pair")]
        yield from (scene.trail(each, odds=1 / len(texts)) for each in texts)


def _hidden_reads(scene: Scene) -> Iterator[Trail]:
    """A test runner may hide the frames below the test. Then the member that the error names is read elsewhere."""
    name, program = scene.symptom.name, scene.program
    if program.is_failed_test and name and not any(name == term.name for term in scene.terms):
        reads = [term for term in program.mentions(name) if term.kind in ("member", "call") and term.first]
        yield from (scene.trail(term, odds=len(reads) ** -0.3) for term in reads)
