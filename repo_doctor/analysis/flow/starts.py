"""Which values on the crashing line the error is about."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.calls import from_lookup
from repo_doctor.analysis.flow.constants import arm_keys
from repo_doctor.analysis.flow.guards import from_guard, from_test
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import (
    LITERALS,
    called_name,
    called_variable,
    definition_of,
    label,
    parameters,
    positional,
)
from repo_doctor.analysis.flow.symptom import Symptom
from repo_doctor.analysis.flow.trail import Trail
from repo_doctor.analysis.flow.variables import local_mentions
from repo_doctor.analysis.frames import Crash
from repo_doctor.languages.values import Term

_ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**", "<", ">", "<=", ">=", "in", "not in", "as", ".", "+=", "-=", "*=")
_SUBSCRIPTS = ("__getitem__", "[]", "offsetGet")
_MOST_EMPTY_FRAMES = 3
_DIVISIONS = ("/", "//", "%", "/=", "%=", "//=")


class Scene:
    """The crashing line, and what the trace says about it."""

    def __init__(self, program: Program, crash: Crash, symptom: Symptom) -> None:
        self.program, self.crash, self.symptom = program, crash, symptom
        line = crash.site.line
        touching = program.at(crash.site)
        heads = [term for term in touching if term.line == line and term.kind not in ("function", "class", "block")]
        # Some runtimes give only the first line of a statement.
        rest = (inner for term in heads if term.kind in ("assign", "return", "call") for inner in _expressions(term))
        calls = (term for term in touching if term.kind in ("call", "raise") and not _has_callback_at(term, line))
        self.terms = list(dict.fromkeys((*heads, *rest, *calls)))
        self.header = next((term for term in touching if term.kind == "function" and term.line == line), None)

    def starts(self) -> list[Trail]:
        if self.symptom.kind == "arguments":
            return list(self._spread_keywords())
        if self.is_in_subscript and (found := self._caller().starts()):
            return found
        found = list(self._from_failure())
        if not found and not self.of_kind("raise"):
            found = list(_STARTS.get(self.symptom.kind, Scene._operands)(self)) or list(self._operands())
        if found or len(self.crash.sites) < 2 or self.symptom.kind == "recursion":
            return found
        # Nothing is computed here, as in a generated method, so its caller gave it the value.
        return self._caller().starts()

    def _caller(self) -> "Scene":
        outer = replace(self.crash, sites=self.crash.sites[1:_MOST_EMPTY_FRAMES], callee=self.crash.site.frame)
        return Scene(self.program, outer, self.symptom)

    @property
    def is_in_subscript(self) -> bool:
        """A class that acts as a table only hands on the key that its caller wrote."""
        function, is_lookup = self.crash.site.definition, self.symptom.kind in ("missing", "index")
        return is_lookup and len(self.crash.sites) > 1 and function is not None and function.name in _SUBSCRIPTS

    def of_kind(self, *kinds: str) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds]

    def trail(self, term: Term, symptom: Symptom | None = None, odds: float = 1.0) -> Trail:
        return Trail(term, symptom or self.symptom, weight=odds)

    def _pointed_at(self, terms: list[Term]) -> list[Term]:
        """Those that the trace underlines, or whose name is at its column."""
        site = self.crash.site
        if site.frame.marked:
            terms = _narrowed(terms, lambda term: term.text == site.frame.marked)
            return _narrowed(terms, lambda term: term.text in site.frame.marked)
        return _narrowed(terms, lambda term: term.anchor.start_point[1] + 1 == site.column)

    def _failing_calls(self) -> list[Term]:
        callee = set(re.findall(r"\w+", self.crash.callee.function)[-2:]) if self.crash.callee else set()
        calls = _narrowed(self.of_kind("call"), lambda call: call.name in callee)
        calls = _narrowed(
            calls, lambda call: bool(re.search(rf"\b{re.escape(call.name)}(?:\(|::)", self.symptom.message))
        )
        return _narrowed(self._pointed_at(calls), lambda call: not self.program.callees(call))

    def _called_variables(self) -> Iterator[Term]:
        for call in self.of_kind("call") if not self.crash.callee else ():
            if (name := called_variable(call)) and local_mentions(name)[1]:
                yield name

    def _from_failure(self) -> Iterator[Trail]:
        """The line raises, or asserts, on purpose."""
        for term in self.terms:
            if term.kind == "raise":
                yield from from_guard(self.program, self.trail(term))
                shown = [each for part in term.parts for each in _shown_values(part)]
                yield from (self.trail(each, self.symptom.turned("value"), 0.85) for each in shown)
            elif term.kind == "assert" or (library.does(term, "asserts") and not term.first and term.rest):
                test = term.first if term.kind == "assert" else term.second
                if self.symptom.kind in ("value", "empty", "zero"):
                    yield from from_test(self.program, self.trail(term), test, False)

    def _operands(self) -> Iterator[Trail]:
        """What the failing call or operator was given."""
        if self.symptom.kind == "missing":  # No lookup is written here, so a library looked the key up.
            self.symptom = self.symptom.turned("value")
        symptom = self.symptom
        if self.header and (named := [each for each in parameters(self.header) if label(each) == symptom.subject]):
            yield from (self.trail(term) for term in named[0].walk() if term.name == symptom.subject)
            return
        for call in self._failing_calls():
            is_checked = call.name.lower().startswith(("to", "assert", "must", "should")) and call.first.kind == "call"
            given = [] if library.does(call, "unwraps") else [*call.rest, *(call.first.rest if is_checked else ())]
            if (numbered := re.search(r"\b[Aa]rgument #?(\d)\b", symptom.message)) and call.name in symptom.message:
                given = given[int(numbered[1]) - 1 :][:1] or given
            yield from (self.trail(each) for each in given if each and each.kind != "function")
            if call.name == "expect" and call.first and ": " not in symptom.message:  # An error would follow a colon.
                yield self.trail(call.first, symptom.turned("null"))
            elif call.first and call.first.kind != "self":
                yield self.trail(call.first, odds=0.8 if given and symptom.kind not in _OF_RECEIVER else 1.0)
        yield from map(self.trail, self._called_variables())
        if "unhashable" in symptom.message:
            yield from (self.trail(each.first) for each in self.of_kind("comprehension", "pair"))
        for switch in self.of_kind("switch"):
            yield self.trail(switch.first, symptom.as_key(arm_keys(switch)))
        for term in self._pointed_at(self.of_kind("operation", "index", "each", "assign", "return", "spread")):
            sides = term.parts[1:2] if term.kind in ("each", "assign") else term.parts
            odds = 1.0 if term.name in _ARITHMETIC or term.kind in ("index", "each") else 0.7
            yield from (self.trail(each, odds=odds) for each in sides if each and each.kind not in LITERALS)

    def _nulls(self) -> Iterator[Trail]:
        name, subject = self.symptom.name, re.sub(r"\([^()]*\)$", "", self.symptom.subject)
        if self.header and subject:
            yield from self._operands()
        reads = [term for term in self.of_kind("member", "call", "index") if _can_be_null(term.first)]
        reads += [term for term in self.of_kind("operation") if term.name in ("*", "!!") and len(term.parts) == 1]
        reads = _narrowed(reads, lambda term: library.does(term, "unwraps"))
        blamed = [term for term in self.terms if subject and subject in (term.text, label(term))]
        last = re.split(r"\W", subject)[-1]
        owners = [term.first for term in reads if last and label(term.first) == last]
        named = [term for term in reads if name and (label(term) == name or (name, term.kind) == ("[]", "index"))]
        if exact := owners or blamed or [term.first for term in self._pointed_at(named)]:
            yield from map(self.trail, exact)
        elif fields := [term for term in self.of_kind("member", "name") if name and term.name == name]:
            unpacked = (term.second for term in self.of_kind("assign") if term.first.holds(fields[0]))
            yield self.trail(next(unpacked, fields[0]))
        else:
            odds = 0.8 if self.crash.callee else 1.0
            yield from (self.trail(term.first, odds=odds) for term in self._pointed_at(reads))
            yield from (trail.scaled(1.0 if self.crash.callee or not reads else 0.8) for trail in self._operands())

    def _lookups(self) -> list[tuple[Term, Term, Term]]:
        """Each lookup, with its container and key."""
        calls = [term for term in self.of_kind("call") if library.does(term, "looks up", "removes", "cuts", "puts")]
        found = self._pointed_at([*self.of_kind("index"), *(call for call in calls if call.first and call.rest)])
        slices = [
            (term, term.first, bound)
            for term in self.of_kind("operation")
            if term.name == "slice" and term.source.language == "go"
            for bound in term.rest
        ]
        bounds = [(term, term.first, term.part(2)) for term in found if library.does(term, "cuts") and term.part(2)]
        return [*((term, term.first, term.second) for term in found), *bounds, *slices]

    def _keys(self) -> Iterator[Trail]:
        lookups = self._lookups()
        named = [each for each in lookups if each[2].kind == "text" and each[2].name == self.symptom.name]
        for lookup, container, key in named or [each for each in lookups if each[2].kind != "text"]:
            start = self.trail(lookup)
            yield from (
                [start] if library.environment_variable(lookup) else from_lookup(self.program, start, container, key)
            )

    def _positions(self) -> Iterator[Trail]:
        for site in dict(self.crash.stacks).get("allocated", ())[:1]:
            calls = (term for term in self.program.at(site) if library.does(term, "allocates"))
            yield from (self.trail(call, self.symptom.turned("empty")) for call in calls)
        for _, container, key in self._lookups():
            is_last = key.name == "-" and library.does(key.first, "measures") and key.second.kind == "number"
            is_fixed = is_last or key.text.lstrip("-").isdigit()
            if not is_fixed:
                yield self.trail(key)
            yield self.trail(container, self.symptom.turned("empty"), 1.0 if is_fixed else 0.75)
        if not self._lookups():
            yield from (self.trail(each.term, self.symptom.turned("empty")) for each in self._operands())

    def _divisors(self) -> Iterator[Trail]:
        divisions = [term for term in self.of_kind("operation", "assign") if term.name in _DIVISIONS]
        return (self.trail(term.second) for term in self._pointed_at(divisions))

    def _owners(self) -> Iterator[Trail]:
        name = self.symptom.name
        for term in self.of_kind("member", "call", "index", "operation"):
            if term.first and (term.name == name or (name, term.kind) == ("[]", "index")):
                if term.first.kind != "self" or term.source.language != "python":
                    yield self.trail(term.first, self.symptom._replace(kind="type"))
                yield self.trail(term, self.symptom.turned("null"), 0.9).within(name, term).to(term.first)

    def _mistyped(self) -> Iterator[Trail]:
        symptom = self.symptom
        if not symptom.other:
            yield from self._operands()
            return
        for term in self._pointed_at([each for each in self.terms if each.name in _ARITHMETIC]):
            for side, actual in zip(term.parts, (symptom.actual, symptom.other), strict=False):
                if side.kind not in LITERALS:  # Arithmetic is meant for numbers, so the other side is the odd one.
                    is_beside_text = "text" in (symptom.actual, symptom.other)
                    odds = 1.0 if actual == "text" else 0.6 if actual == "integer" or is_beside_text else 0.85
                    yield self.trail(side, symptom._replace(actual=actual), odds)

    def _spread_keywords(self) -> Iterator[Trail]:
        """A keyword that a call lacks may be missing from the mapping that it spreads."""
        missing = re.search(r"missing.*: [:'](\w+)", self.symptom.message)
        spreads = (term for site in self.program.sites[:2] for term in self.program.at(site) if term.kind == "spread")
        for spread in spreads:
            if missing and spread.inside("call"):
                yield self.trail(spread, self.symptom.turned("missing")).within(missing[1], spread).to(spread.first)

    def _changed(self) -> Iterator[Trail]:
        targets = (term.first for term in self.of_kind("assign") if term.first.kind in ("index", "member"))
        return (self.trail(target.first) for target in targets)

    def _repeated(self) -> Iterator[Trail]:
        for call in recursive_calls(self.program):
            yield from (self.trail(each) for each in (call.first, *positional(call)) if each and each.kind != "self")


_OF_RECEIVER = ("empty", "released", "frozen", "modified")
_STARTS: dict[str, Callable[[Scene], Iterator[Trail]]] = {
    "null": Scene._nulls,
    "missing": Scene._keys,
    "index": Scene._positions,
    "zero": Scene._divisors,
    "attribute": Scene._owners,
    "type": Scene._mistyped,
    "frozen": Scene._changed,
    "recursion": Scene._repeated,
}


def recursive_calls(program: Program) -> list[Term]:
    """The calls in the trace's deepest frames that lead back into one of them."""
    terms = [term for site in program.sites[:6] for term in program.at(site) if term.line == site.line]
    found = []
    for depth, term in enumerate(terms):
        later = {called_name(function) for each in terms[depth:] if (function := definition_of(each))}
        if term.kind in ("call", "member") and term.name in later:
            found.append(term)
    return found


def _expressions(statement: Term) -> Iterator[Term]:
    return statement.walk(lambda term: term.kind not in ("function", "block"))


def _has_callback_at(call: Term, line: int) -> bool:
    return any(each.kind == "function" and line in each.lines for each in call.rest)


def _shown_values(term: Term) -> Iterator[Term]:
    """The variables and fields that go into an error's message."""
    for each in term.walk(lambda inner: inner.parent is None or inner.parent.kind not in ("member", "index")):
        is_class = each.name[:1].isupper() and each.kind == "name"
        if each.kind in ("name", "member", "index") and not is_class:
            yield each


def _can_be_null(owner: Term) -> bool:
    if owner.kind == "self":
        return owner.source.language in ("go", "cpp", "javascript", "typescript")
    return bool(owner) and owner.kind not in LITERALS and not (owner.kind == "name" and owner.name[:1].isupper())


def _narrowed(terms: list[Term], fits: Callable[[Term], bool]) -> list[Term]:
    return [term for term in terms if fits(term)] or terms
