"""Whether a literal, or a read of the environment, is the value that was refused."""

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.reading import definition_of, is_fallback
from repo_doctor.analysis.flow.spelling import near_miss
from repo_doctor.analysis.flow.trail import CAN_MAKE, COMPUTES, INNOCENT, PLAIN, SHAPES, Trail, Verdict

_MATCHES = ("match", "fullmatch", "search", "exec", "matches", "findstringsubmatch")
_WORDS_OF_PROSE = 8


def of_literal(trail: Trail) -> Verdict:
    term = trail.term
    if library.environment_variable(term):
        is_bare = len(term.rest) < 2 and not is_fallback(term.parent)
        return (CAN_MAKE, "with nothing to fall back on when it is not set") if is_bare else INNOCENT
    if term.kind not in ("text", "number", "template"):
        return (COMPUTES, "") if term.kind == "null" and trail.arrival.link == "assigned" else None
    if term.inside("raise") or not any(map(str.isalnum, term.name)):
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
        # A key that is refused is shown whether it or the table is wrong.
        return PLAIN if len(value) > 2 and symptom.keys is None else CAN_MAKE, "which the error shows"
    if any(quote.lower() == value.lower() for quote in symptom.quotes):
        return INNOCENT  # Something on the way changed it.
    if len(value) > 2 and any(value in quote or quote in value for quote in symptom.quotes if len(quote) > 2):
        return SHAPES, "part of which the error shows"
    return None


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
