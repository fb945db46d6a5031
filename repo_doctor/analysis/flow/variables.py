"""One step back from a variable or a field, to what was put in it."""

from collections.abc import Iterable, Iterator
from math import sqrt

from repo_doctor.analysis.flow import arguments, library
from repo_doctor.analysis.flow.bindings import Binding, binding_of, declaring_class, reaching, write_through
from repo_doctor.analysis.flow.program import Program
from repo_doctor.analysis.flow.reading import (
    constructors,
    entries,
    exits,
    is_constructor,
    null_tests,
    owner_of,
    parameters,
)
from repo_doctor.analysis.flow.spelling import near_miss
from repo_doctor.analysis.flow.trail import Entered, Selector, Trail
from repo_doctor.languages.values import Term

_MOST_WRITERS = 8
_ITERATORS = ("each", "__iter__", "iterator", "getIterator", "GetEnumerator")


def local_mentions(name: Term) -> tuple[list[Term], list[Binding]]:
    """The mentions and the bindings of a name in the nearest function that binds it."""
    for scope in name.ancestors():
        if scope.kind == "function":
            mentions = [term for term in name.source.mentions(name.name, scope) if term.kind == "name"]
            bindings = [each for term in mentions if (each := binding_of(term)) and _is_visible(each, name, scope)]
            if any(_declares(binding) for binding in bindings):
                return mentions, bindings
    return [], []


def field_mentions(program: Program, owner: Term, name: str) -> list[Term]:
    """Where a class, or one of its bases, names its own field or method."""
    mentions = (term for part in program.lineage(owner) for term in part.source.mentions(name, part))
    return [term for term in mentions if _is_own(term)]


def aliases(program: Program, term: Term) -> list[Term]:
    """Every mention of the same variable or field."""
    if term.kind == "name" and (mentions := local_mentions(term)[0]):
        return mentions
    owner = term.inside("class")
    if owner and (term.kind == "name" or term.first.kind == "self"):
        return field_mentions(program, owner, term.name)
    return [each for each in program.mentions(term.name) if each.kind == term.kind]


def from_name(program: Program, trail: Trail) -> Iterator[Trail]:
    name = trail.term
    mentions, bindings = local_mentions(name)
    if bindings:
        for binding in reaching(name, bindings):
            if trail.symptom.kind != "null" or trail.path or not is_ruled_out(binding, name, bindings):
                yield from _from_binding(program, trail, binding)
        yield from _from_writes(trail, mentions)
        return
    if name.name == "it" and (function := name.inside("function")):
        yield from arguments.from_callback(program, trail, function, 0)
    elif name.source.dialect.implicit_self and (found := list(from_self(program, trail.within(name.name, name)))):
        yield from found
    else:
        yield from _from_module(program, trail, name.source.mentions(name.name)) or _from_elsewhere(program, trail)


def from_self(program: Program, trail: Trail) -> Iterator[Trail]:
    """From the class's own writes to a field, and from the object that the method was called on."""
    method = next((each for each in trail.term.ancestors() if each.kind == "function" and owner_of(each)), None)
    for owner in (each for each in trail.term.ancestors() if each.kind == "class" and trail.path):
        found = list(from_fields(program, trail, owner))
        if any(each.link != "unset" for each in found) or trail.term.kind == "self":
            yield from found
            break
    else:
        if trail.term.kind == "name":
            return
    if method and not is_constructor(method):
        yield from arguments.from_receiver(program, trail, method)


def from_fields(program: Program, trail: Trail, owner: Term) -> Iterator[Trail]:
    """From an object of this class, to what fills the field that the path selects."""
    key = trail.path[0].key
    if key is None:
        yield from _from_iteration(trail, owner)
        return
    mentions, inner = field_mentions(program, owner, key), trail.opened()
    declared = [binding for term in mentions if (binding := binding_of(term))]
    setting = [each for each in declared if each.is_parameter or each.binder.second] or _promoted(owner, key)
    for binding in (setting or declared)[:_MOST_WRITERS]:
        yield from _from_binding(program, inner, binding)
    yield from _from_writes(inner, mentions)
    methods = [term for term in mentions if term.kind == "function"]
    for getter in (method for method in methods if not parameters(method)):
        yield from (inner.to(found, "returned", getter) for found in exits(getter))
    if not (setting or methods or inner.path):
        yield trail.to(owner, "unset")


