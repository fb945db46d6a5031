"""Classes that no longer have, or never had, a member that their bases demand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.side import Side
from repo_doctor.core.outline import Definition
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.meaning import Place
from repo_doctor.index.resolution.table import Table

_COUNTS_PARAMETERS = ("java", "csharp")
_JUDGED = ("python", "typescript", "tsx", "php", *_COUNTS_PARAMETERS)


class Unmet(NamedTuple):
    heir: Located
    demand: Located
    proof: Place | None = None
    """Where it matters, in a language that does not refuse the class itself."""
    is_sure: bool = True


def unmet_demands(comparison: Comparison) -> Iterator[Unmet]:
    for heir in dict.fromkeys(_affected(comparison)):
        if not comparison.is_judged(heir.path) or not (demands := _unmet(comparison.after, heir)):
            continue
        was = comparison.former(heir)
        earlier = {each.definition.name for each in _unmet(comparison.before, was)} if was else set()
        if comparison.after.language(heir.path) != "python":
            is_proved = bool(was) or comparison.after.names.linker(heir.path).sees_all_definitions
            if is_proved and not comparison.after.is_waived(heir.path, heir.definition.line):
                yield from (Unmet(heir, each) for each in demands if each.definition.name not in earlier)
        elif not earlier:
            # Python refuses only to make an instance, and an incomplete class may be meant as a base.
            made = _instantiation(comparison.after, heir)
            if made or (was and not comparison.after.resolver.subclasses(heir)):
                yield from (Unmet(heir, each, made, is_sure=bool(made)) for each in demands)


def _affected(comparison: Comparison) -> Iterator[Located]:
    for file in comparison.files:
        if not file.new_path or comparison.after.language(file.path) not in _JUDGED:
            continue
        table = comparison.after.table(file.path)
        for definition in table.outline.definitions:
            if definition.kind not in ("class", "interface") or not (definition.bases or _demands(table, definition)):
                continue
            found = Located(file.path, definition)
            was = comparison.former(found)
            old = _summary(comparison.before.table(was.path), was.definition) if was else None
            if old != (new := _summary(table, definition)):
                yield found
                if old and (old.concrete - new.concrete or new.demanded - old.demanded or old.bases != new.bases):
                    yield from comparison.after.resolver.subclasses(found)


class _Summary(NamedTuple):
    bases: tuple[str, ...]
    concrete: set[tuple[str, int]]
    demanded: set[tuple[str, int]]


def _summary(table: Table, of: Definition) -> _Summary:
    members, demands = table.members.get(of.symbol, ()), _demands(table, of)
    concrete = {(each.name, len(each.parameters)) for each in members if each not in demands}
    return _Summary(of.bases, concrete, {(each.name, len(each.parameters)) for each in demands})


def _demands(table: Table, of: Definition) -> list[Definition]:
    is_script = table.outline.language in ("typescript", "tsx")
    return [
        each
        for each in table.members.get(of.symbol, ())
        if "abstract" in each.modifiers or (of.kind == "interface" and (is_script or "declaration" in each.modifiers))
        if not (is_script and f"{each.name}?" in table.lines[each.line - 1]) and each.name.isidentifier()
    ]


def _unmet(side: Side, of: Located) -> list[Located]:
    """Empty when anything about the class's ancestry is unknown."""
    language, linker = side.language(of.path), side.names.linker(of.path)
    lineage = side.names.classes.lineage(of)
    if of.definition.kind != "class" or "abstract" in of.definition.modifiers or not of.definition.bases:
        return []
    if _demands(side.table(of.path), of.definition) or not all(each.certain for each in lineage.order):
        return []
    demands = [Located(path, each) for path, base in lineage.classes for each in _demands(side.table(path), base)]
    if not demands or not all(linker.is_closed(each) for each in lineage.classes if each.definition.kind == "class"):
        return []
    outside = [each.name for each in lineage.order if not each.targets]
    if language == "python" and not _is_enforced(side, lineage.classes, outside):
        return []
    return [
        demand
        for demand in demands
        if all(linker.external_has(base, demand.definition.name) is False for base in outside)
        and (language == "python" or not linker.is_universal_member(demand.definition.name))
        and not _is_met(side, lineage.classes, demand, demands)
    ]


def _is_enforced(side: Side, classes: list[Located], outside: list[str]) -> bool:
    return "abc.ABC" in outside or any("ABCMeta" in side.line(path, each.line) for path, each in classes)


def _is_met(side: Side, classes: list[Located], demand: Located, demands: list[Located]) -> bool:
    language = side.language(demand.path)
    found = [each for base in classes for each in side.names.classes.own(base, demand.definition.name)]
    if language == "python":
        return found[0] != demand
    is_counted = language in _COUNTS_PARAMETERS and demand.definition.kind == "method"
    count = len(demand.definition.parameters)
    return any(
        each not in demands and (not is_counted or len(each.definition.parameters) == count)
        for each in found
        if not re.search(rf"{re.escape(each.definition.name)}\?", side.line(each.path, each.definition.line))
    )


def _instantiation(side: Side, of: Located) -> Place | None:
    for site in side.resolver.callers(of).sites:
        if site.certain and not side.expects_failure(site.path, site.call.line):
            return Place(site.path, site.call.line)
    return None
