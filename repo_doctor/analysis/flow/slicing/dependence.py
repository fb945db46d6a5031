"""One step back in the slice: from a term to all that its value depends on."""

from collections.abc import Iterator
from itertools import islice

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.arguments import argument_for
from repo_doctor.analysis.flow.bindings import Binding, reaching
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import called_variable, deciding_tests, exits, owner_of, parameters
from repo_doctor.analysis.flow.slicing.writers import changes_to, writers_of
from repo_doctor.analysis.flow.trail import Entered, Trail
from repo_doctor.analysis.flow.variables import is_ruled_out, local_mentions
from repo_doctor.core.roles import role_of
from repo_doctor.languages.values import Term

_A_PART = 0.97
_A_CALL = 0.9
_AN_ARGUMENT = 0.8
_AN_OWNER = 0.75
_A_TEST = 0.8
_MOST_TESTS = 3
_MOST_PARTS = 12
_MOST_CALLERS = 4
_METHODS_BEHIND = {
    **dict.fromkeys(("in", "not in", "assertIn", "assertNotIn"), "__contains__"),
    **dict.fromkeys(("==", "!="), "__eq__"),
    **dict.fromkeys(("list", "set", "sorted", "tuple"), "__iter__"),
    **{name: f"__{name}__" for name in ("len", "str", "repr", "hash", "bool", "iter", "next")},
    "|": "__or__",
    "&": "__and__",
    "~": "__invert__",
    "+": "__add__",
    "<": "__lt__",
    ">": "__gt__",
}


def sources_of(program: Program, trail: Trail) -> Iterator[Trail]:
    term = trail.term
    if trail.link in ("assigned", "returned", "stored"):
        yield from tests_before(trail)
    if term.kind == "name":
        yield from _from_name(program, trail)
    elif term.kind == "member":
        yield from writers_of(program, trail, term.name)
        yield trail.to(term.first, odds=_AN_OWNER)
    elif term.kind == "call":
        yield from _from_call(program, trail)
    elif term.kind == "function":
        yield from _from_results(trail, term, term)
    elif term.kind == "block":
        yield trail.to(term.part(-1), trail.link, trail.into)
    elif term.kind in ("return", "yield"):
        yield trail.to(term.first, trail.link, trail.into)
    elif term.kind != "class":
        if term.kind == "index" and term.second.kind == "text":
            yield from writers_of(program, trail, term.second.name)
        yield from (trail.to(part, odds=_A_PART) for part in term.parts[:_MOST_PARTS])
    is_tried = term.source.language == "python" and role_of(term.source.path) == "test"
    if is_tried and term.kind in ("call", "operation") and term.name in _METHODS_BEHIND:
        yield from _from_named(program, trail.scaled(_AN_ARGUMENT), _METHODS_BEHIND[term.name])


def tests_before(trail: Trail) -> Iterator[Trail]:
    return (trail.to(test, "tested", odds=_A_TEST) for test in islice(deciding_tests(trail.term), _MOST_TESTS))


def _from_name(program: Program, trail: Trail) -> Iterator[Trail]:
    name = trail.term
    mentions, bindings = local_mentions(name)
    if not bindings:
        outer = name.inside("function")
        inner = [each for each in name.source.mentions(name.name, outer) if each.kind == "function"] if outer else []
        yield from [trail.to(each) for each in inner] or writers_of(program, trail, name.name)
        return
    for binding in reaching(name, bindings):
        if trail.symptom.kind == "null" and is_ruled_out(binding, name, bindings):
            continue
        if binding.is_parameter:
            yield from _from_callers(program, trail, binding)
        else:
            value = binding.binder.parent.first if binding.binder.kind == "arm" and binding.binder.parent else None
            yield trail.to(value or binding.binder.second, "assigned", binding.name, _A_PART)
    yield from (trail.to(change, "stored", odds=_A_CALL) for each in mentions if (change := changes_to(each)))


def _from_callers(program: Program, trail: Trail, binding: Binding) -> Iterator[Trail]:
    function, declared = binding.binder, parameters(binding.binder)
    if not function.name and (call := function.inside("call")):
        yield from (trail.to(part, odds=_A_CALL) for part in call.parts if part is not function)
    elif binding.target in declared and not trail.entered:  # Else the arguments of that call are in the slice already.
        for use, odds in program.callers(function)[:_MOST_CALLERS]:
            given = argument_for(use, binding.name.name, declared.index(binding.target)) if use.kind == "call" else None
            yield trail.to(given or use, "passed" if given else "part", binding.name, odds * _A_CALL)


def _from_call(program: Program, trail: Trail) -> Iterator[Trail]:
    call = trail.term
    if (variable := called_variable(call)) and local_mentions(variable)[1]:
        yield trail.to(variable)
    if library.environment_variable(call):
        yield from (trail.to(default) for default in call.rest[1:])
        return
    callees = program.callees(call)
    for callee, odds in callees:
        if callee.kind == "function":
            yield from _from_results(trail.scaled(odds * _A_CALL), call, callee)
    if not callees and not call.rest and call.first:  # It may read a field.
        yield from writers_of(program, trail, call.name)
    odds = _AN_ARGUMENT if callees else _A_CALL
    yield from (trail.to(part, odds=odds) for part in call.parts[:_MOST_PARTS])


def _from_named(program: Program, trail: Trail, name: str) -> Iterator[Trail]:
    """The methods that an operator in a test may run: those of the classes that the file names, or else all."""
    functions = [each for each in program.mentions(name) if each.kind == "function"]
    text = program.text(trail.term.source.path)
    functions = [each for each in functions if (owner := owner_of(each)) and owner.name in text] or functions
    for function in functions:
        yield from _from_results(trail.scaled(len(functions) ** -0.3), trail.term, function)


def _from_results(trail: Trail, call: Term, function: Term) -> Iterator[Trail]:
    inside = trail if call is function else trail.under(Entered(call, function))
    yield from (inside.to(each, "returned", function) for each in exits(function)[-_MOST_PARTS:])
    is_used = call is function or (call.parent is not None and call.parent.kind not in ("block", "arm"))
    if function.part(-1).kind == "block" and not function.source.dialect.implicit_return:
        for last in _ends(function.part(-1)):
            yield inside.to(last, "ended" if is_used and (trail.previous or call is not function) else "part", function)


def _ends(statement: Term) -> Iterator[Term]:
    """The statements after which a function ends with no `return`."""
    if statement.kind == "if":
        yield from (end for branch in statement.rest for end in _ends(branch))
    elif statement.kind in ("block", "arm"):
        yield from _ends(statement.part(-1))
    elif statement and statement.kind not in ("return", "raise"):
        yield statement
