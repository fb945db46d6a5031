"""Whether a term makes a value with the symptom: a null, a zero, a wrong type, a position past the end."""

import re
from collections.abc import Callable

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.judges.literals import of_literal
from repo_doctor.analysis.flow.library import does
from repo_doctor.analysis.flow.reading import conditions, definition_of, is_constructor, label, positional
from repo_doctor.analysis.flow.spelling import related
from repo_doctor.analysis.flow.trail import (
    CAN_MAKE,
    COMPUTES,
    INNOCENT,
    LIKELY_MAKES,
    MAKES,
    PLAIN,
    SHAPES,
    Trail,
    Verdict,
)
from repo_doctor.languages.values import Term

ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**", ".", "<<", ">>", "+=", "-=", "*=", "/=", ".=")


def verdict_on(trail: Trail) -> Verdict:
    maker = _MAKERS.get(trail.symptom.kind)
    return (maker and maker(trail)) or _computed(trail)


def is_range(term: Term) -> bool:
    return does(term, "counts up") or (term.kind == "operation" and term.name in ("..=", ".."))


def _null(trail: Trail) -> Verdict:
    term = trail.term
    if term.kind == "null":
        function, holder = definition_of(term), term.parent
        if holder and holder.kind == "list" and term.source.language == "go" and holder.part(-1).kind != "null":
            return SHAPES, "along with an error"
        is_initial = trail.arrival.link == "assigned" and (function is None or is_constructor(function))
        return (CAN_MAKE, "and may still be so when it is used") if is_initial else (MAKES, "")
    if library.environment_variable(term):
        return (MAKES, "which has no value when the variable is not set") if len(term.rest) < 2 else None
    if does(term, "gives nothing") and term.first and term.kind == "call" and term.source.language != "go":
        is_void = term.source.language == "python" or term.name in ("forEach", "puts")
        return (PLAIN, "which returns nothing") if is_void else None
    if term.kind == "call" and does(term, "may be null"):
        return CAN_MAKE, "which gives nothing when there is no match"
    is_lookup = does(term, "looks up") and term.kind == "call" and len(positional(term)) == 1
    if is_lookup or (term.kind == "index" and term.source.dialect.lenient_lookup):
        is_tested = any(f"isset({term.text})" in test.text or test.text == term.text for test, _ in conditions(term))
        return INNOCENT if is_tested else (SHAPES, "which gives nothing when the key is missing")
    is_unknown = term.kind == "call" and not (library.type_of(term) or library.is_known(term))
    return (COMPUTES, "which may give nothing") if is_unknown else None


def _zero(trail: Trail) -> Verdict:
    term = trail.term
    if term.kind == "number":
        is_counter = trail.arrival.link == "assigned" and (into := trail.arrival.into) and into.kind == "name"
        return (SHAPES if is_counter and definition_of(term) else MAKES, "") if not term.name.strip("0.") else INNOCENT
    if term.kind == "call" and does(term, "may be zero"):
        return CAN_MAKE, "which can be zero"
    if term.kind == "operation" and term.name in ("/", "//", "-", "%"):
        return CAN_MAKE, "which can come to zero"
    return None


def _position(trail: Trail) -> Verdict:
    term = trail.term
    if re.search(r"[ \[:]-\d", trail.symptom.message):
        is_lowered = does(term, "may be negative") or (term.kind == "operation" and term.name in ("-", "%"))
        return (CAN_MAKE, "which can be negative") if is_lowered else None
    later = [each.term for each in trail.history() if each is not trail and each.symptom.kind == "index"]
    if term.kind == "operation" and term.name == "+" and "1" in (term.first.name, term.second.name):
        return LIKELY_MAKES, "which can be one past the end"
    if does(term, "measures") and term.first.kind != "self":
        is_whole = not any(each.kind == "operation" and each.name in ARITHMETIC for each in later)
        is_bound = any((is_range(each) and each.name != "..=") or _ends_slice(each) for each in (term, *later))
        return (LIKELY_MAKES, "which is one past the last position") if is_whole and not is_bound else INNOCENT
    if does(term, "rounds up"):
        return CAN_MAKE, "which can round up past the end"
    if does(term, "may be negative"):
        return CAN_MAKE, "which is negative when there is no match"
    if term.name == "..=":
        return SHAPES, "which includes its end"
    return (SHAPES * 0.9, "") if trail.arrival.link == "returned" and term.kind in ("call", "operation") else None


