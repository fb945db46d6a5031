"""Puts a finding, and the way from it to the crash, into words."""

from collections.abc import Iterator

from repo_doctor.analysis.flow.bindings import write_through
from repo_doctor.analysis.flow.cause import Cause
from repo_doctor.analysis.flow.phrases import code, doer, named, sentence
from repo_doctor.analysis.flow.trail import Finding, Trail
from repo_doctor.core.claims import Claim
from repo_doctor.core.evidence import Evidence
from repo_doctor.core.secrets import redact
from repo_doctor.languages.values import Term
from repo_doctor.repo.snapshot import Snapshot

_MOST_HOPS = 6


def cause_of(snapshot: Snapshot, finding: Finding, crash: tuple[str, int], *, sure: bool, likely: bool) -> Cause:
    places = dict.fromkeys((finding.place, *((term.source.path, term.line) for term in finding.also)))
    evidence = tuple(snapshot.cite(*place) for place in places)
    hedge = (
        "" if sure else "Most likely, " if likely else "Look here first: " if finding.is_tie else "One possible cause: "
    )
    claim = _claim("cause", hedge + finding.text, evidence)
    suspect = _claim("suspect", finding.text, evidence)
    hops = list(_hops(snapshot, finding, crash))
    if len(hops) > _MOST_HOPS:
        hops = [*hops[: _MOST_HOPS // 2], *hops[-_MOST_HOPS // 2 :]]
    return Cause(claim, tuple(hops), suspect, sure, likely)


def _claim(kind: str, clause: str, evidence: tuple[Evidence, ...]) -> Claim:
    """A secret is known by the line that it is on, so it must not be lifted out of that line into the text."""
    for lines in evidence:
        if (safe := redact(lines.quote)) != lines.quote:
            for snippet in clause.split("`")[1::2]:
                clause = (
                    clause.replace(f"`{snippet}`", "a secret")
                    if snippet in lines.quote and snippet not in safe
                    else clause
                )
    return Claim(kind, sentence(clause), evidence)


def _hops(snapshot: Snapshot, finding: Finding, crash: tuple[str, int]) -> Iterator[Claim]:
    """One for each line after the cause, by the last thing that the line does with the value."""
    steps = [step for step in finding.trail.history() if step.term]
    places = [(step.term.source.path, step.term.line) for step in steps]
    said = {}
    for step, place in list(zip(steps, places, strict=True))[
        places.index(finding.place) if finding.place in places else 0 :
    ]:
        if len(step.path) <= 1 and place not in (finding.place, crash) and (text := _what_happens(step)):
            said[place] = text
    return (_claim("flow", text, (snapshot.cite(*place),)) for place, text in said.items())


def _what_happens(step: Trail) -> str | None:
    term, into = step.term, step.into
    if step.link == "stored" and (write := write_through(term)):
        return f"{_on_line(write.value, term)} is stored in {code(term)}"
    if step.link == "returned" and term.kind not in ("block", "if", "switch"):
        value = term.first if term.kind in ("return", "yield") else term
        return f"{doer(term)} {'yields' if term.kind == 'yield' else 'returns'} {_on_line(value, term, 'it')}"
    if step.link == "passed" and (call := term.inside("call")):
        return f"{doer(term)} passes {code(term)} to {named(call.name) if call.line == term.line else 'this call'}"
    if step.link == "looped":
        return f"{doer(term)} goes through {code(term)}"
    if step.link in ("assigned", "default") and into and into.line == term.line:
        if term.kind == "assign":
            return f"{code(into)} is changed here"
        target = into.first if into.kind == "pair" else into
        if target.text != term.text and code(term, ""):
            return f"{code(target)} {'is set' if step.link == 'assigned' else 'defaults'} to {code(term)}"
    return None


def _on_line(value: Term, cited: Term, otherwise: str = "the value") -> str:
    return code(value, otherwise) if value.line == cited.line else otherwise
