"""An object that was never finished."""

from collections.abc import Iterator

from repo_doctor.analysis.flow.bindings import binding_of, members
from repo_doctor.analysis.flow.phrases import code, doer, named
from repo_doctor.analysis.flow.program import Program, is_use
from repo_doctor.analysis.flow.reading import called_name, conditions, constructors, definition_of, is_constructor
from repo_doctor.analysis.flow.spelling import near_miss
from repo_doctor.analysis.flow.trail import CAN_MAKE, LIKELY_MAKES, MAKES, PLAIN, Finding, Trail
from repo_doctor.analysis.flow.variables import field_mentions, is_field, local_mentions
from repo_doctor.core.outline import SCRIPTS
from repo_doctor.languages.values import Term

_MAKE_FIELDS_UP = ("__getattr__", "method_missing", "__get")
_FIELDS_START_NULL = ("ruby", "php", *SCRIPTS, "java", "csharp")


def judge(program: Program, trail: Trail) -> Iterator[Finding]:
    term = trail.term
    if trail.link == "unset":
        if trail.symptom.kind in ("null", "zero"):
            yield from _never_set(program, trail)
    elif term.kind == "self" and not trail.path and trail.symptom.kind == "null":
        yield from _unbound(program, trail)
    elif is_field(term) and (term.kind == "name" or term.first.kind == "self") and not trail.path and trail.is_at_value:
        yield from _set_late(program, trail)
        if trail.symptom.kind == "null" and trail.previous is None:
            yield from _unbound(program, trail)


def _never_set(program: Program, trail: Trail) -> Iterator[Finding]:
    key, read = trail.path[0].key or "", trail.path[0].read
    lineage = program.lineage(trail.term)
    if any(each.kind == "member" and binding_of(each) for each in program.mentions(key)):
        return
    if any(part.source.mentions(name, part) for part in lineage for name in _MAKE_FIELDS_UP):
        return
    yield from _set_as_local(trail, lineage, key, read)
    fields = {each.name: each for part in lineage for each in members(part) if each.kind == "member"}
    if (spelling := near_miss(key, fields)) and len(program.mentions(spelling)) <= len(program.mentions(key)):
        text = f"{doer(fields[spelling])} sets {named(spelling)}, but {doer(read)} reads {code(read)}"
        yield Finding(trail, PLAIN, text, fields[spelling], (read,))
    for constructor in constructors(trail.term):
        if not constructor.source.mentions(key, constructor) and read.name == key:
            yield Finding(
                trail,
                CAN_MAKE * 1.05,
                f"the constructor of {named(called_name(constructor))} does not set `{key}`",
                constructor,
                (read,),
            )


def _set_as_local(trail: Trail, lineage: list[Term], key: str, read: Term) -> Iterator[Finding]:
    """A local with the field's name is a slip when nothing sets the field, or nothing reads the local."""
    for name in (each for part in lineage for each in part.source.mentions(key, part) if each.kind == "name"):
        function, binding = definition_of(name), binding_of(name)
        if function and binding and not binding.is_parameter and binding.binder.kind == "assign":
            is_unread = len(local_mentions(name)[0]) == 1
            if is_unread or (trail.link == "unset" and not function.holds(read)):
                text = f"{doer(name)} sets a local `{key}`, so the field of that name stays unset"
                yield Finding(trail, PLAIN, text, name)


def _unbound(program: Program, trail: Trail) -> Iterator[Finding]:
    method = definition_of(trail.term)
    for mention in program.mentions(method.name) if method and "script" in trail.term.source.language else ():
        if mention.kind == "member" and (is_use(mention) or (mention.parent and mention.parent.first is not mention)):
            yield Finding(trail, MAKES, f"{code(mention)} is handed on without its object", mention)


def _set_late(program: Program, trail: Trail) -> Iterator[Finding]:
    """A field that the constructor does not always set is null until something else has set it."""
    field, owner = trail.term, trail.term.inside("class")
    if trail.symptom.kind != "null" or not owner or field.source.language not in _FIELDS_START_NULL:
        return
    yield from _set_as_local(trail, [owner], field.name, field)
    bindings = filter(None, map(binding_of, field_mentions(program, owner, field.name)))
    writes = [binding.name for binding in bindings if binding.binder.second]
    setters = [definition_of(each) for each in writes]
    if not writes or not all(setter and not setter.holds(field) for setter in setters):
        return
    early = [write for write, setter in zip(writes, setters, strict=True) if setter and is_constructor(setter)]
    if len(early) == 1 and any(conditions(early[0])):
        yield Finding(trail, LIKELY_MAKES, f"{doer(early[0])} sets {code(early[0])} only on one branch", early[0])
    for constructor in constructors(owner) if not early else ():
        if not _calls_any(constructor, setters):
            text = f"the constructor of {named(called_name(constructor))} does not set {code(writes[0])}"
            yield Finding(trail, CAN_MAKE, text, constructor, (writes[0],))


def _calls_any(caller: Term, functions: list[Term | None]) -> bool:
    return any(function and caller.source.mentions(function.name, caller) for function in functions)
