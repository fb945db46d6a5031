"""Terms that make a value with the symptom: a null, a zero, a wrong type, a position past the end."""

import re
from collections.abc import Callable, Iterator

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.library import does
from repo_doctor.analysis.flow.phrases import code, doer, named
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import constructors, definition_of, is_constructor, label, positional
from repo_doctor.analysis.flow.spelling import near_miss, related
from repo_doctor.analysis.flow.trail import CAN_MAKE, COMPUTES, MAKES, PLAIN, SHAPES, Finding, Trail
from repo_doctor.languages.values import Term

Verdict = tuple[float, str] | None
"""A strength, and what to say of the term."""

_MATCHES = ("match", "fullmatch", "search", "exec", "matches", "findstringsubmatch")
_WORDS_OF_PROSE = 8
_ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**", ".", "<<", ">>", "+=", "-=", "*=", "/=", ".=")


def judge(program: Program, trail: Trail) -> Iterator[Finding]:
    term = trail.term
    if trail.link in ("stored", "omitted", "outside", "unset", "by name") or (
        trail.path and not _is_range(term) and not _is_split(trail)
    ):
        return
    if term.kind == "call" and any(odds > 0.5 and each.kind == "function" for each, odds in program.callees(term)):
        return
    if not term:
        yield from _of_nothing(trail)
        return
    maker = _MAKERS.get(trail.symptom.kind)
    verdict = (maker and maker(trail)) or _computed(trail)
    if verdict and verdict[0] >= CAN_MAKE and (entry := _packed_by(trail)):
        text = f"{doer(entry.term)} puts in {code(entry.term)}, which has the type that the error names"
        yield Finding(trail, PLAIN, text, entry.term)
    if verdict:
        into = _destination(trail)
        yield Finding(
            trail,
            verdict[0],
            _said(trail, verdict[1]),
            term,
            (into,) if into and into.kind != "function" else (),
            is_data=True,
        )


def _packed_by(trail: Trail) -> Trail | None:
    """Where a value went into a record that was refused because of it. It should have been converted there."""
    steps = trail.history() if trail.symptom.kind == "type" else ()
    entries = (each for each in steps if each.into and each.into.kind == "pair")
    return next((each for each in entries if not any(later.path for later in each.history())), None)


def _said(trail: Trail, remark: str) -> str:
    """Says where the term's value goes, then the remark about it."""
    term, into = code(trail.term), _destination(trail)
    if into is None:
        opening = f"it comes from {term} in {doer(trail.term)}"
    elif into.kind == "function":
        opening = f"{doer(trail.term)} returns {term}"
    elif _arrival(trail).link == "passed":
        opening = f"{doer(trail.term)} passes {term} as {named(into.name)}"
    else:
        verb = "defaults to" if _arrival(trail).link == "default" else "is set to"
        opening = f"{named(label(into) or into.first.name)} {verb} {term}"
    return f"{opening}, {remark}" if remark else opening


def _arrival(trail: Trail) -> Trail:
    """The step by which the whole expression around a term went somewhere, when the term is its value."""
    while trail.link == "part" and trail.previous and trail.previous.term.holds(trail.term):
        outer = trail.previous.term
        is_choice = outer.kind == "operation" and outer.name in ("or", "||", "??", "?:")
        if not is_choice and outer.kind not in ("return", "await", "if", "block", "arm", "switch"):
            break
        trail = trail.previous
    return trail


def _destination(trail: Trail) -> Term | None:
    return _arrival(trail).into


def _of_nothing(trail: Trail) -> Iterator[Finding]:
    holder, into = trail.term.parent, trail.into
    if holder is None or trail.symptom.kind not in ("null", "zero"):
        return
    if holder.kind == "assign" and into and into.source.language != "rust":
        strength = SHAPES if holder.inside("function") else CAN_MAKE
        yield Finding(trail, strength, f"`{into.name}` is declared with no value", into)
        for call, made in trail.entered[-1:]:
            if made.kind == "class" and not constructors(made):
                text = f"{doer(call)} creates {named(call.name)} without setting `{into.name}`"
                yield Finding(trail, MAKES, text, call, (into,))
    elif holder.kind in ("return", "if"):
        yield Finding(
            trail, MAKES if holder.kind == "return" else CAN_MAKE, f"{doer(holder)} can return nothing", holder
        )


