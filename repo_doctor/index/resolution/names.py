"""Follows a dotted name from a scope: through bindings, imports, members, and the results of calls."""

from collections.abc import Callable, Hashable, Sequence

from repo_doctor.core.outline import OPAQUE, TOP_LEVEL, Assignment, Import
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution import linkers
from repo_doctor.index.resolution.annotations import NOTHING, class_named, inner_type
from repo_doctor.index.resolution.classes import Classes
from repo_doctor.index.resolution.linkers.linker import Linker
from repo_doctor.index.resolution.meaning import UNKNOWN, Declared, Meaning, defined, either, external
from repo_doctor.index.resolution.results import returned_name
from repo_doctor.index.resolution.table import CALLABLES, CLASSES, VALUES, Table
from repo_doctor.languages.imports import Module

_DEEPEST = 40
_MOST_ASSIGNMENTS = 8
_OWN_TYPE = ("Self", "typing.Self", "t.Self", "this", "self", "static")


class Names:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.classes = Classes(self)
        self._tables: dict[str, Table] = {}
        self._linkers: dict[type[Linker], Linker] = {}
        self._known: dict[Hashable, Meaning] = {}
        self._depth = 0

    def table(self, path: str) -> Table:
        if path not in self._tables:
            self._tables[path] = Table(self.index, path, self.linker(path).bound_by)
        return self._tables[path]

    def linker(self, path: str) -> Linker:
        kind = linkers.for_language(self.index.language(path))
        if kind not in self._linkers:
            self._linkers[kind] = kind(self)
        return self._linkers[kind]

    def remembered(self, key: Hashable, work: Callable[[], Meaning]) -> Meaning:
        """Also ends cycles and very long chains, whose meaning is unknown."""
        if key not in self._known:
            if self._depth >= _DEEPEST:
                return UNKNOWN
            self._known[key] = UNKNOWN
            self._depth += 1
            try:
                self._known[key] = work()
            finally:
                self._depth -= 1
        return self._known[key]

    def resolve(self, path: str, scope: int, dotted: str) -> Meaning:
        return self.remembered((path, scope, dotted), lambda: self._resolve(path, scope, dotted))

    def _resolve(self, path: str, scope: int, dotted: str) -> Meaning:
        if not dotted or dotted.startswith(OPAQUE):
            return UNKNOWN
        linker = self.linker(path)
        owner, _, name = dotted.rpartition(".")
        if name.endswith("()"):
            return self.result(self.resolve(path, scope, dotted[:-2]))
        if owner in linker.parent_words:
            holder = self.classes.around(path, scope)
            return self.classes.member(holder, name, inherited=True)._replace(bound=True) if holder else UNKNOWN
        if owner:
            return self.attribute(self.resolve(path, scope, owner), name, linker)
        return self._plain(self.table(path), linker, scope, name)

    def _plain(self, table: Table, linker: Linker, scope: int, name: str) -> Meaning:
        if found := linker.keyword(table, scope, name):
            return found
        lacking = None
        for position, holder in table.holders(scope):
            if name == holder.receiver:
                return self._own_object(Located(table.path, holder))
            is_visible = holder.kind not in CLASSES or (linker.class_body_is_scope and position == scope)
            if is_visible and (found := self.bound(table, position, name)):
                return found
            if linker.has_implicit_receiver and (found := self._implicit_member(Located(table.path, holder), name)):
                if found.kind == "definition":
                    return found
                lacking = found.only_if(lacking is None or lacking.certain)
        found = self.bound(table, TOP_LEVEL, name) or linker.ambient(table, name)
        return found.only_if(lacking.certain) if lacking and found.kind == "missing" and name[0].islower() else found

    def _implicit_member(self, holder: Located, name: str) -> Meaning | None:
        owner = holder if holder.definition.kind in CLASSES else self.classes.owner(holder)
        return (
            self.classes.member(owner, name)._replace(bound=True) if owner and owner.definition.name != name else None
        )

    def _own_object(self, method: Located) -> Meaning:
        owner = self.classes.owner(method)
        if not owner:
            return UNKNOWN
        is_class = self.linker(method.path).receives_class(method.definition)
        return Meaning("definition" if is_class else "instance", (owner,), certain=True)

    def bound(self, table: Table, scope: int, name: str) -> Meaning | None:
        """What a name is bound to in exactly this scope."""
        definitions = table.defined_in(scope, name)
        imports = table.imports.get((scope, name), ())
        found = [self.imported(table.path, each) for each in imports]
        lines = {each.line for each in imports}
        if definitions := [each for each in definitions if each.definition.line not in lines]:
            kinds = {each.definition.kind in VALUES for each in definitions}
            found.append(defined(definitions, certain=len(kinds) == 1))
        if scope != TOP_LEVEL:
            holder = table.outline.definitions[scope]
            lines.update(each.definition.line for each in definitions)
            assigned = [each for each in table.assignments.get((scope, name), ()) if each.line not in lines]
            parameter = next((each for each in holder.parameters if each.name == name), None)
            if parameter:
                is_single = parameter.kind not in ("rest", "keywords")
                found.append(self.typed(table.path, scope, parameter.annotation) if is_single else UNKNOWN)
            if assigned and not (parameter and parameter.annotation and self.linker(table.path).is_typed):
                found.append(self.assigned(table.path, assigned))
        return either(found) if found else None

    def imported(self, path: str, found: Import) -> Meaning:
        meaning = self.remembered((path, found), lambda: self.linker(path).imported(path, found))
        return meaning.through(path, found.line)

    def offered(self, module: Module, name: str, linker: Linker) -> Meaning:
        """What other files get when they ask a module for a name."""
        return self.remembered((module, name), lambda: linker.offered(module, name)).only_if(module.certain)

    def attribute(self, owner: Meaning, name: str, linker: Linker) -> Meaning:
        owner = self.value(owner)
        if owner.kind == "missing":
            return owner
        if owner.kind == "external":
            return external(f"{owner.name}.{name}")._replace(via=owner.via).only_if(owner.certain)
        if owner.module:
            found = self.offered(owner.module, name, linker)
        elif owner.targets:
            found = either(self.classes.member(target, name) for target in owner.targets)
            found = found._replace(bound=owner.kind == "instance") if found.owner else found
        else:
            return UNKNOWN
        return found._replace(via=owner.via + found.via).only_if(owner.certain)

    def called(self, meaning: Meaning) -> Meaning:
        """What runs when this is called, or is inherited from when it is extended."""
        held = self.value(meaning)
        if held.kind == "module" and held.module and (whole := self.linker(held.module.path).whole(held.module)):
            return self.value(whole._replace(via=held.via + whole.via)).only_if(held.certain)
        return held

    def value(self, meaning: Meaning) -> Meaning:
        """What a variable, field or property holds. Anything else stands for itself."""
        target = meaning.definition
        if not target or not (target.definition.kind in VALUES or "property" in target.definition.modifiers):
            return meaning
        held = self.remembered(meaning.targets, lambda: self._held(meaning.targets))
        if held.kind == "missing":
            # The fault lies where the value is assigned, not at each use of it.
            return UNKNOWN
        held = held.through(target.path, target.definition.line)
        return held._replace(via=meaning.via + held.via).only_if(meaning.certain)

    def _held(self, targets: Sequence[Located]) -> Meaning:
        path, first = targets[0]
        if first.annotation or first.kind not in VALUES:
            return self.typed(path, first.parent, first.annotation)
        table = self.table(path)
        assigned = [*table.assignments.get((first.parent, first.name), ()), *table.attributes.get(first.symbol, ())]
        is_alone = all(each.path == path for each in targets)
        found = self.assigned(path, assigned).only_if(is_alone)
        if first.kind == "variable" and first.symbol in table.members and not found.targets:
            return Meaning("instance", (targets[0],), certain=len(assigned) <= 1)
        return found

    def assigned(self, path: str, assignments: Sequence[Assignment]) -> Meaning:
        if declared := next((each for each in assignments if each.annotation), None):
            return self.typed(path, declared.scope, declared.annotation)
        values = {(each.scope, each.value): None for each in assignments if each.value not in NOTHING}
        if len(values) > _MOST_ASSIGNMENTS:
            return UNKNOWN
        found = either(self.value(self.resolve(path, scope, value)) for scope, value in values)
        return UNKNOWN if found.kind == "missing" else found

    def typed(self, path: str, scope: int, annotation: str | None) -> Meaning:
        """An instance of a declared type."""
        found = self._instance(path, scope, annotation)
        if not annotation or {"[", "<", "("}.isdisjoint(annotation):
            return found
        return found._replace(certain=found.certain or found is UNKNOWN, declared=Declared(path, scope, annotation))

    def inner(self, holder: Meaning, which: str) -> Meaning:
        """One of the values in a list, a mapping or a row of results: see `inner_type`."""
        holder = self.value(holder)
        declared = holder.declared
        if not declared and holder.kind == "instance":
            path, alias = holder.targets[0]
            declared = Declared(path, alias.parent, alias.annotation or "")
        if not declared:
            return UNKNOWN
        path, scope, annotation = declared
        inner = inner_type(annotation, which, self.table(path).outline.language)
        return self.typed(path, scope, inner).only_if(holder.certain)

    def _instance(self, path: str, scope: int, annotation: str | None) -> Meaning:
        name = annotation and class_named(annotation, self.table(path).outline.language)
        if not name:
            return UNKNOWN
        if name in _OWN_TYPE:
            owner = self.classes.around(path, scope)
            return Meaning("instance", (owner,), certain=True) if owner else UNKNOWN
        found = self.called(self.resolve(path, scope, name))
        if found.kind == "external":
            return UNKNOWN if name.rpartition(".")[2].lower() in ("any", "object") else external(f"{found.name}()")
        classes = tuple(each for each in found.targets if each.definition.kind in CLASSES)
        return Meaning("instance", classes, found.certain) if classes and found.kind == "definition" else UNKNOWN

    def result(self, callee: Meaning) -> Meaning:
        """What calling it gives."""
        callee = self.called(callee)
        if callee.kind == "external":
            return external(f"{callee.name}()").only_if(callee.certain)
        if callee.kind != "definition":
            return UNKNOWN
        return either(map(self._returned, callee.targets)).only_if(callee.certain)

    def _returned(self, callee: Located) -> Meaning:
        path, definition = callee
        if definition.kind in CLASSES or (
            definition.name[0].isupper() and definition.symbol in self.table(path).owners
        ):
            return Meaning("instance", (callee,), certain=True)
        if "constructor" in definition.modifiers and (owner := self.classes.owner(callee)):
            return Meaning("instance", (owner,), certain=True)
        if definition.kind not in CALLABLES:
            return UNKNOWN
        if definition.annotation:
            found = self.typed(path, self.table(path).position(definition), definition.annotation)
        else:
            found = self.remembered(("result", callee), lambda: self._inferred(callee))
        return found.only_if(self.linker(path).is_as_written(definition))

    def _inferred(self, function: Located) -> Meaning:
        path, definition = function
        name = returned_name(self.table(path), definition)
        found = self.value(self.resolve(path, self.table(path).position(definition), name or OPAQUE))
        # An override may give something else.
        is_final = not definition.receiver or name in (definition.receiver, "cls()")
        return found._replace(via=()).only_if(is_final) if found.kind == "instance" else UNKNOWN
