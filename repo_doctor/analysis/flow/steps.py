"""One step back from any term, to the terms that its value comes from."""

from collections.abc import Callable, Iterator

from repo_doctor.analysis.flow import calls, library, variables
from repo_doctor.analysis.flow.bindings import write_through
from repo_doctor.analysis.flow.constants import written_key
from repo_doctor.analysis.flow.guards import from_guard
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import entries, is_fallback
from repo_doctor.analysis.flow.trail import Trail

Step = Callable[[Program, Trail], Iterator[Trail]]

_TRANSPARENT = ("&", "*", "!!", "<-")
_MOST_ELEMENTS = 8


def steps_back(program: Program, trail: Trail) -> list[Trail]:
    if trail.link in ("omitted", "outside", "unset"):
        return []
    if trail.link == "by name":
        return list(variables.from_namesakes(program, trail, is_lost=trail.term is not trail.path[0].read))
    step = _from_write if trail.link == "stored" else _STEPS.get(trail.term.kind)
    found = list(step(program, trail)) if step else []
    # A key that is there cannot be the missing one.
    found = [each for each in found if each.path or each.symptom.kind != "missing"]
    if not found and is_lost(trail):
        named = next((at for at, each in enumerate(trail.path) if each.key and not each.key.isdigit()), None)
        if named is not None:
            return [
                trail.at(*trail.path[named:]).to(
                    trail.term, "by name", odds=0.6 if trail.term.kind in ("list", "record") else 0.8
                )
            ]
    return found


def is_lost(trail: Trail) -> bool:
    """Whether the trail ends short of whatever filled the object."""
    term = trail.term
    is_blank = term.kind in ("list", "record") and not term.parts and len(trail.path) > 1
    return trail.link != "stored" and (is_blank or term.kind in ("name", "self", "call", "absent"))


def _from_member(program: Program, trail: Trail) -> Iterator[Trail]:
    member = trail.term
    if library.environment_variable(member):
        return
    if library.does(member, "measures") and member.first.kind != "self":
        yield from calls.from_length(trail, member.first)
        return
    inside = trail.within(member.name, member)
    yield inside.to(member.first)
    if member.first.kind != "self" or member.source.language in ("go", "rust"):
        yield inside.to(member, "by name", odds=0.85)


def _from_index(program: Program, trail: Trail) -> Iterator[Trail]:
    index = trail.term
    if calls.comes_with_status(trail):
        yield trail.opened().to(index)
    elif index.second.kind == "operation" and index.second.name in ("slice", "..", "..=", "..."):
        yield trail.to(index.first)
    elif not library.environment_variable(index):
        yield from calls.from_lookup(program, trail, index.first, index.second)


def _from_operation(program: Program, trail: Trail) -> Iterator[Trail]:
    operation, symptom = trail.term, trail.symptom
    operands = [each for each in operation.parts if each]
    if is_fallback(operation):
        is_replaced = not trail.path and symptom.kind in ("null", "zero", "empty")
        yield from (trail.to(each) for each in operands[is_replaced:])
    elif operation.name == "as" or (len(operands) == 1 and operation.name in (*_TRANSPARENT, "!")):
        yield trail.to(operation.first)
    elif operation.name == "slice" or (trail.path and operation.name in ("+", "|", "<<")):
        yield from (trail.to(each) for each in operands)
    elif symptom.kind != "null" or trail.path:
        is_same = symptom.kind in ("index", "type", "value") or (symptom.kind == "zero" and operation.name == "*")
        source = trail.showing(symptom if is_same else symptom.turned("value"))
        yield from (source.to(each, odds=0.97) for each in operands if each.kind != "number")