def _promoted(owner: Term, field: str) -> list[Binding]:
    """In PHP and TypeScript, a parameter of the constructor may declare the field."""
    names = (name for each in constructors(owner) for name in owner.source.mentions(field, each.first))
    bindings = (binding for name in names if (binding := binding_of(name)))
    return [each for each in bindings if each.target.text.startswith(("public", "private", "protected", "readonly"))]


def from_namesakes(program: Program, trail: Trail, *, is_lost: bool) -> Iterator[Trail]:
    """To writes of a field with this name on any object; when its own object is lost, also to any that has one."""
    key = trail.path[0].key or ""
    mentions = program.mentions(key)
    members = [term for term in mentions if term.kind == "member" and (is_lost or term.first.kind != "self")]
    inner = trail.opened().under()
    bindings = [binding for term in members if (binding := binding_of(term))]
    found = [inner.to(each.binder.second, "assigned", each.name) for each in bindings if not each.path]
    found += _from_writes(inner, members)
    if is_lost:
        spelling = near_miss(key, program.words_like(key)) if trail.symptom.is_absence else None
        for name in filter(None, (key, spelling)):
            records = dict.fromkeys(record for term in program.mentions(name) if (record := term.inside("record")))
            found += [trail.under().to(each) for each in records if _has(each, name)]
        for owner in dict.fromkeys(each for term in mentions if (each := declaring_class(term))):
            found += from_fields(program, trail.under(), owner)
            found += [trail.under().to(term) for term in program.mentions(owner.name) if term.kind == "record"]
    if len(found) <= _MOST_WRITERS:
        yield from (each.scaled(1 / sqrt(len(found))) for each in found)


def _from_binding(program: Program, trail: Trail, binding: Binding) -> Iterator[Trail]:
    binder = binding.binder
    unpacked = trail.at(*binding.path, *trail.path)
    if binding.is_parameter:
        yield from arguments.from_parameter(program, trail, binding)
        return
    yield from (trail.to(default, "default", binding.name, 0.8) for default in binding.defaults)
    if binder.kind == "each":
        yield _from_loop(trail, binding)
    elif binder.kind == "arm":
        yield unpacked.to(binder.parent.first if binder.parent else binder, "assigned", binding.name)
    elif binder.name in ("", "=", ":=", "with", "||=", "??=") or trail.path:
        yield unpacked.to(binder.second, "assigned", binding.name)
    else:
        yield trail.to(binder, "assigned", binding.name)


def _from_iteration(trail: Trail, owner: Term) -> Iterator[Trail]:
    """From an element of an object that acts as a collection."""
    for method in (term for term in owner.rest if term.kind == "function" and term.name in _ITERATORS):
        for result in exits(method):
            yield trail.to(result.first) if result.name == "each" else trail.to(result, "returned", method)


def _from_loop(trail: Trail, binding: Binding) -> Trail:
    loop, path = binding.binder, binding.path
    if loop.name == "range":  # Go gives the position first, then the element.
        if path and path[0].key == "0":
            return trail.to(loop.second, "looped", binding.name, 0.3)
        path = path[1:]
    return trail.at(Selector(None, loop), *path, *trail.path).to(loop.second, "looped", binding.name)


def _from_writes(trail: Trail, mentions: Iterable[Term]) -> list[Trail]:
    """Also those further in, such as `table[key].append(value)`."""
    found = []
    for term in mentions:
        inner = trail
        while inner.path and not write_through(term) and (outer := _selection(term, inner.path[0].key)):
            inner, term = inner.opened(), outer
        if write_through(term) and (inner.path or trail.symptom.kind == "empty"):
            found.append(inner.to(term, "stored"))
    return found[:_MOST_WRITERS]


