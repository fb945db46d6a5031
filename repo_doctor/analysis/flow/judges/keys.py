"""A key or field that is read, but was written under another name or not at all."""

from collections.abc import Iterator

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.bindings import Write, declaring_class, write_through
from repo_doctor.analysis.flow.constants import only_value, written_key
from repo_doctor.analysis.flow.phrases import code, doer, named
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import conditions, definition_of, entries, label, parameters
from repo_doctor.analysis.flow.spelling import near_miss, related
from repo_doctor.analysis.flow.trail import CAN_MAKE, COMPUTES, MAKES, PLAIN, SHAPES, Finding, Trail
from repo_doctor.analysis.flow.variables import local_mentions
from repo_doctor.languages.values import Term


def judge(program: Program, trail: Trail) -> Iterator[Finding]:
    if trail.link == "stored":
        if write := write_through(trail.term):
            yield from _of_write(program, trail, write)
    elif trail.path and trail.is_at_value:
        kind, is_holder = trail.term.kind, len(trail.path) == 1
        if kind == "record" and is_holder:
            yield from _of_record(program, trail)
        elif kind == "call" and trail.symptom.is_absence:
            yield from _of_call(program, trail)
        elif kind in ("list", "comprehension") and is_holder and trail.symptom.is_absence:
            yield from _of_listing(trail)


def misspelling(program: Program, trail: Trail, written: Term, spelling: str) -> Iterator[Finding]:
    """Of two spellings, the one that the code uses less is likelier to be the slip."""
    key, read = trail.path[0].key or "", trail.path[0].read
    is_reader = len(program.mentions(spelling)) > len(program.mentions(key))
    if not read.source.mentions(key, read):
        text = f"{doer(written)} has {named(spelling)}, which is nearly, but not quite, {_key_in_words(trail)}"
        yield Finding(trail, CAN_MAKE if is_reader else MAKES, text, written)
        return
    text = f"{doer(written)} writes {named(spelling)}, but {doer(read)} reads {named(key)}"
    yield Finding(trail, CAN_MAKE if is_reader else PLAIN, text, written, (read,))
    yield Finding(trail, PLAIN if is_reader else SHAPES, text, read, (written,))


def _key_in_words(trail: Trail) -> str:
    key, read = trail.path[-1].key or "", trail.path[-1].read
    if read.source.mentions(key, read):
        return named(key)
    return f"“{key}”" if key.isidentifier() and key in trail.symptom.message else "the key that is looked up"


def _of_record(program: Program, trail: Trail) -> Iterator[Finding]:
    record, (key, read), symptom = trail.term, trail.path[0], trail.symptom
    if read.kind == "index" and read.second.kind == "call" and program.callees(read.second):
        trail = trail.scaled(0.75)  # A key that is worked out is likelier to be wrong than a table that is written out.
    present = {name: entry for name, _, entry in entries(record) if name}
    if key is None:
        if symptom.is_absence and present and read.kind != "each":
            yield Finding(
                trail, SHAPES, f"the table that {code(read, 'the lookup')} reads may lack the key", record, (read,)
            )
        return
    is_typed = bool(record.name)
    if key in present or not (symptom.is_absence or record.source.dialect.lenient_lookup or is_typed):
        return
    if not is_typed and (spelling := near_miss(key, present)):
        yield from misspelling(program, trail, present[spelling], spelling)
    elif symptom.kind in ("null", "missing", "zero", "empty"):
        if is_typed and (_has_initial_value(program, record, key) or _is_appended_to(program, key)):
            return
        is_whole = all(each.kind != "spread" for each in record.parts) and (present or is_typed)
        built = (
            named(record.name)
            if is_typed
            else code(trail.into, "this")
            if trail.link == "assigned" and trail.into and trail.into.line == record.line and trail.into.kind != "pair"
            else "this"
        )
        what = f"builds {built} without"
        strength = COMPUTES * 0.8 if not is_whole else MAKES if is_typed else CAN_MAKE
        yield Finding(trail, strength, f"{doer(record)} {what} {_key_in_words(trail)}", record, (read,), is_data=True)


def _has_initial_value(program: Program, record: Term, field: str) -> bool:
    mentions = (each for owner in program.classes(record.name) for each in owner.source.mentions(field, owner))
    return any(declaring_class(each) and each.parent and each.parent.second for each in mentions)


def _is_appended_to(program: Program, field: str) -> bool:
    """Go's slices are meant to start as nil."""
    calls = (each.parent for each in program.mentions(field) if each.parent and each.parent.second is each)
    return any(call.name == "append" and not call.first for call in calls)