def _from_record(program: Program, trail: Trail) -> Iterator[Trail]:
    record = trail.term
    if not trail.path:
        if trail.symptom.kind in ("type", "value"):  # What was refused may lie inside.
            yield from (trail.to(value, "assigned", entry, 0.9) for _, value, entry in entries(record))
        return
    key = trail.path[0].key
    found = [(value, entry) for name, value, entry in entries(record) if key is None or name in (key, None)]
    yield from (trail.opened().to(value, "assigned", entry) for value, entry in found[:_MOST_ELEMENTS])
    if key is None or not found:
        yield from (trail.to(each.first) for each in record.parts if each.kind == "spread")
    if key and not found and record.name:
        for owner in program.classes(record.name)[:1]:
            yield from variables.from_fields(program, trail.scaled(0.8), owner)


def _from_list(program: Program, trail: Trail) -> Iterator[Trail]:
    elements = trail.term.parts
    key = trail.path[0].key if trail.path else None
    if key and key.isdigit() and all(each.kind != "spread" for each in elements):
        elements = elements[int(key) :][:1]
    elif not trail.path and trail.symptom.kind not in ("type", "value"):
        return
    for element in elements[:_MOST_ELEMENTS]:
        yield trail.to(element.first) if element.kind == "spread" else trail.opened().to(element)


def _from_comprehension(program: Program, trail: Trail) -> Iterator[Trail]:
    element = trail.term.first
    if trail.path or trail.symptom.kind in ("type", "value"):
        yield trail.opened().to(element.second if element.kind == "pair" else element)
    if trail.symptom.kind == "empty" or (trail.symptom.is_absence and len(trail.path) == 1):
        yield from (trail.to(each.second, odds=0.8) for each in trail.term.rest if each.kind == "each")


def _from_write(program: Program, trail: Trail) -> Iterator[Trail]:
    write = write_through(trail.term)
    if write is None or not trail.path:
        return
    wanted, written = trail.path[0].key, written_key(program, trail, write)
    if not write.key and written is None and trail.path[0].read.kind == "member":
        return  # What is appended to an object is not its field.
    if wanted is None or written is None or wanted == written:
        yield trail.opened().to(write.value)
    if write.key and written is None and len(trail.path) == 1 and trail.symptom.is_absence:
        yield trail.showing(trail.symptom.turned("value")).to(write.key, odds=0.7)


def _from_branches(program: Program, trail: Trail) -> Iterator[Trail]:
    return (trail.to(branch) for branch in trail.term.rest if branch or trail.term.kind == "if")


def _from_block(program: Program, trail: Trail) -> Iterator[Trail]:
    parts = trail.term.parts
    handlers = [part for part in parts if part.kind == "arm"]
    for last in (*[part for part in parts if part.kind != "arm"][-1:], *handlers):
        if last.kind != "return":  # It has a trail of its own.
            yield trail.to(last, trail.link, trail.into)


def _from_parts(program: Program, trail: Trail) -> Iterator[Trail]:
    if not trail.symptom.is_absence:
        source = trail.showing(trail.symptom.turned("value"))
        yield from (source.to(part, odds=0.9) for part in trail.term.parts)


def _from_assignment(program: Program, trail: Trail) -> Iterator[Trail]:
    yield trail.to(trail.term.second, odds=0.9)


def _from_inner(program: Program, trail: Trail) -> Iterator[Trail]:
    yield (trail.opened() if trail.term.kind == "yield" else trail).to(trail.term.part(-1))


def _from_null(program: Program, trail: Trail) -> Iterator[Trail]:
    if trail.symptom.kind == "null" and not trail.path and any(each.link == "returned" for each in trail.history()):
        yield from from_guard(program, trail.scaled(0.6))


_STEPS: dict[str, Step] = {
    "name": variables.from_name,
    "self": variables.from_self,
    "member": _from_member,
    "index": _from_index,
    "call": calls.from_call,
    "operation": _from_operation,
    "record": _from_record,
    "list": _from_list,
    "comprehension": _from_comprehension,
    "template": _from_parts,
    "assign": _from_assignment,
    "null": _from_null,
    "block": _from_block,
    **dict.fromkeys(("if", "switch"), _from_branches),
    **dict.fromkeys(("await", "spread", "return", "yield", "arm", "pair"), _from_inner),
}