def _null(trail: Trail) -> Verdict:
    term = trail.term
    if term.kind == "null":
        function, holder = definition_of(term), term.parent
        if holder and holder.kind == "list" and term.source.language == "go" and holder.part(-1).kind != "null":
            return SHAPES, "along with an error"
        is_initial = _arrival(trail).link == "assigned" and (function is None or is_constructor(function))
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
        return SHAPES, "which gives nothing when the key is missing"
    return (
        (COMPUTES, "which may give nothing")
        if term.kind == "call" and not (library.type_of(term) or library.is_known(term))
        else None
    )


def _zero(trail: Trail) -> Verdict:
    term = trail.term
    if term.kind == "number":
        is_counter = _arrival(trail).link == "assigned" and (into := _destination(trail)) and into.kind == "name"
        return (SHAPES if is_counter and definition_of(term) else MAKES, "") if not term.name.strip("0.") else (0, "")
    if term.kind == "call" and does(term, "may be zero"):
        return CAN_MAKE, "which can be zero"
    if term.kind == "operation" and term.name in ("/", "//", "-", "%"):
        return CAN_MAKE, "which can come to zero"
    return None


def _is_range(term: Term) -> bool:
    return does(term, "counts up") or (term.kind == "operation" and term.name in ("..=", ".."))


def _is_split(trail: Trail) -> bool:
    """Whether the value is one part of a text."""
    is_part = len(trail.path) == 1 and trail.symptom.kind in ("type", "value")
    return is_part and trail.term.name.lower() in ("split", "explode", "groups", "fields", "rsplit", "splitn")


def _position(trail: Trail) -> Verdict:
    term = trail.term
    if re.search(r"[ \[:]-\d", trail.symptom.message):
        is_lowered = does(term, "may be negative") or (term.kind == "operation" and term.name in ("-", "%"))
        return (CAN_MAKE, "which can be negative") if is_lowered else None
    later = [each.term for each in trail.history() if each is not trail and each.symptom.kind == "index"]
    if term.kind == "operation" and term.name == "+" and "1" in (term.first.name, term.second.name):
        return MAKES * 0.9, "which can be one past the end"
    if does(term, "measures") and term.first.kind != "self":
        is_whole = not any(each.kind == "operation" and each.name in _ARITHMETIC for each in later)
        is_bound = any(_is_range(each) and each.name != "..=" for each in later)
        return (MAKES * 0.9, "which is one past the last position") if is_whole and not is_bound else (0, "")
    if does(term, "rounds up"):
        return CAN_MAKE, "which can round up past the end"
    if does(term, "may be negative"):
        return CAN_MAKE, "which is negative when there is no match"
    if term.name == "..=":
        return SHAPES, "which includes its end"
    return (SHAPES * 0.9, "") if _arrival(trail).link == "returned" and term.kind in ("call", "operation") else None


def _empty(trail: Trail) -> Verdict:
    term = trail.term
    is_filtered = term.kind == "comprehension" and any(each.kind == "if" for each in term.rest)
    is_projection = does(term, "maps") and term.source.language == "csharp"
    if is_filtered or (term.kind == "call" and does(term, "filters") and not is_projection):
        return MAKES * 0.9, "which can leave nothing"
    if does(term, "cuts") or term.name == "slice" or term.second.name == "slice":
        return CAN_MAKE, "which can have fewer parts than are needed"
    if term.kind in ("list", "record", "text") and not (term.parts or (term.kind == "text" and term.name)):
        return (COMPUTES, "and may stay empty") if _arrival(trail).link == "assigned" else (MAKES * 0.9, "")
    if term.kind == "list" or does(term, "allocates"):
        return SHAPES * (0.8 if term.kind == "call" else 1), "which may be too short"
    return None


