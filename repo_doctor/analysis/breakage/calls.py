"""The calls that a change may have upset: those it wrote, and those of functions whose heads it altered."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from repo_doctor.analysis.breakage.callees import Callee, callee_of
from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.signatures import result_count, shape
from repo_doctor.core.outline import Definition
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.meaning import Place
from repo_doctor.index.resolution.table import CALLABLES, Table
from repo_doctor.languages.uses.use import Use

_MOST_HEIRS_FILES = 60


class Earlier(NamedTuple):
    use: Use
    callee: Callee | None


class CallSite(NamedTuple):
    path: str
    use: Use
    callee: Callee
    is_written: bool
    """The change touched the call itself."""

    @property
    def place(self) -> Place:
        return Place(self.path, self.use.line)

    def earlier(self, comparison: Comparison) -> list[Earlier]:
        found = comparison.earlier(self.path, self.use)
        return [Earlier(use, callee_of(comparison.before, path, use)) for path, use in found if use.arguments]


def altered_functions(comparison: Comparison) -> list[Located]:
    """Functions, and classes that make their own constructors, that are now called in another way."""
    found = []
    for file in comparison.files:
        if not file.new_path:
            continue
        new = comparison.after.table(file.new_path)
        old = comparison.before.table(file.old_path) if file.old_path else None
        for symbol, definitions in new.by_symbol.items():
            was = old.by_symbol.get(symbol, []) if old else []
            if old and was:
                is_altered = _heads(old, was) != _heads(new, definitions)
            else:
                is_altered = _takes_over(comparison, old, definitions[0])
            found += [Located(new.path, definitions[0])] * is_altered
    return found


def _takes_over(comparison: Comparison, old: Table | None, new: Definition) -> bool:
    """A new function gets calls that are already written if it was moved here, or if its class inherited one."""
    has_old_class = old is not None and new.symbol.rpartition(".")[0] in old.by_symbol
    return new.kind in CALLABLES and (has_old_class or (new.name in comparison.removals and "." not in new.symbol))


def _heads(table: Table, definitions: list[Definition]) -> list[Hashable]:
    found: list[Hashable] = []
    for each in definitions:
        if each.kind in CALLABLES:
            results = result_count(each.annotation) if table.outline.language == "go" else 0
            found.append((shape(each.parameters), "async" in each.modifiers, each.receiver is None, results))
        elif (
            each.kind == "class"
            and table.outline.language == "python"
            and (each.decorators or "NamedTuple" in "".join(each.bases))
        ):
            position = table.position(each)
            fields = (
                field for field in table.outline.definitions if field.parent == position and field.kind == "field"
            )
            found += [(field.name, "=" in table.text_of(field)) for field in fields]
    return found


def call_sites(comparison: Comparison) -> list[CallSite]:
    after = comparison.after
    altered = comparison.shared(altered_functions)
    names = {name for each in altered for name in _called_as(comparison, each)}
    paths = set(after.mentioning(*sorted(names))) if names else set()
    paths.update(path for each in altered for path in after.names.linker(each.path).files_renaming(each))
    changed = {file.new_path for file in comparison.files if file.new_path}
    judged = sorted(filter(comparison.is_judged, paths | changed))
    after.index.prepare(set(judged))
    homes = {(each.path, each.definition.symbol) for each in altered}
    found = []
    for path in judged:
        suspects = after.uses(path, _suspects(comparison, path, names, homes)) if path in paths else []
        for use in dict.fromkeys((*suspects, *comparison.written_calls(path))):
            if use.arguments and (callee := callee_of(after, path, use)):
                found.append(CallSite(path, use, callee, comparison.is_added(path, use.line, use.end_line)))
    return found


def _called_as(comparison: Comparison, altered: Located) -> Iterator[str]:
    resolver, definition = comparison.after.resolver, altered.definition
    owner = resolver.owner(altered) if "constructor" in definition.modifiers else None
    if made := altered if definition.kind == "class" else owner:
        yield from (each.definition.name for each in (made, *resolver.subclasses(made, _MOST_HEIRS_FILES)))
    else:
        yield definition.name


def _suspects(comparison: Comparison, path: str, names: set[str], homes: set[tuple[str, str]]) -> set[str]:
    """The called names worth parsing a file for."""
    resolver, outline = comparison.after.resolver, comparison.after.table(path).outline
    aliases = {
        each.alias for each in outline.imports if each.alias and (each.name in names or each.name in ("default", None))
    }
    found = set()
    for call in outline.calls:
        if call.name not in found and (
            call.name in names or call.name in aliases or call.name in ("__init__", "super", "cls")
        ):
            meaning = resolver.callee(path, call)
            targets = (*meaning.targets, *resolver.constructor(meaning).targets)
            is_record = any(each.definition.kind == "class" and each.definition.name in names for each in targets)
            # Outlines miss more of the local variables of other languages.
            is_unclear = meaning.kind == "unknown" and outline.language != "python" and call.name in names
            if is_record or is_unclear or any((each.path, each.definition.symbol) in homes for each in targets):
                found.add(call.name)
    return found
