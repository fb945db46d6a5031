"""Slips in handing a value over: swapped or omitted arguments, a missing `await` or `return`, a dropped error."""

from collections.abc import Iterator

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.bindings import binding_of, write_through
from repo_doctor.analysis.flow.phrases import code, doer, named
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import (
    LITERALS,
    RETURN_IS_OPTIONAL,
    can_fall_through,
    definition_of,
    exits,
    is_async,
    label,
    parameters,
    positional,
)
from repo_doctor.analysis.flow.spelling import related
from repo_doctor.analysis.flow.trail import CAN_MAKE, COMPUTES, MAKES, PASSES, PLAIN, SHAPES, Finding, Trail
from repo_doctor.languages.values import Term


def judge(program: Program, trail: Trail) -> Iterator[Finding]:
    term, into = trail.term, trail.into
    if trail.link == "omitted" and into:
        if trail.symptom.kind == "null" and term.source.language not in ("go", "rust", "java", "c"):
            yield Finding(trail, MAKES, f"this call of {named(term.name)} passes no `{into.name}`", term, (into,))
        return
    if trail.link == "outside" and into:
        text = f"{named(into.name)} is passed to {doer(into)} by code outside this repository"
        yield Finding(trail, CAN_MAKE, text, into)
        return
    if trail.link == "passed" and into:
        yield from _misplaced(trail, into)
    if trail.link == "assigned" and into:
        yield from _dropped_error(trail, into)
        yield from _set_on_copy(trail, into)
    if trail.link in ("assigned", "returned", "stored") and term and not program.is_in_trace(term):
        yield from _handled(trail)
    if term.kind == "call" and trail.is_at_value:
        for callee, odds in program.callees(term):
            if callee.kind == "function":
                yield from _unawaited(trail.scaled(odds), callee)
                for function in (callee, *_wrappers(program, trail, callee)):
                    yield from _no_result(trail.scaled(odds), function)


def _handled(trail: Trail) -> Iterator[Finding]:
    """Code that had returned by the time of the crash, and had the value in its hands."""
    term, into = trail.term, trail.into
    write = write_through(term) if trail.link == "stored" else None
    is_itself = len(trail.path) == bool(write)
    is_kept = write or (into.kind in ("pair", "member") if into else trail.link == "assigned")
    stored = write.value if write else term
    is_plain = trail.symptom.kind == "value" and not write and stored.kind not in ("call", "index")
    is_plain |= stored.kind in (*LITERALS, "list", "record")  # These speak for themselves.
    if is_itself and is_kept and not is_plain and trail.symptom.kind in ("type", "value", "frozen"):
        yield Finding(
            trail, COMPUTES * 1.1, f"the value is stored by {doer(stored)}, from {code(stored, 'this line')}", stored
        )
    elif definition_of(term) and "self" not in (term.kind, term.kind == "return" and term.first.kind):
        value = code(term.first, "") if term.kind == "return" and term.first.line == term.line else ""
        text = f"the value comes from {doer(term)}" + (f", which returns {value}" if value else "")
        if into and trail.link == "assigned" and into.kind in ("name", "member") and into.line == term.line:
            text += f", which sets {code(into)}"
        is_result = trail.link == "returned" and len(trail.path) <= 2
        yield Finding(trail, PASSES if is_result else PASSES * 0.75, text, term)