def _mistyped(trail: Trail) -> Verdict:
    term, symptom = trail.term, trail.symptom
    found = "text" if trail.path else library.type_of(term)
    if library.same_type(found, symptom.actual):
        is_plain = library.environment_variable(term) or term.kind in ("call", "operation", "comprehension")
        return MAKES if is_plain else CAN_MAKE, "which has the type that the error names"
    if found and not symptom.actual and not library.same_type(found, symptom.expected):
        is_likely = found not in ("list", "record", "function") or symptom.name in ("trim", "split", "toLowerCase")
        return (CAN_MAKE if is_likely else COMPUTES), "which may not be of the type that is needed"
    return (0, "") if found else None


def _frozen(trail: Trail) -> Verdict:
    is_frozen = does(trail.term, "freezes") or library.type_of(trail.term) in ("tuple", "text")
    return (PLAIN, "which cannot be changed") if is_frozen else None


def _quoted(trail: Trail) -> Verdict:
    term, symptom = trail.term, trail.symptom
    if library.environment_variable(term):
        is_bare = len(term.rest) < 2 and not (term.parent and term.parent.name in ("or", "||", "??", "?:"))
        return (CAN_MAKE, "with nothing to fall back on when it is not set") if is_bare else (0, "")
    if term.kind not in ("text", "number", "template"):
        return (COMPUTES, "") if term.kind == "null" and _arrival(trail).link == "assigned" else None
    value = term.name
    if term.inside("raise") or not any(map(str.isalnum, value)):
        return 0, ""
    if any(each.term.name.lower() in _MATCHES for each in trail.history()) and any(mark in value for mark in "\\[^$"):
        return CAN_MAKE, "a pattern that may not match"
    if symptom.keys and term.kind == "text":
        if value in symptom.keys:
            return 0, ""
        if near_miss(value, symptom.keys):
            return PLAIN, "which is nearly, but not quite, a key that exists"
        if not symptom.quotes:
            return CAN_MAKE, "which is not among the keys that exist"
    if symptom.shows(value):
        # A key that is refused is shown whether it or the table is wrong.
        return PLAIN if len(value) > 2 and symptom.keys is None else CAN_MAKE, "which the error shows"
    if len(value) > 2 and any(value in quote or quote in value for quote in symptom.quotes if len(quote) > 2):
        return SHAPES, "part of which the error shows"
    function, arrival = definition_of(term), _arrival(trail)
    is_setting = (
        (function is None and arrival.link == "assigned")
        or arrival.link == "default"
        or (arrival is not trail and term.parent and term.parent.name in ("or", "||", "??", "?:"))
    )
    if term.kind == "number" and term.parent and term.parent.kind in ("index", "operation") and not is_setting:
        return 0, ""
    is_telling = is_setting and term.kind != "number" and value.count(" ") < _WORDS_OF_PROSE
    return (SHAPES if is_telling else COMPUTES if is_setting else COMPUTES * 0.7) * (0.85 if symptom.quotes else 1), ""


def _computed(trail: Trail) -> Verdict:
    """With no better sign, a line that works the value out is likelier than one that hands it on."""
    term, symptom = trail.term, trail.symptom
    if symptom.kind in ("null", "released", "frozen", "modified") or trail.previous is None:
        return None
    if term.kind in ("operation", "assign") and term.name in _ARITHMETIC and term.second:
        return COMPUTES * (0.6 if symptom.kind == "zero" else 1.2), ""
    if term.kind in ("index", "member") and symptom.kind in ("value", "type") and (into := _destination(trail)):
        is_renamed = into.kind != "function" and not related(label(term), label(into) or into.first.name)
        return (COMPUTES * 1.2, "") if is_renamed and (term.kind == "member" or term.second.kind != "name") else None
    if symptom.keys is not None and does(term, "normalises"):
        return SHAPES, "which changes the key"
    if term.kind == "call" and not does(term, "keeps", "unwraps", "looks up", "normalises", "measures", "fails"):
        return COMPUTES * (1 if term.rest else 0.8), ""
    return None


_MAKERS: dict[str, Callable[[Trail], Verdict]] = {
    "null": _null,
    "missing": lambda trail: _null(trail) if library.environment_variable(trail.term) else None,
    "zero": _zero,
    "index": _position,
    "empty": _empty,
    "type": _mistyped,
    "frozen": _frozen,
    "value": _quoted,
}
