"""Follows the bad value of a crash back to where it was made.

`symptom` reads the error, `starts` finds the values that it is about, `steps` goes back from them one term at a time,
`judges` says what is wrong at each, `search` drives and ranks, and `claims` puts the result into words.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain

from repo_doctor.analysis.flow.cause import Cause
from repo_doctor.analysis.flow.claims import cause_of
from repo_doctor.analysis.flow.edits import UNCOMMITTED, edits
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.search import ranked, search
from repo_doctor.analysis.flow.starts import Scene
from repo_doctor.analysis.flow.symptom import symptom_of
from repo_doctor.analysis.frames import Crash
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index

__all__ = ["Cause", "causes_of"]

_SURE = 0.8
_LIKELY = 0.5
_WORTH_SAYING = 0.33
_WORTH_A_LOOK = 0.15
_CLOSE_RIVAL = 0.75


def causes_of(
    index: Index,
    crash: Crash,
    *,
    top: int = 5,
    changed: Mapping[str, Collection[int]] | None = None,
    changed_when: str = "",
    nearby: bool = False,
) -> tuple[Cause, ...]:
    """The likeliest causes, best first, one for each definition.

    Lines that are `changed` are favoured, and suspected for that alone if `changed_when` gives the words for it.
    With `nearby`, searches by name keep to the files of the trace.
    """
    symptom = symptom_of(crash.type, crash.message)
    if crash.failure.static or symptom.kind == "spelling":
        return ()
    program = Program(index, crash, nearby=nearby)
    scene = Scene(program, crash, symptom)
    edited = edits(scene, changed, changed_when) if changed and changed_when else ()
    found = ranked(program, chain(search(scene), edited), changed or {})
    found = [(score, finding) for score, finding in found if score >= _WORTH_A_LOOK]
    rival = found[1][0] if len(found) > 1 else 0.0
    place = crash.site.path, crash.site.line
    causes = []
    for rank, (score, finding) in enumerate(found[:top]):
        evidence = min(score, finding.strength * finding.trail.weight)
        sure = rank == 0 and crash.site.exact and evidence >= _SURE and rival < _CLOSE_RIVAL * score
        likely = rank == 0 and evidence >= _LIKELY
        cause = cause_of(index.snapshot, finding, place, sure=sure, likely=likely)
        is_expectation = finding.place == place and role_of(crash.site.path) == "test" and symptom.kind == "value"
        is_faint = is_expectation or (finding.strength * finding.trail.weight < _WORTH_SAYING and score < _LIKELY)
        is_heading = not isinstance(finding.at, tuple) and finding.at.kind == "function"
        is_uncommitted = finding.is_edit and changed_when == UNCOMMITTED
        causes.append(replace(cause, faint=is_faint and not finding.is_edit, dated=not (is_heading or is_uncommitted)))
    return tuple(causes)