def _selection(term: Term, key: str | None) -> Term | None:
    """The expression that takes this key out of the term, if the term is in one."""
    outer = term.parent
    if outer is None or outer.first is not term:
        return None
    if outer.kind == "member":
        return outer if outer.name == key else None
    is_lookup = outer.kind == "index" or (outer.kind == "call" and library.does(outer, "looks up"))
    return outer if is_lookup and (outer.second.kind != "text" or key in (None, outer.second.name)) else None


def _from_module(program: Program, trail: Trail, mentions: list[Term]) -> list[Trail]:
    """From a variable at the top of a file."""
    shared = [term for term in mentions if term.kind == "name" and not _is_local(term)]
    bindings = [binding for term in shared if (binding := binding_of(term))]
    if any(binding.binder.second.name == "require" and program.imported_file(binding.name) for binding in bindings):
        return []
    found = [each for binding in bindings[:_MOST_WRITERS] for each in _from_binding(program, trail, binding)]
    return found and [*found, *_from_writes(trail, shared)]


def _from_elsewhere(program: Program, trail: Trail) -> Iterator[Trail]:
    """From an imported name, a class, or a call that is written with no brackets."""
    name = trail.term
    meaning = program.meaning(name)
    if meaning and meaning.kind == "external":
        return
    found = program.defined(meaning)
    if not found and (source := program.imported_file(name)):
        yield from from_file(program, trail, source.root)
        found = source.mentions(name.name)
    elif not found:
        found = program.mentions(name.name)
    yield from _from_module(program, trail, [term for term in found if term.inside("class") is None])
    for term in found:
        if term.kind == "class" and trail.path:
            yield from from_fields(program, trail, term)
        elif term.kind == "function" and term.source.dialect.implicit_return:
            inside = trail.under(*trail.entered, Entered(name, term))
            yield from (inside.to(each, "returned", term) for each in exits(term))


def from_file(program: Program, trail: Trail, root: Term) -> Iterator[Trail]:
    """From a module as a value: what it returns or exports, and its variables."""
    for statement in root.parts:
        if statement.kind == "return" or (statement.kind == "assign" and statement.first.name == "exports"):
            yield trail.to(statement.part(-1))
    if trail.path and (key := trail.path[0].key):
        yield from _from_module(program, trail.opened(), root.source.mentions(key))


def _is_visible(binding: Binding, use: Term, scope: Term) -> bool:
    home = binding.binder if binding.is_parameter else binding.binder.inside("function")
    return home is scope or (home is not None and home.holds(use)) or not _declares(binding)


def _declares(binding: Binding) -> bool:
    """Whether it makes a local. In most languages a bare assignment changes a variable from further out."""
    binder = binding.binder
    if binder.kind != "assign" or binder.name in ("", ":=", "with"):
        return True
    if binder.source.language == "python" and (function := binder.inside("function")):
        return f"global {binding.name.name}" not in function.text
    return binder.source.language in ("ruby", "php")


def _is_local(name: Term) -> bool:
    return name.inside("function") is not None and bool(local_mentions(name)[1])


def _is_own(term: Term) -> bool:
    if term.kind == "member":
        return term.first.kind == "self"
    if term.kind == "name":
        is_in_body = term.inside("function") is None
        return is_in_body or (term.source.dialect.implicit_self and not _is_local(term))
    return term.kind == "function"


def is_field(term: Term) -> bool:
    """Of any object. Some languages name a field of their own object alone."""
    if term.kind == "name":
        return term.source.dialect.implicit_self and not local_mentions(term)[1]
    return term.kind == "member"


def is_ruled_out(binding: Binding, use: Term, bindings: list[Binding]) -> bool:
    """A null from this binding would have been caught by a test, or replaced."""
    since = binding.name.start
    later = (each.binder for each in bindings if since < each.name.start < use.start)
    if any(is_null and test.start > since for binder in later for test, is_null in null_tests(use, binder)):
        return True
    return any(not is_null and test.start > since for test, is_null in null_tests(use, use))


def _has(record: Term, key: str) -> bool:
    return any(name == key for name, _, _ in entries(record))
