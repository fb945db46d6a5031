"""What else is done to the variable: it is closed, emptied, changed during a loop, or counted too far."""

from collections.abc import Iterator

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.arguments import argument_for
from repo_doctor.analysis.flow.bindings import binding_of, write_through
from repo_doctor.analysis.flow.phrases import code, doer
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import label, null_tests, parameters
from repo_doctor.analysis.flow.trail import CAN_MAKE, COMPUTES, MAKES, PLAIN, SHAPES, Finding, Trail
from repo_doctor.analysis.flow.variables import aliases
from repo_doctor.languages.values import Term

_TESTS_OF_NULL = ("==", "===", "!=", "!==", "is", "is not", "!", "not", "&&", "||", "and", "or")


def judge(program: Program, trail: Trail) -> Iterator[Finding]:
    term, kind = trail.term, trail.symptom.kind
    if term.kind not in ("name", "member") or not trail.is_at_value:
        return
    if kind == "null" and not trail.path:
        yield from _tested_backwards(program, trail)
        yield from _taken(program, trail)
    elif kind == "index" and not trail.path:
        yield from _counted_too_far(program, trail)
    elif kind == "released":
        yield from _released(program, trail)
    elif (kind in ("modified", "empty") and not trail.path) or (trail.symptom.is_absence and len(trail.path) == 1):
        for mention in aliases(program, term):
            call = mention.parent
            is_removal = call is not None and call.kind == "call" and library.does(call, "removes")
            if call and kind == "modified" and (is_removal or write_through(mention)):
                is_in_loop = any(outer.kind == "each" for outer in call.ancestors()) or _is_called_in_loop(
                    program, trail, call
                )
                text = f"{doer(call)} changes {code(mention)}, which must not happen during a loop over it"
                yield Finding(trail, PLAIN if is_in_loop else SHAPES, text, call)
            elif call and is_removal and not call.holds(term) and call.second.kind != "text":
                strength = CAN_MAKE if call.second.kind == "function" else COMPUTES if call.rest else SHAPES
                yield Finding(trail, strength, f"{doer(call)} takes entries out of {code(mention)}", call)


def _is_called_in_loop(program: Program, trail: Trail, change: Term) -> bool:
    function, loop = change.inside("function"), trail.term.inside("each")
    return bool(function and loop and function.name and loop.source.mentions(function.name, loop))


def _tested_backwards(program: Program, trail: Trail) -> Iterator[Finding]:
    """The value is used just where a test found it null."""
    use = trail.term
    if use.inside("raise") or not use.parent or use.parent.kind == "if" or use.parent.name in _TESTS_OF_NULL:
        return
    writes = (
        [each for each in aliases(program, use) if each.start < use.start and binding_of(each)]
        if use.kind == "name"
        else []
    )
    for test, is_null in null_tests(use, use):
        is_replaced = any(each.start > test.start for each in writes)
        if is_null and not is_replaced and trail.previous is None:
            yield Finding(
                trail, PLAIN, f"{code(use)} is used just where this test has found it to be missing", test, (use,)
            )


def _taken(program: Program, trail: Trail) -> Iterator[Finding]:
    for mention in aliases(program, trail.term) if trail.term.source.language in ("rust", "cpp") else ():
        call = mention.parent
        if (
            call
            and call.kind == "call"
            and call.name in ("take", "reset", "release", "move")
            and not call.holds(trail.term)
        ):
            yield Finding(trail, CAN_MAKE, f"{doer(call)} leaves nothing behind with {code(call, 'this call')}", call)


def _counted_too_far(program: Program, trail: Trail) -> Iterator[Finding]:
    counter = trail.term
    mentions = aliases(program, counter)
    for mention in mentions if any(each.parent and each.parent.name in ("++", "+=") for each in mentions) else ():
        step = mention.parent
        if step and step.name == ">" and step.first is mention and step.second.kind != "number":
            yield Finding(trail, CAN_MAKE, f"the test {code(step, 'here')} lets it reach the limit", step)
        elif step and step.name in ("++", "+=") and not program.is_in_trace(step):
            yield Finding(trail, SHAPES, f"{doer(step)} counts {code(mention)} up, perhaps past the end", step)
    for test in (outer.first for outer in counter.ancestors() if outer.kind == "loop"):
        if test.name == "<=" and test.first.text == counter.text and test.second.name != "-":
            yield Finding(
                trail, PLAIN, f"the loop runs while {code(test, 'this holds')}, which is one step too far", test
            )


def _released(program: Program, trail: Trail) -> Iterator[Finding]:
    term = trail.term
    for mention in aliases(program, term):
        binding, call = binding_of(mention), mention.parent
        if binding and binding.binder.name == "with":
            block = binding.binder.inside("block")
            is_leaving = any(each.link == "returned" for each in trail.history())
            if block and (is_leaving or not any(each.holds(term) and each.holds(mention) for each in block.parts)):
                yield Finding(
                    trail, PLAIN, f"{code(mention)} is closed when this block ends, but is used later", mention
                )
        elif call and call.kind == "call" and not call.holds(term):
            is_deferred = call.parent is not None and call.parent.name == "defer"
            is_later = (
                call.inside("function") is term.inside("function") and call.start > term.start and not is_deferred
            )
            for release in _releases(program, call, mention):
                text = f"{doer(release)} releases it with {code(release, 'this call')}, and it is used afterwards"
                yield Finding(trail, SHAPES if is_later else MAKES if release is call else CAN_MAKE, text, release)


def _releases(program: Program, call: Term, given: Term) -> Iterator[Term]:
    """The call itself, or those by which the function that it runs releases the argument."""
    if library.does(call, "releases") and all(_lets_go(callee) for callee, _ in program.callees(call)):
        yield call
        return
    for callee, _ in program.callees(call):
        for position, name in enumerate(map(label, parameters(callee))):
            if name and argument_for(call, name, position) is given:
                uses = (each.parent for each in callee.source.mentions(name, callee))
                yield from (use for use in uses if use and use.kind == "call" and library.does(use, "releases"))


def _lets_go(function: Term) -> bool:
    """A method of the repository's own may be called `close` and close nothing."""
    return any(library.does(each, "releases") or (each.kind == "assign" and each.second) for each in function.walk())
