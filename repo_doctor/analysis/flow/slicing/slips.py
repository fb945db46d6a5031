"""Slips that are plain from a function alone, and count because the failure depends on it."""

from collections.abc import Iterator

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.bindings import binding_of
from repo_doctor.analysis.flow.phrases import code, doer, named
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import (
    RETURN_IS_OPTIONAL,
    definition_of,
    exits,
    is_abstract,
    owner_of,
    parameters,
)
from repo_doctor.analysis.flow.trail import CAN_MAKE, MAKES, PLAIN, Finding, Trail
from repo_doctor.analysis.flow.variables import is_field, local_mentions
from repo_doctor.languages.values import Term


def judge(program: Program, trail: Trail) -> Iterator[Finding]:
    term, symptom = trail.term, trail.symptom
    if trail.link == "ended" and trail.into:
        yield from _thrown_away(trail, trail.into)
    is_unset = symptom.kind in ("null", "zero") or (symptom.kind == "attribute" and symptom.name.endswith(term.name))
    if is_unset and is_field(term) and not any(each.link == "tested" for each in trail.history()):
        yield from _never_stored(program, trail)


def _thrown_away(trail: Trail, function: Term) -> Iterator[Finding]:
    """The function's result is used, and its last statement works out a value without returning it."""
    last = trail.term
    if function.source.language not in RETURN_IS_OPTIONAL or any(each.kind == "yield" for each in exits(function)):
        return
    is_pure = last.kind in ("operation", "comprehension", "index") and last.name not in ("++", "--", "delete", "await")
    is_call = last.kind == "call" and not library.does(last, "gives nothing", "stores", "removes", "releases")
    if is_pure or (is_call and (trail.symptom.kind == "null" or exits(function))):
        strength = PLAIN if is_pure else MAKES if trail.symptom.kind == "null" else CAN_MAKE
        yield Finding(trail, strength, f"{doer(last)} works out {code(last, 'a value')} and does not return it", last)


def _never_stored(program: Program, trail: Trail) -> Iterator[Finding]:
    """A function is given what the field should hold, and does not put it there."""
    field = trail.term.name
    plain = field.strip("_")[:1].lower() + field.strip("_")[1:]
    for mention in program.mentions(plain):
        binding, function = binding_of(mention), definition_of(mention)
        if binding and binding.is_parameter and function and not is_abstract(function):
            is_promoted = binding.target.text.startswith(("public", "private", "protected", "readonly", "val", "var"))
            builds = any(each.kind in ("assign", "record") for each in function.part(-1).walk())
            uses = (each.inside("assign") for each in local_mentions(mention)[0] if each is not mention)
            if builds and not is_promoted and all(use and use.first.text == mention.text for use in uses):
                yield Finding(trail, PLAIN, f"{doer(mention)} is given {named(plain)} and never stores it", mention)
    for name in (field, f"set{plain.capitalize()}", f"set_{plain}"):
        for setter in (each for each in program.mentions(name) if each.kind == "function" and owner_of(each)):
            body = setter.part(-1)
            writes = body.first.kind == "assign" and body.first.first.first.kind == "self"
            if writes and len(parameters(setter)) == 1 and plain.lower() not in body.text.lower():
                text = f"{named(name)} sets {code(body.first.first)}, and not the field that it is named for"
                yield Finding(trail, PLAIN, text, body.first)
