"""One step back from a parameter, to what its callers pass."""

from collections.abc import Iterator

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.bindings import Binding
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import (
    entries,
    is_constructor,
    label,
    own_terms,
    owner_of,
    parameters,
    positional,
)
from repo_doctor.analysis.flow.trail import Entered, Trail
from repo_doctor.languages.values import Term

_MOST_CALLERS = 6
_LISTENS = ("on", "once", "subscribe", "addListener", "listen")
_EMITS = ("emit", "publish", "trigger", "fire", "dispatch")


def argument_for(call: Term, name: str, position: int) -> Term | None:
    named = (value for key, value, entry in entries(call) if entry.kind == "pair" and key == name)
    given = positional(call)
    is_placed = 0 <= position < len(given) and all(each.kind != "spread" for each in given[: position + 1])
    return next(named, given[position] if is_placed else None)


def from_parameter(program: Program, trail: Trail, binding: Binding) -> Iterator[Trail]:
    function, declared = binding.binder, parameters(binding.binder)
    if binding.target not in declared:
        return
    position = declared.index(binding.target)
    unpacked = trail.at(*binding.path, *trail.path)
    uses = list(_uses(program, unpacked, function))
    for use, outside in uses:
        if use.kind == "call":
            yield from _from_call(outside, use, binding, position)
        else:
            yield from from_callback(program, outside, use, position)
    if not uses and program.is_called_from_outside(function) and (trail.path or binding.target.kind != "spread"):
        yield trail.to(binding.name, "outside", binding.name)
    elif not uses:
        yield from from_callback(program, unpacked, function, position)
    if not uses or binding.path:
        yield from (trail.to(default, "default", binding.name, 0.7) for default in binding.defaults)


def from_receiver(program: Program, trail: Trail, method: Term) -> Iterator[Trail]:
    for use, outside in _uses(program, trail, method):
        if use.kind != "name" and use.first:
            yield outside.to(use.first)


def from_callback(program: Program, trail: Trail, callback: Term, position: int) -> Iterator[Trail]:
    """From a parameter of a function that is handed to a call, to what that call gives it."""
    call = callback.parent.parent if callback.parent and callback.parent.kind == "pair" else callback.parent
    if call is None or call.kind != "call" or call.first is callback:
        return
    if call.name in _LISTENS and call.second.kind == "text":
        emits = (
            each.parent for each in program.mentions(call.second.name) if each.parent and each.parent.name in _EMITS
        )
        yield from (trail.under().to(emit.part(position + 2), "passed", trail.term) for emit in emits)
        return
    callees = program.callees(call)
    for callee, odds in callees:
        inside = trail.under(*trail.entered, Entered(call, callee))
        names = [
            label(each) for at, each in enumerate(parameters(callee)) if argument_for(call, label(each), at) is callback
        ]
        for term in callee.walk() if names else own_terms(callee):
            if term.kind == "yield" and not names:
                yield inside.to(term.first, odds=odds)
            elif term.kind == "call" and {term.name, term.first.name} & set(names):
                is_given = position < len(term.rest)
                yield (
                    inside.to(term.rest[position], "passed", trail.term, odds)
                    if is_given
                    else inside.to(term, "omitted", trail.term)
                )
            elif term.kind == "name" and term.name in names:
                yield from _from_sequence(inside.scaled(odds), term, position)
    if not any(odds == 1 for _, odds in callees):
        yield from _from_sequence(trail, callback, position)


def _from_sequence(trail: Trail, callback: Term, position: int) -> Iterator[Trail]:
    call = callback.inside("call", "function")
    if call is None or call.kind != "call":
        return
    others = [each for each in positional(call) if each is not callback and each.kind != "function"]
    if call.name in ("then", "let", "also", "tap", "and_then", "ifPresent"):
        yield trail.to(call.first)
    elif call.name in ("submit", "partial", "run_in_executor", "to_thread") and position < len(others):
        yield trail.to(others[position])
    else:
        sequences = [call.first] if call.first else others[:1]
        odds = 1.0 if position == 0 or library.does(call.first, "pairs up") else 0.8
        yield from (trail.within(None, call).to(each, "looped", odds=odds) for each in sequences)


def _uses(program: Program, trail: Trail, function: Term) -> Iterator[tuple[Term, Trail]]:
    """Each call that may have run the function, with the trail as it stands outside that call."""
    for depth in reversed(range(len(trail.entered))):
        call, entered = trail.entered[depth]
        if entered is function or (entered.kind == "class" and entered.name == _constructed(function)):
            yield call, trail.under(*trail.entered[:depth])
            return
    if function.name:
        for use, odds in program.callers(function)[:_MOST_CALLERS]:
            yield use, trail.under().scaled(odds)


def _from_call(trail: Trail, call: Term, binding: Binding, position: int) -> Iterator[Trail]:
    name = binding.name.name
    if binding.target.kind == "spread" and trail.path:
        key = trail.path[0].key or ""
        trail, name = trail.opened(), key
        position = position + int(key) if key.isdigit() else -1 if key else position
    spreads = [each for each in positional(call) if each.kind == "spread"]
    if argument := argument_for(call, name, position):
        yield trail.to(argument, "passed", binding.name)
        return
    for spread in spreads:
        key = name if spread.text.startswith("**") else str(position - positional(call).index(spread))
        yield trail.within(key, spread).to(spread.first, odds=0.9)
    if binding.defaults and not binding.path:
        yield trail.to(call, "omitted", binding.name).to(binding.defaults[-1], "default", binding.name)
    elif not spreads and binding.target.kind != "spread":
        yield trail.to(call, "omitted", binding.name)


def _constructed(function: Term) -> str | None:
    owner = function if function.kind == "class" else owner_of(function)
    return owner.name if owner and is_constructor(function) else None
