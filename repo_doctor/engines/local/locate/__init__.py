"""The `locate` job. A trace is followed, words are ranked, and a report that holds a trace gets both."""

import importlib
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from repo_doctor import traces
from repo_doctor.core.case import Analysis, Case
from repo_doctor.engines.local.engine import Job
from repo_doctor.engines.local.leads import Lead
from repo_doctor.engines.local.locate.prose import has_title, is_passing_run, is_report, is_short_report

_SUSPECTS_BEFORE_A_TITLE = 3
"""A line of the user's own above a trace says more than its outer frames do."""
_SUSPECTS_OF_A_TRACE = 10
"""Whoever asks for more than this gets the ranked matches of the trace's words after its own suspects."""


def leads(case: Case) -> Iterator[Lead]:
    for way in _ways(case):
        yield from _job(way).leads(case)


def analyze(case: Case) -> Analysis:
    analyses = [_job(way).analyze(case) for way in _ways(case)]
    if len(analyses) == 1:
        return analyses[0]
    traced, ranked = analyses
    if not _is_in_words(case):
        lead = _SUSPECTS_BEFORE_A_TITLE if has_title(case.request.text) else len(traced.suspects)
        return replace(traced, suspects=(*traced.suspects[:lead], *ranked.suspects, *traced.suspects[lead:]))
    from repo_doctor.engines.local.locate.trace import sure_cause

    # The ranking has weighed the frames too. It leads, unless a firm cause lies in one of its best files.
    cause = sure_cause(case)
    agreed = cause and cause.evidence[0].path in {claim.evidence[0].path for claim in ranked.suspects[:3]}
    place = 0 if agreed else 2 if cause else len(ranked.suspects)
    suspects = (*ranked.suspects[:place], *traced.suspects[:1], *ranked.suspects[place:], *traced.suspects[1:])
    matches = ranked.claims[:1] if traced.claims and not case.request.why else ranked.claims
    return Analysis((*traced.claims, *matches), suspects)


def _ways(case: Case) -> tuple[str, ...]:
    """A bare trace of another project, or a run that passed, never goes to the words: their best match is a guess."""
    if not traces.parse(case.request.text):
        return ("trace",) if is_passing_run(case.request.text) else ("words",)
    from repo_doctor.engines.local.locate.trace import is_unexplained, problems

    is_open = has_title(case.request.text) and is_unexplained(case)
    wants_more = (case.request.options.top > _SUSPECTS_OF_A_TRACE or is_open) and problems(case)
    return ("trace", "words") if wants_more or _is_in_words(case) else ("trace",)


def _is_in_words(case: Case) -> bool:
    from repo_doctor.engines.local.locate.trace import leads_nowhere

    text = case.request.text
    return bool(case.request.why) or is_report(text) or (leads_nowhere(case) and is_short_report(text))


def _job(way: str) -> Job:
    return cast(Job, importlib.import_module(f"{__package__}.{way}"))