def _ends_slice(term: Term) -> bool:
    cut = term.parent
    return cut is not None and (cut.name == "slice" or does(cut, "cuts")) and cut.part(2) is term


def _empty(trail: Trail) -> Verdict:
    term = trail.term
    is_filtered = term.kind == "comprehension" and any(each.kind == "if" for each in term.rest)
    is_projection = does(term, "maps") and term.source.language == "csharp"
    if is_filtered or (term.kind == "call" and does(term, "filters") and not is_projection):
        return LIKELY_MAKES, "which can leave nothing"
    if does(term, "cuts") or term.name == "slice" or term.second.name == "slice":
        return CAN_MAKE, "which can have fewer parts than are needed"
    if term.kind in ("list", "record", "text") and not (term.parts or (term.kind == "text" and term.name)):
        return (COMPUTES, "and may stay empty") if trail.arrival.link == "assigned" else (LIKELY_MAKES, "")
    if term.kind == "list" or does(term, "allocates"):
        return SHAPES * (0.8 if term.kind == "call" else 1), "which may be too short"
    return None


def _mistyped(trail: Trail) -> Verdict:
    term, symptom = trail.term, trail.symptom
    found = "text" if trail.path else library.type_of(term)
    if library.same_type(found, symptom.actual):
        is_plain = library.environment_variable(term) or term.kind in ("call", "operation", "comprehension")
        is_plain = is_plain and not (symptom.name and term.name[:1].isupper())  # Its class may have lost the member.
        return MAKES if is_plain else CAN_MAKE, "which has the type that the error names"
    if found and not symptom.actual and not library.same_type(found, symptom.expected):
        is_likely = found not in ("list", "record", "function") or symptom.name in ("trim", "split", "toLowerCase")
        return (CAN_MAKE if is_likely else COMPUTES), "which may not be of the type that is needed"
    return INNOCENT if found else None


def _frozen(trail: Trail) -> Verdict:
    is_frozen = does(trail.term, "freezes") or library.type_of(trail.term) in ("tuple", "text")
    return (PLAIN, "which cannot be changed") if is_frozen else None


def _computed(trail: Trail) -> Verdict:
    """With no better sign, a line that works the value out is likelier than one that hands it on."""
    term, symptom = trail.term, trail.symptom
    if symptom.kind in ("null", "released", "frozen", "modified") or trail.previous is None:
        return None
    if term.kind in ("operation", "assign") and term.name in ARITHMETIC and term.second:
        return COMPUTES * (0.6 if symptom.kind == "zero" else 1.2), ""
    if term.kind in ("index", "member") and symptom.kind in ("value", "type") and (into := trail.arrival.into):
        name = into.name if into.kind == "function" else label(into) or into.first.name
        is_renamed = label(term) != name if into.kind == "function" else not related(label(term), name)
        return (COMPUTES * 1.2, "") if is_renamed and (term.kind == "member" or term.second.kind != "name") else None
    if symptom.keys and _has_other_case(term, symptom.keys):
        return PLAIN, "but no key that exists is in that case"
    if symptom.keys is not None and does(term, "normalises") and not symptom.message.startswith("assert"):
        return SHAPES, "which changes the key"
    if term.kind == "call" and not does(term, "keeps", "unwraps", "looks up", "normalises", "measures", "fails"):
        return COMPUTES * (1 if term.rest else 0.8), ""
    return None


def _has_other_case(term: Term, keys: tuple[str, ...]) -> bool:
    if not does(term, "normalises"):
        return False
    if re.search("(?i)upper|upcase", term.name):
        return all(key != key.upper() for key in keys)
    return bool(re.search("(?i)lower|downcase", term.name)) and all(key != key.lower() for key in keys)


_MAKERS: dict[str, Callable[[Trail], Verdict]] = {
    "null": _null,
    "missing": lambda trail: _null(trail) if library.environment_variable(trail.term) else None,
    "zero": _zero,
    "index": _position,
    "empty": _empty,
    "type": _mistyped,
    "frozen": _frozen,
    "value": of_literal,
}
