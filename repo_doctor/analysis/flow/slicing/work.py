"""How much a term of the slice does to the value. A line that only hands it on is seldom wrong."""

import re

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.phrases import code, doer
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import LITERALS
from repo_doctor.analysis.flow.trail import Trail
from repo_doctor.languages.values import Term

_WORKS = 1.0
_WRITES = 0.8
_CHOOSES = 0.6
_HANDS_ON = 0.3
_STRUCTURE = ("block", "return", "if", "switch", "arm", "function", "self", "pair", "other", "await")
_CONTAINER = r"[A-Z]\w*(?:Map|List|Set|Queue|Deque)|Dictionary"
_VERBS = {"stored": "stores", "tested": "tests", "returned": "returns"}


def work_done(program: Program, trail: Trail) -> float:
    term, is_result = trail.term, "returned" in (trail.link, trail.arrival.link)
    if term.kind in _STRUCTURE:
        return 0
    if _is_harmless(trail):
        return _HANDS_ON
    if trail.link == "stored":
        return _WORKS if term.kind == "call" and library.does(term, "removes", "releases") else _WRITES
    if term.kind in LITERALS:
        return _WORKS if is_result else _CHOOSES
    if term.kind == "call":
        return _of_call(program, term, is_result)
    if term.kind in ("operation", "template", "comprehension"):
        return _WORKS
    if term.kind in ("list", "record") or trail.link == "tested":
        return _WRITES
    return _CHOOSES if is_result and term.kind == "name" else _HANDS_ON


def said_of(trail: Trail) -> str:
    term, verb = trail.term, _VERBS.get(trail.link, "uses")
    if term.kind == "assign" and term.first.line == term.line:
        verb, term = "sets", term.first
    elif term.kind == "call" and trail.link != "returned":
        verb = "calls"
    shown = code(term, "")
    is_bare = verb == "uses" and term.kind in ("name", *LITERALS)
    if is_bare or not shown.startswith("`") or not any(map(str.isalnum, shown)):
        return f"the failing line depends on {doer(term)}"
    return f"{doer(term)} {verb} {shown}, which the failing line depends on"


def _of_call(program: Program, call: Term, is_result: bool) -> float:
    if call.name == "require" or any(each.kind == "function" and odds > 0.5 for each, odds in program.callees(call)):
        return _HANDS_ON
    if library.does(call, "keeps", "looks up", "unwraps"):
        return _CHOOSES if is_result and call.name.islower() and library.type_of(call) else _HANDS_ON
    return _CHOOSES if call.name.lower() in ("split", "explode") and len(call.rest) < 3 else _WORKS


def _is_harmless(trail: Trail) -> bool:
    term = trail.term
    if term.kind == "null":  # One that is tested for is expected.
        return any(each.link == "tested" for each in trail.history())
    if trail.link == "stored" and trail.symptom.kind == "null" and term.kind in ("list", "record", "text", "number"):
        return True  # It is there, so it is not what is missing.
    return _is_blank(term.second if term.kind == "assign" else term)


def _is_blank(term: Term) -> bool:
    """An empty container, or a new object that is given nothing."""
    if term.kind != "call":
        return term.kind in ("list", "record") and not term.parts
    if term.first:
        return term.name == "new" and not term.rest
    if re.fullmatch(_CONTAINER, term.name) and not term.inside("function"):
        return True
    return not term.rest and (term.name[:1].isupper() or term.name in ("", "new", "dict", "list", "set"))
