"""The term that made the bad value, and where it put it."""

from collections.abc import Iterator
from itertools import islice

from repo_doctor.analysis.flow.judges.verdicts import is_range, verdict_on
from repo_doctor.analysis.flow.phrases import code, doer, named
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import constructors, deciding_tests, label
from repo_doctor.analysis.flow.trail import CAN_MAKE, COMPUTES, MAKES, PASSES, PLAIN, SHAPES, Finding, Trail
from repo_doctor.languages.values import Term


def judge(program: Program, trail: Trail) -> Iterator[Finding]:
    term = trail.term
    if not trail.is_at_value or (trail.path and not is_range(term) and not _is_split(trail)):
        return
    if term.kind == "call" and any(odds > 0.5 and each.kind == "function" for each, odds in program.callees(term)):
        return
    if not term:
        yield from _of_nothing(trail)
    elif verdict := verdict_on(trail):
        (strength, remark), into = verdict, trail.arrival.into
        if term.kind == "null" and any(program.callees(each) for each in _calls_that_decide(trail)):
            strength = min(strength, CAN_MAKE)  # That function may be what is wrong.
        if strength >= CAN_MAKE and (entry := _packed_by(trail)):
            text = f"{doer(entry.term)} puts in {code(entry.term)}, which has the type that the error names"
            yield Finding(trail, PLAIN, text, entry.term)
        is_asked = trail.symptom.kind == "null" and strength == SHAPES and term.kind in ("index", "call")
        if is_asked and trail.arrival.link == "returned":
            strength = COMPUTES  # An accessor only reports what its table holds.
        also = (into,) if into and into.kind != "function" else ()
        yield Finding(trail, strength, _said(trail, remark), term, also, is_data=True)


def _calls_that_decide(trail: Trail) -> Iterator[Term]:
    tests = islice(deciding_tests(trail.term), 2)
    return (each for test in tests for each in test.walk() if each.kind == "call")


def _packed_by(trail: Trail) -> Trail | None:
    """Where a value went into a record or list that was refused because of it. It should have been converted there."""
    steps = trail.history() if trail.symptom.kind == "type" else ()
    entries = (each for each in steps if (each.into and each.into.kind == "pair") or _is_element(each))
    return next((each for each in entries if not any(later.path for later in each.history())), None)


def _is_element(trail: Trail) -> bool:
    return (
        trail.previous is not None and trail.previous.term.kind == "list" and trail.previous.term is trail.term.parent
    )


def _said(trail: Trail, remark: str) -> str:
    """Says where the term's value goes, then the remark about it."""
    term, into = code(trail.term), trail.arrival.into
    if into is None:
        opening = f"it comes from {term} in {doer(trail.term)}"
    elif into.kind == "function":
        opening = f"{doer(trail.term)} returns {term}"
    elif trail.arrival.link == "passed":
        opening = f"{doer(trail.term)} passes {term} as {named(into.name)}"
    else:
        verb = "defaults to" if trail.arrival.link == "default" else "is set to"
        key = into.first.name if into.first.kind in ("name", "member", "text") else ""
        opening = f"{named(label(into) or key, 'an entry')} {verb} {term}"
    return f"{opening}, {remark}" if remark else opening


def _of_nothing(trail: Trail) -> Iterator[Finding]:
    holder, into = trail.term.parent, trail.into
    if holder is None or trail.symptom.kind not in ("null", "zero"):
        return
    if holder.kind == "assign" and into and into.source.language != "rust":
        is_struct = into.source.language in ("go", "c")  # It cannot have one; whoever builds the struct must give it.
        strength = SHAPES if holder.inside("function") else PASSES if is_struct else CAN_MAKE
        yield Finding(trail, strength, f"`{into.name}` is declared with no value", into)
        for call, made in trail.entered[-1:]:
            if made.kind == "class" and not constructors(made):
                text = f"{doer(call)} creates {named(call.name)} without setting `{into.name}`"
                yield Finding(trail, MAKES, text, call, (into,))
    elif holder.kind in ("return", "if"):
        yield Finding(
            trail, MAKES if holder.kind == "return" else CAN_MAKE, f"{doer(holder)} can return nothing", holder
        )


def _is_split(trail: Trail) -> bool:
    """Whether the value is one part of a text."""
    is_part = len(trail.path) == 1 and trail.symptom.kind in ("type", "value")
    return is_part and trail.term.name.lower() in ("split", "explode", "groups", "fields", "rsplit", "splitn")
