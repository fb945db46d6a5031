"""Follows the bad value of a crash back to where it was made.

`symptom` reads the error, `starts` finds the values that it is about, `steps` goes back from them one term at a time,
`judges` says what is wrong at each, and `search` drives them. `slicing` adds all else that the failing line depends on,
`ranking` weighs both, and `claims` puts the result into words.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from repo_doctor.analysis.flow.cause import Cause
from repo_doctor.analysis.flow.claims import cause_of
from repo_doctor.analysis.flow.edits import UNCOMMITTED, edits
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.ranking import ranked
from repo_doctor.analysis.flow.search import search
from repo_doctor.analysis.flow.slicing import sliced
from repo_doctor.analysis.flow.starts import Scene
from repo_doctor.analysis.flow.symptom import symptom_of
from repo_doctor.analysis.flow.trail import SHAPES, Finding
from repo_doctor.analysis.frames import Crash
from repo_doctor.index.index import Index
from repo_doctor.traces import Failure

__all__ = ["Cause", "Followed", "follow"]

_SURE = 0.9
_LIKELY = 0.7
_WORTH_SAYING = 0.4
_SURE_EVIDENCE = 0.8
_LIKELY_EVIDENCE = 0.33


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
    error = _error_at_site(crash)
    symptom = symptom_of(error.type, error.message, crashing_line)
    if crash.failure.static or symptom.kind == "spelling":
        return Followed()
    program = Program(index, crash, nearby=nearby)
    scene = Scene(program, crash, symptom)
    edited = edits(scene, changed, changed_when) if changed and changed_when else ()
    judged = list(search(scene))
    is_spent = program.is_spent
    findings = [*judged, *sliced(scene), *edited]
    found = ranked(program, findings, changed or {}, is_large=is_spent or program.is_spent)
    found = [each for each in found if not _is_expectation(scene, each.finding)]
    causes: list[Cause] = []
    for rank, (finding, chance) in enumerate(found[:top]):
        if finding.is_tie and causes and causes[0].sure:
            continue  # Beside a firm cause, a line with nothing against it is noise.
        evidence = 0 if rank or finding.is_tie else finding.strength * finding.trail.weight
        sure = crash.site.exact and evidence >= _SURE_EVIDENCE and chance >= _SURE
        likely = chance >= _LIKELY and evidence >= (SHAPES if program.is_failed_test else _LIKELY_EVIDENCE)
        cause = cause_of(index.snapshot, finding, (crash.site.path, crash.site.line), sure=sure, likely=likely)
        is_heading = not isinstance(finding.at, tuple) and finding.at.kind == "function"
        is_uncommitted = finding.is_edit and changed_when == UNCOMMITTED
        causes.append(replace(cause, faint=chance < _WORTH_SAYING, dated=not (is_heading or is_uncommitted)))
    return Followed(tuple(causes), is_spent and all(cause.faint for cause in causes))


def _error_at_site(crash: Crash) -> Failure:
    """A library that handles an error of its own may raise another, which says what it could not accept."""
    raised = (error for error, site in crash.wrappers if site == crash.site and error.frames[0] != site.frame)
    return next(raised, crash.failure) if crash.callee and crash.language == "python" else crash.failure


def _is_expectation(scene: Scene, finding: Finding) -> bool:
    site = scene.crash.site
    return finding.place == (site.path, site.line) and scene.program.is_failed_test and scene.symptom.kind == "value"
