"""Where a variable or field is given its value, and where its contents are changed."""

from collections.abc import Iterator
from typing import NamedTuple

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.reading import definition_of, key_of, positional
from repo_doctor.analysis.flow.trail import Selector
from repo_doctor.languages.values import Term

_PLAIN_OPERATORS = ("", "=", ":=", "with")


class Binding(NamedTuple):
    name: Term
    binder: Term
    """An assignment, a loop, an arm of a switch, or the function or class whose parameter it is."""
    target: Term
    """The whole pattern, or the parameter, that holds the name."""
    path: tuple[Selector, ...]
    """What the pattern takes out of the value."""
    defaults: tuple[Term, ...]

    @property
    def is_parameter(self) -> bool:
        return self.binder.kind in ("function", "class")


class Write(NamedTuple):
    """A change to the contents of a container or object."""

    whole: Term
    key: Term | None
    value: Term


def binding_of(name: Term) -> Binding | None:
    """How this mention is bound, when it is a target."""
    path: list[Selector] = []
    defaults: list[Term] = []
    inner = name
    for outer in name.ancestors():
        is_first = inner is outer.first
        if outer.kind in ("function", "class", "each", "arm"):
            return Binding(name, outer, inner, tuple(path), tuple(defaults)) if is_first else None
        if outer.kind == "list" and _is_header(outer) and outer.parent:
            return Binding(name, outer.parent, inner, tuple(path), tuple(defaults))
        if outer.kind == "assign" and is_first and not _is_in_pattern(outer):
            return Binding(name, outer, inner, tuple(path), tuple(defaults))
        if outer.kind == "assign" and is_first:
            defaults += [outer.second] if outer.second else []
        elif outer.kind == "list":
            path.insert(0, Selector(str(outer.parts.index(inner)), name))
        elif outer.kind == "record":
            path.insert(0, Selector(key_of(inner) if inner.kind == "pair" else name.name, name))
        elif outer.kind != "spread" and not (outer.kind == "pair" and (not is_first or _is_looped(outer))):
            return None
        inner = outer
    return None


def declaring_class(name: Term) -> Term | None:
    """The class of which this mention declares a field."""
    holder = name.inside("class", "function")
    return holder if holder and holder.kind == "class" and name.kind == "name" and binding_of(name) else None


def reaching(use: Term, bindings: list[Binding]) -> list[Binding]:
    """Those of one scope's bindings whose value a use may see, latest first."""
    found: list[Binding] = []
    for binding in reversed(bindings):
        binder = binding.binder
        is_elsewhere = binder.inside("function") is not use.inside("function") and not binding.is_parameter
        reach = binder.parent if binder.parent and binder.parent.kind == "comprehension" else binder
        if (binder.kind == "arm" or (binder.kind == "each" and not binder.second.holds(use))) and reach.holds(use):
            return [*found, binding]
        if binding.is_parameter or (binder.kind == "assign" and binder.end <= use.start):
            found.append(binding)
            if not is_elsewhere and _always_runs(binder, before=use):
                break
        elif binder.kind == "assign" and (is_elsewhere or _share_loop(binder, use)):
            found.append(binding)
    return found


def write_through(container: Term) -> Write | None:
    """The write that this mention of a container is part of: `c[k] = v`, `c.f = v`, `c.add(v)` or `c << v`."""
    outer = container.parent
    if outer is None or outer.first is not container:
        return None
    if outer.kind in ("index", "member") and (whole := outer.parent) and whole.kind == "assign":
        key = outer if outer.kind == "member" else outer.second or None
        return Write(whole, key, whole.second) if whole.first is outer else None
    if outer.kind == "operation" and outer.name == "<<":
        return Write(outer, None, outer.second)
    arguments = positional(outer) if outer.kind == "call" else []
    if outer.kind == "call" and outer.name == "update" and outer.second.kind == "pair":
        return Write(outer, outer.second.first, outer.second.second)
    if len(arguments) == 2 and library.does(outer, "puts"):
        return Write(outer, *arguments)
    return Write(outer, None, arguments[0]) if arguments and library.does(outer, "stores") else None


def _is_header(names: Term) -> bool:
    return names.parent is not None and names.parent.kind in ("function", "class") and names.parent.first is names


def _is_in_pattern(assignment: Term) -> bool:
    return assignment.parent is not None and assignment.parent.kind in ("list", "record", "pair")


def _is_looped(pair: Term) -> bool:
    return pair.parent is not None and pair.parent.kind == "each"


def _always_runs(binder: Term, before: Term) -> bool:
    if binder.kind != "assign" or binder.name not in _PLAIN_OPERATORS:
        return False
    branch = binder.inside("block", "if", "arm", "loop", "each")
    if branch is None or not branch.holds(before):
        return False
    return branch.kind != "if" or branch.first.holds(binder)


def _share_loop(binder: Term, use: Term) -> bool:
    return not binder.holds(use) and any(each.holds(use) for each in _loops_around(binder))


def _loops_around(term: Term) -> Iterator[Term]:
    return (outer for outer in term.ancestors() if outer.kind in ("loop", "each"))


def members(owner: Term) -> Iterator[Term]:
    """Where a class defines its methods and sets its fields."""
    for term in owner.walk(lambda inner: inner.kind not in ("call", "operation", "return")):
        is_field = (term.kind == "member" and term.first.kind == "self") or (
            term.kind == "name" and not definition_of(term)
        )
        if (term.kind == "function" and term.name) or (
            is_field and (binding := binding_of(term)) and _is_real(binding)
        ):
            yield term


def _is_real(binding: Binding) -> bool:
    """In Python, an annotation with no value makes no attribute."""
    return binding.name.source.language != "python" or bool(binding.binder.second)