def _misplaced(trail: Trail, parameter: Term) -> Iterator[Finding]:
    argument, call = trail.term, trail.term.parent
    function = parameter.inside("function", "class")
    if not call or call.kind != "call" or not function:
        return
    name = label(argument)
    pairs = zip(positional(call), map(label, parameters(function)), strict=False)
    for other, its_parameter in pairs if not related(name, parameter.name) else ():
        if other is argument or related(label(other), its_parameter):
            continue
        signs = related(name, its_parameter) + related(label(other), parameter.name)
        signs += not trail.path and library.same_type(library.type_of(other), trail.symptom.expected)
        if signs:
            text = (
                f"the arguments of {named(call.name)} look swapped: "
                f"{code(argument)} goes to `{parameter.name}`, and {code(other, 'the next')} to `{its_parameter}`"
            )
            places = (
                other,
                call,
                *(each for each in parameters(function) if label(each) in (parameter.name, its_parameter)),
            )
            yield Finding(trail, PLAIN if signs > 1 else MAKES, text, argument, places)
    if trail.path and argument.kind == "member" and label(argument.first) == parameter.name != name:
        text = f"{doer(argument)} passes {code(argument)}, where the whole `{parameter.name}` is expected"
        yield Finding(trail, MAKES, text, argument, (parameter,))
    is_direct = all(not each.path and each.link != "returned" for each in trail.history())
    if is_direct and trail.symptom.kind == "type" and not library.type_of(argument):
        strength = COMPUTES if related(name, parameter.name) and argument.kind == "name" else SHAPES
        text = f"{doer(argument)} passes {code(argument)} as `{parameter.name}`, which needs another type"
        yield Finding(trail, strength * 0.9, text, argument, (parameter,))


def _dropped_error(trail: Trail, variable: Term) -> Iterator[Finding]:
    binding = binding_of(variable)
    if binding and variable.source.language == "go" and binding.target.kind == "list":
        status = binding.target.part(-1)
        if status.name == "_" and status is not variable and len(binding.target.parts) == 2:
            source = named(trail.term.name) if trail.term.kind == "call" else code(trail.term, "this expression")
            text = f"{doer(variable)} drops the second result of {source}, which says whether it worked"
            yield Finding(trail, MAKES if trail.symptom.kind in ("null", "zero") else SHAPES, text, trail.term)


def _set_on_copy(trail: Trail, field: Term) -> Iterator[Finding]:
    method = definition_of(field)
    if (
        method
        and field.first.kind == "self"
        and field.source.language == "go"
        and "*" not in method.text.partition(")")[0]
    ):
        text = f"{doer(field)} has a value receiver, so it changes {code(field)} only in a copy"
        yield Finding(trail, PLAIN, text, field)


def _unawaited(trail: Trail, callee: Term) -> Iterator[Finding]:
    call = trail.term
    if not is_async(callee) or call.source.language not in RETURN_IS_OPTIONAL or trail.link == "returned":
        return
    ways = (each.term for each in trail.history())
    is_awaited = any(each.kind == "await" or each.name in ("then", "run", "gather", "all") for each in ways)
    if not is_awaited and call.parent and call.parent.kind in ("assign", "member", "index", "pair", "call"):
        is_plain = trail.symptom.actual == "promise" or call.parent.kind != "call"
        text = f"{named(call.name)} is asynchronous, and {doer(call)} does not wait for its result"
        yield Finding(trail, PLAIN if is_plain else SHAPES, text, call, (callee,))


def _wrappers(program: Program, trail: Trail, callee: Term) -> Iterator[Term]:
    """The functions that decorators put in its place."""
    definition = program.index.enclosing(callee.source.path, callee.line) if trail.symptom.kind == "null" else None
    for name in definition.decorators if definition else ():
        for decorator in (each for each in program.mentions(name.rpartition(".")[2]) if each.kind == "function"):
            yield from [each for each in decorator.walk() if each.kind == "function" and each is not decorator][-1:]


def _no_result(trail: Trail, callee: Term) -> Iterator[Finding]:
    body = callee.part(-1)
    if trail.symptom.kind != "null" or trail.path or callee.source.language not in RETURN_IS_OPTIONAL:
        return
    results = exits(callee)
    if body.kind == "block" and body.parts and can_fall_through(body) and all(each.kind != "yield" for each in results):
        last = body.part(-1)
        is_stub = not results and last.kind in ("text", "other") and len(body.parts) <= 2
        if not is_stub:
            has_handler = any(part.kind == "arm" for part in last.parts) and last.kind != "switch"
            strength = CAN_MAKE if (last.kind in ("each", "loop") or has_handler) and results else MAKES
            text = f"{named(callee.name)} can reach its end without returning a value"
            yield Finding(trail.to(last, "ended", callee), strength, text, last)
