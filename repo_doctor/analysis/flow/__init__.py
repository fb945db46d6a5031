"""Follows the bad value of a crash back to where it was made.

`symptom` reads the error, `starts` finds the values that it is about, `steps` goes back from them one term at a time,
`judges` says what is wrong at each, `search` drives and ranks, and `claims` puts the result into words.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from repo_doctor.analysis.flow.cause import Cause
from repo_doctor.analysis.flow.claims import cause_of
from repo_doctor.analysis.flow.edits import UNCOMMITTED, edits
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.search import ranked, search
from repo_doctor.analysis.flow.starts import Scene
from repo_doctor.analysis.flow.symptom import symptom_of
from repo_doctor.analysis.flow.trail import Finding
from repo_doctor.analysis.frames import Crash
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index

__all__ = ["Cause", "Followed", "follow"]

_SURE = 0.8
_LIKELY = 0.5
_WORTH_SAYING = 0.33
_WORTH_A_LOOK = 0.15
_CLOSE_RIVAL = 0.75


class Followed(NamedTuple):
    causes: tuple[Cause, ...] = ()
    """Best first, one for each definition."""
    gave_up: bool = False
    """The work allowed was spent before a likely cause was found."""


def follow(
    index: Index,
    crash: Crash,
    *,
    top: int = 5,
    changed: Mapping[str, Collection[int]] | None = None,
    changed_when: str = "",
    nearby: bool = False,
) -> Followed:
    """Lines that are `changed` are favoured, and suspected for that alone if `changed_when` gives the words for it.

    With `nearby`, searches by name keep to the files of the trace.
    """
    crashing_line = index.snapshot.lines(crash.site.path)[crash.site.line - 1]
    symptom = symptom_of(crash.type, crash.message, crashing_line)
    if crash.failure.static or symptom.kind == "spelling":
        return Followed()
    program = Program(index, crash, nearby=nearby)
    scene = Scene(program, crash, symptom)
    edited = edits(scene, changed, changed_when) if changed and changed_when else ()
    found = ranked(program, chain(search(scene), edited), changed or {})
    scores = [score for score, _ in found if score >= _WORTH_A_LOOK]
    causes = []
    for rank, (score, finding) in enumerate(found[: min(top, len(scores))]):
        evidence = min(score, finding.strength * finding.trail.weight) if rank == 0 else 0
        sure = crash.site.exact and evidence >= _SURE and max(scores[1:], default=0) < _CLOSE_RIVAL * score
        place = crash.site.path, crash.site.line
        cause = cause_of(index.snapshot, finding, place, sure=sure, likely=evidence >= _LIKELY)
        is_heading = not isinstance(finding.at, tuple) and finding.at.kind == "function"
        is_uncommitted = finding.is_edit and changed_when == UNCOMMITTED
        causes.append(replace(cause, faint=_is_faint(scene, finding, score), dated=not (is_heading or is_uncommitted)))
    return Followed(tuple(causes), program.is_spent and max(scores, default=0) < _LIKELY)


def _is_faint(scene: Scene, finding: Finding, score: float) -> bool:
    site = scene.crash.site
    if finding.place == (site.path, site.line) and role_of(site.path) == "test" and scene.symptom.kind == "value":
        return True  # It is the test's own expectation.
    return not finding.is_edit and finding.strength * finding.trail.weight < _WORTH_SAYING and score < _LIKELY