def _of_call(program: Program, trail: Trail) -> Iterator[Finding]:
    call = trail.term
    key, read = trail.path[0]
    is_blank = library.does(call, "allocates") and len(trail.path) == 1 and trail.symptom.kind == "null"
    if is_blank and key and read.name == key and (function := definition_of(call)):
        if not call.source.mentions(key, function):
            yield Finding(trail, MAKES, f"{doer(call)} allocates it without setting `{key}`", call, (read,))
    elif is_blank and any(size.kind != "other" and size.name != "0" for size in call.rest[:2]):
        yield Finding(trail, CAN_MAKE, f"{code(call, doer(call))} starts with elements that are not set", call)
    elif library.does(call, "loads") and not program.callees(call):
        text = f"the data from {code(call, 'this call')} may lack {_key_in_words(trail)}"
        yield Finding(trail, SHAPES * 0.9, text, call, (trail.path[-1].read,))


def _of_listing(trail: Trail) -> Iterator[Finding]:
    listing, read = trail.term, trail.path[0].read
    if listing.parts and read.kind not in ("each", "member") and not (trail.path[0].key or "").isdigit():
        text = f"what {code(read, 'the lookup')} looks for may be missing from what {doer(listing)} lists"
        yield Finding(trail, SHAPES, text, listing, (read,), is_data=True)


def _of_write(program: Program, trail: Trail, write: Write) -> Iterator[Finding]:
    whole, symptom = write.whole, trail.symptom
    test = next(conditions(whole), None)
    if not trail.path:
        if test and not write.key:
            text = f"{code(trail.term)} is filled only when {code(test[0], 'this test')} allows it"
            yield Finding(trail, CAN_MAKE, text, test[0], (trail.term,))
        return
    if len(trail.path) > 1:
        return
    if symptom.kind == "recursion":
        is_loop = write.key and any(each.text == write.key.text for each in write.value.walk())
        text = f"{code(whole, doer(whole))} can make an entry lead back to {'itself' if is_loop else 'an earlier one'}"
        yield Finding(trail, MAKES if is_loop else SHAPES, text, whole)
    elif symptom.is_absence and write.key:
        wanted, written = trail.path[0].key, written_key(program, trail, write)
        if wanted and written and near_miss(wanted, [written]):
            yield from misspelling(program, trail, write.key, written)
        elif written is None:
            yield from _of_computed_key(program, trail, write.key)
        elif written == wanted and test:
            yield Finding(
                trail,
                CAN_MAKE,
                f"{named(written)} is set only when {code(test[0], 'a test')} allows it",
                whole,
                (test[0],),
            )


def _of_computed_key(program: Program, trail: Trail, stored: Term) -> Iterator[Finding]:
    read = trail.path[0].read
    if read.kind not in ("index", "call", "operation") or not read.second:
        return
    sought = read.first if read.kind == "operation" else read.second
    function = definition_of(stored)
    written, asked = _spelt_out(program, trail, stored), _spelt_out(program, trail, sought)
    stored_as, sought_as = _normalisations(written), _normalisations(asked)
    text = (
        f"{doer(stored)} stores under {code(written, 'one key')}, but {doer(sought)} looks up {code(asked, 'another')}"
    )
    others = [label(each) for each in parameters(function)] if function else []
    if stored_as != sought_as and sought.kind != "text":
        is_reader = stored_as > sought_as
        yield Finding(trail, MAKES if is_reader else CAN_MAKE, text, asked, (sought, written))
        yield Finding(trail, CAN_MAKE if is_reader else MAKES, text, written, (asked,))
    elif label(stored) and label(sought) and not related(label(stored), label(sought)):
        name = label(sought)
        fields = (
            each for spelt in (name, name.capitalize()) for each in program.mentions(spelt) if declaring_class(each)
        )
        is_at_hand = any(related(name, other) for other in others)
        strength = PLAIN if is_at_hand else CAN_MAKE if stored.kind == "member" and any(fields) else COMPUTES
        yield Finding(trail, strength, text, written, (asked,))
    else:
        yield Finding(
            trail, COMPUTES, f"{doer(stored)} decides which keys {code(trail.term)} has", stored, (trail.term,)
        )


def _spelt_out(program: Program, trail: Trail, key: Term) -> Term:
    """For a local variable that is set once, the expression that it is set to."""
    bindings = local_mentions(key)[1] if key.kind == "name" else []
    value = only_value(program, trail, key) if bindings and not bindings[-1].is_parameter else key
    return value if value.kind == "call" and definition_of(value) is definition_of(key) else key


def _normalisations(key: Term) -> set[str]:
    return {each.name for each in key.walk() if library.does(each, "normalises")}
