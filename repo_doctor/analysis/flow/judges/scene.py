"""Causes that the trace itself shows, with no value to follow."""

import re
from collections.abc import Iterator

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.bindings import members
from repo_doctor.analysis.flow.phrases import code, doer, named
from repo_doctor.analysis.flow.reading import (
    conditions,
    constructors,
    definition_of,
    earlier_exits,
    is_constructor,
    label,
    parameters,
    positional,
)
from repo_doctor.analysis.flow.spelling import near_miss, related, words
from repo_doctor.analysis.flow.starts import Scene, recursive_calls
from repo_doctor.analysis.flow.trail import CAN_MAKE, MAKES, PLAIN, SHAPES, Finding
from repo_doctor.languages.values import Term

_RELEASING = frozenset({"free", "destroy", "release", "delete", "dispose", "close"})


def judge(scene: Scene) -> Iterator[Finding]:
    yield from _given_from_outside(scene)
    kind = scene.symptom.kind
    if kind == "released":
        yield from _freed(scene)
    elif kind == "recursion":
        yield from _endless(scene)
    elif kind == "arguments":
        yield from _miscalled(scene)
    elif kind == "attribute":
        yield from _no_such_member(scene)
    elif kind == "missing" and scene.is_in_subscript:
        yield from _key_of_caller(scene)


def _given_from_outside(scene: Scene) -> Iterator[Finding]:
    """The value that the error quotes stands on the line of another project that called this one."""
    program, outermost = scene.program, scene.crash.sites[-1]
    caller = program.caller_frame
    quotes = [quote for quote in scene.symptom.quotes if caller and quote in re.findall(r"[\w.-]+", caller.source)]
    if quotes and program.is_used_from_outside and scene.symptom.kind in ("value", "missing"):
        functions = [term for term in program.at(outermost) if term.kind == "function"]
        text = f"“{quotes[0]}” comes from the code that uses {named(functions[-1].name)}, outside this repository"
        yield Finding(scene.trail(functions[-1]), MAKES, text, functions[-1])


def _key_of_caller(scene: Scene) -> Iterator[Finding]:
    for term in scene.program.at(scene.crash.sites[1]):
        if term.kind == "index" and term.second.kind == "text" and term.second.name == scene.symptom.name:
            text = f"{doer(term)} asks for {code(term.second, 'a key')}, which {code(term.first, 'the table')} lacks"
            yield Finding(scene.trail(term), CAN_MAKE, text, term)


def _freed(scene: Scene) -> Iterator[Finding]:
    """A function that is there to free is not at fault; its caller is."""
    strength = PLAIN
    for site in dict(scene.crash.stacks).get("freed", ())[:3]:
        for call in [term for term in scene.program.at(site) if term.kind == "call" and term.line == site.line][:1]:
            is_its_job = site.definition and _RELEASING.intersection(words(site.definition.name))
            text = f"{doer(call)} frees the memory with {code(call, 'this call')}, and it is used afterwards"
            yield Finding(scene.trail(call), SHAPES if is_its_job else strength, text, call)
            strength = CAN_MAKE if is_its_job else SHAPES


def _endless(scene: Scene) -> Iterator[Finding]:
    for call in recursive_calls(scene.program):
        function = definition_of(call)
        if function is None:
            continue
        is_guarded = any(conditions(call)) or any(earlier_exits(call)) or call.inside("each", "loop", "comprehension")
        is_same = [each.text for each in positional(call)] == [
            each.text for each in map(_name_of, parameters(function))
        ]
        if function.name == call.name and is_same and call.first.kind in ("self", "absent"):
            strength, remark = PLAIN, "with the same values, so it never ends"
        elif function.name == call.name and not is_guarded and call.inside("function") is function:
            strength, remark = MAKES, "and nothing stops it"
        else:
            strength, remark = SHAPES, "and never reaches a case that stops it"
        yield Finding(scene.trail(call), strength, f"{doer(call)} comes back to {named(call.name)} {remark}", call)


def _name_of(parameter: Term) -> Term:
    return parameter.first if parameter.kind == "assign" else parameter


def _miscalled(scene: Scene) -> Iterator[Finding]:
    program = scene.program
    if scene.header:
        pairs = [(use, scene.header) for use, _ in program.callers(scene.header)[:1]]
    else:
        calls = [call for call in scene.of_kind("call") if call.name and call.name in scene.symptom.message]
        pairs = [(call, callee) for call in calls for callee, _ in program.callees(call)[:1]]
    for call, callee in pairs:
        text = f"this call does not fit the parameters of {named(call.name)}"
        is_plain = all(each.kind != "spread" for each in call.rest)
        yield Finding(scene.trail(call), MAKES if is_plain else SHAPES, text, call, (callee,))
        yield Finding(scene.trail(call), SHAPES, f"{named(callee.name)} does not take what it is given", callee)


def _no_such_member(scene: Scene) -> Iterator[Finding]:
    program, symptom = scene.program, scene.symptom
    spelt = (word for word in symptom.message.replace("'", " ").replace(":", " ").replace("\\", " ").split())
    classes = [
        each
        for word in spelt
        if library.type_named(word.strip("#<>")) == symptom.actual
        for each in program.classes(word.strip("#<>"))
    ]
    for read in (term for term in scene.of_kind("member", "call") if term.name == symptom.name):
        for owner in classes[:1]:
            has = {
                label(term) or term.name: term
                for part in program.lineage(owner)
                for term in reversed(list(members(part)))
            }
            if late := has.get(read.name):
                function = definition_of(late)
                own = next(iter(constructors(owner)), None)
                if (
                    function
                    and own
                    and is_constructor(function)
                    and own is not function
                    and function.name not in own.text[12:]
                ):
                    text = f"`{read.name}` is set by a constructor that this one does not run"
                    yield Finding(scene.trail(read), PLAIN, text, own, (late,))
                elif function and is_constructor(function) and any(conditions(late)):
                    yield Finding(scene.trail(read), MAKES, f"`{read.name}` is set only on one branch", late)
                elif function and not is_constructor(function):
                    text = f"`{read.name}` is set only in {doer(late)}, which may not have run"
                    yield Finding(scene.trail(read), CAN_MAKE, text, late)
            elif spelling := near_miss(read.name, has) or next(
                (each for each in has if related(each, read.name)), None
            ):
                text = f"`{owner.name}` has {named(spelling)}, not {named(read.name)}"
                # The spelling that the code uses less is likelier to be the slip.
                is_writer = len(program.mentions(read.name)) > len(program.mentions(spelling))
                yield Finding(scene.trail(read), SHAPES if is_writer else PLAIN, text, read, (has[spelling],))
                yield Finding(scene.trail(read), PLAIN if is_writer else SHAPES, text, has[spelling], (read,))
            else:
                yield Finding(scene.trail(read), SHAPES, f"`{owner.name}` has no {named(read.name)}", read, (owner,))
