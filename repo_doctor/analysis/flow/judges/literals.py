"""Whether a literal, or a read of the environment, is the value that was refused."""

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.reading import definition_of, is_fallback
from repo_doctor.analysis.flow.spelling import near_miss
from repo_doctor.analysis.flow.trail import CAN_MAKE, COMPUTES, INNOCENT, MAKES, PLAIN, SHAPES, Trail, Verdict
from repo_doctor.languages.values import Term

_MATCHES = ("match", "fullmatch", "search", "exec", "matches", "findstringsubmatch")
_WORDS_OF_PROSE = 8


def of_literal(trail: Trail) -> Verdict:
    term = trail.term
    if library.environment_variable(term):
        is_bare = len(term.rest) < 2 and not is_fallback(term.parent)
        is_bare = is_bare and not any(library.does(each.term, "defaults") for each in trail.history())
        return (MAKES, "with nothing to fall back on when it is not set") if is_bare else INNOCENT
    if term.kind not in ("text", "number", "template"):
        return (COMPUTES, "") if term.kind == "null" and trail.arrival.link == "assigned" else None
    is_expected = any(each.kind == "assert" or _is_check(each) for each in term.ancestors())
    if is_expected or term.inside("raise") or not any(map(str.isalnum, term.name)):
        return INNOCENT
    if any(each.term.name.lower() in _MATCHES for each in trail.history()) and set(term.name) & set("\\[^$"):
        return CAN_MAKE, "a pattern that may not match"
    return _as_key(trail) or _as_shown(trail) or _by_place(trail)


def _as_key(trail: Trail) -> Verdict:
    value, symptom = trail.term.name, trail.symptom
    if not symptom.keys or trail.term.kind != "text":
        return None
    if value in symptom.keys:
        return INNOCENT
    if near_miss(value, symptom.keys):
        return PLAIN, "which is nearly, but not quite, a key that exists"
    return None if symptom.quotes else (CAN_MAKE, "which is not among the keys that exist")


def _as_shown(trail: Trail) -> Verdict:
    value, symptom = trail.term.name, trail.symptom
    if symptom.shows(value):
        if value not in symptom.quotes and any(_is_built(each.term) for each in trail.history() if each is not trail):
            return COMPUTES, "which goes into what the error shows"
        # A key that is refused is shown whether it or the table is wrong.
        return PLAIN if len(value) > 2 and symptom.keys is None else CAN_MAKE, "which the error shows"
    if any(quote.lower() == value.lower() for quote in symptom.quotes):
        return INNOCENT  # Something on the way changed it.
    if len(value) > 2 and any(value in quote or quote in value for quote in symptom.quotes if len(quote) > 2):
        return SHAPES, "part of which the error shows"
    return None


def _is_check(term: Term) -> bool:
    return term.kind == "call" and term.name.lower().startswith(("assert", "tobe", "toequal"))


def _is_built(term: Term) -> bool:
    return term.kind == "template" or (term.kind == "operation" and term.name in ("+", "."))


def _by_place(trail: Trail) -> Verdict:
    """A constant or a default is likelier to be wrong than a literal in the middle of a computation."""
    term, link = trail.term, trail.arrival.link
    odds = 0.85 if trail.symptom.quotes else 1.0
    if (link == "assigned" and not definition_of(term)) or link == "default" or is_fallback(term.parent):
        is_telling = term.kind != "number" and term.name.count(" ") < _WORDS_OF_PROSE
        return odds * (SHAPES if is_telling else COMPUTES), ""
    if term.kind == "number" and term.parent and term.parent.kind in ("index", "operation"):
        return INNOCENT
    return odds * COMPUTES * 0.7, ""
