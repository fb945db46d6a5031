"""Go types that satisfied an interface before a change, and do not after it."""

import re
from collections.abc import Hashable, Iterator

from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.obligations import Unmet
from repo_doctor.analysis.breakage.side import Side
from repo_doctor.core.outline import TOP_LEVEL, Definition
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.annotations import go_results
from repo_doctor.index.resolution.meaning import UNKNOWN, Meaning, Place
from repo_doctor.index.resolution.table import CALLABLES, Table
from repo_doctor.languages.uses.use import Destination


def unsatisfied_interfaces(comparison: Comparison) -> Iterator[Unmet]:
    before, after = comparison.before, comparison.after
    for interface, heir in dict.fromkeys(_pairs(comparison)):
        old_interface, old_heir = comparison.former(interface), comparison.former(heir)
        if not old_interface or not old_heir or not comparison.is_judged(heir.path):
            continue
        old_methods = _methods(before, old_interface)
        if not old_methods or not all(_has(before, old_heir, each) for each in old_methods):
            continue
        if lacking := [each for each in _methods(after, interface) if _has(after, heir, each) is False]:
            # A type may have the methods of a small interface by chance.
            proof = _use_as(after, heir, interface)
            if proof or (len(old_methods) > 1 and interface.definition.name in after.table(heir.path).text):
                yield from (Unmet(heir, each, proof, is_sure=bool(proof)) for each in lacking)


def _pairs(comparison: Comparison) -> Iterator[tuple[Located, Located]]:
    """Interfaces and types that share a method's name, where the change altered the methods of one of them."""
    after = comparison.after
    for file in comparison.files:
        if not file.old_path or not file.new_path or after.language(file.path) != "go":
            continue
        old, new = comparison.before.table(file.old_path), after.table(file.path)
        for symbol in sorted({symbol for symbol, _ in _heads(old) ^ _heads(new)}):
            owner_name, _, name = symbol.rpartition(".")
            owner = after.resolver.resolve(file.path, TOP_LEVEL, owner_name).definition
            if owner and owner.definition.kind == "interface":
                known = max((each.name for each in old.members.get(owner_name, ())), key=len, default=name)
                yield from ((owner, each) for each in _owners(after, known) if each.definition.kind != "interface")
            elif owner and symbol in old.by_symbol:
                yield from ((each, owner) for each in _owners(after, name) if each.definition.kind == "interface")


def _owners(side: Side, method: str) -> list[Located]:
    found = (each for each in side.index.definitions(method) if each.path.endswith(".go"))
    return [owner for each in found if (owner := side.resolver.owner(each))]


def _heads(table: Table) -> set[tuple[str, Hashable]]:
    return {(each.symbol, _head(each)) for each in table.outline.definitions if each.kind == "method"}


def _head(method: Definition) -> Hashable:
    """Types are compared without their packages, which each file may name in its own way."""
    types = (re.sub(r"\w+\.|\s", "", each.annotation or "").replace("interface{}", "any") for each in method.parameters)
    return tuple("func" if "func(" in each else each for each in types), len(go_results(method.annotation))


def _methods(side: Side, interface: Located) -> list[Located]:
    classes = side.names.classes.lineage(interface).classes
    return [Located(path, each) for path, base in classes for each in side.table(path).members.get(base.symbol, ())]


def _has(side: Side, heir: Located, method: Located) -> bool | None:
    found = side.resolver.member(heir, method.definition.name)
    if not found.certain or found.kind == "external":
        return None
    return any(_head(each.definition) == _head(method.definition) for each in found.targets)


def _use_as(side: Side, heir: Located, interface: Located) -> Place | None:
    """Where a value of the type is declared, passed, stored or returned as the interface."""
    results = (each for each in side.table(heir.path).outline.definitions if each.kind == "function")
    makers = [
        each for each in results if side.names.values.typed(heir.path, TOP_LEVEL, each.annotation).targets == (heir,)
    ]
    meant = {heir, *(Located(heir.path, each) for each in makers)}
    names = sorted(each.definition.name for each in meant)
    for path in side.mentioning(*names):
        finder = side.finder(path)
        for use in side.uses(path, names):
            if finder and use.offset is not None and side.meaning(path, use).definition in meant:
                for destination in finder.destinations(use.offset):
                    if _type_wanted(side, path, destination).targets == (interface,):
                        return Place(path, destination.line)
    return None


def _type_wanted(side: Side, path: str, destination: Destination) -> Meaning:
    line, annotation, chain, position = destination
    if not chain:
        return side.names.values.typed(path, TOP_LEVEL, annotation)
    found = side.follow(path, line, chain)
    if not found.definition or found.definition.definition.kind not in CALLABLES:
        return side.names.values.held(found) if found.certain else UNKNOWN
    home, function = found.definition
    is_plain = found.certain and position < len(function.parameters) and (found.bound or function.kind == "function")
    return side.names.values.typed(home, TOP_LEVEL, function.parameters[position].annotation) if is_plain else UNKNOWN
