"""Languages in which all files share one space of names: C, C++ and Ruby."""

import re
from collections.abc import Sequence
from functools import cached_property

from repo_doctor.core.outline import TOP_LEVEL, Import
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.linkers.linker import Linker
from repo_doctor.index.resolution.meaning import Meaning, defined, external, of_module
from repo_doctor.index.resolution.table import Table, grouped
from repo_doctor.languages.imports import Module, inside, nearness

_MOST_INCLUDED = 40
_LOAD_PATH = ("lib", "test", "spec")


class Flat(Linker):
    shares_names_in_package = True
    has_implicit_receiver = True
    classes_are_distinct = False

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        own = (path for path in self.names.index.sources if self.names.linker(path) is self)
        return grouped(own, _stem)

    def file_ending(self, path: str, written: str, roots: tuple[str, ...] = ("",)) -> Meaning:
        """The search path is in build files, so any folder may be on it that is named as one of `roots`."""
        endings = tuple(f"/{inside(root, written)}" for root in roots)
        found = [each for each in self._by_stem.get(_stem(written), ()) if f"/{each}".endswith(endings)]
        nearest = max(found, key=lambda each: nearness(each, path), default=None)
        return of_module(Module(nearest, (nearest,), len(found) == 1), written) if nearest else external(written)

    def twins(self, path: str) -> list[str]:
        """Files of the same name, such as a header and its source, nearest first."""
        return sorted(self._by_stem.get(_stem(path), ()), key=lambda each: (each != path, -nearness(each, path)))[:4]

    def files_extending(self, of: Located, name: str) -> Sequence[str]:
        return self.twins(of.path) or (of.path,)

    def lacking(self, table: Table, name: str) -> Meaning:
        """Never certain: a library, a macro or a line run at start-up may define anything."""
        return Meaning("missing", module=Module(table.path, (table.path,)), name=name)


class C(Flat):
    parent_words = ()

    def module(self, path: str, found: Import) -> Meaning:
        if found.module.startswith("<"):
            return self.file_ending(path, found.module.strip("<>"), ("include",))
        near = self.file_near(path, found.module)
        return near if near.module else self.file_ending(path, found.module)

    def ambient(self, table: Table, name: str) -> Meaning:
        for header in self._included(table.path):
            if declared := self.names.table(header).defined_in(TOP_LEVEL, name):
                return self._with_bodies(declared)
        return self.lacking(table, name)

    def _with_bodies(self, declared: list[Located]) -> Meaning:
        path, first = declared[0]
        if any("declaration" not in each.definition.modifiers for each in declared):
            return defined(declared)
        twins = [
            each
            for twin in self.twins(path)
            if twin != path
            for each in self.names.table(twin).defined_in(TOP_LEVEL, first.name)
        ]
        found = twins or [
            each for each in self.names.index.definitions(first.name) if self.names.linker(each.path) is self
        ]
        bodies = [
            each
            for each in found
            if each.definition.symbol == first.symbol and not {"static", "declaration"} & {*each.definition.modifiers}
        ]
        return defined([*declared, *bodies], certain=len({each.path for each in bodies}) <= 1)

    def _included(self, path: str) -> list[str]:
        found = [path]
        for each in found:
            if len(found) < _MOST_INCLUDED:
                modules = (self.names.imported(each, one).module for one in self.names.table(each).outline.imports)
                found += dict.fromkeys(module.path for module in modules if module and module.path not in found)
        return found[1:]


class Ruby(Flat):
    def bound_by(self, path: str, found: Import) -> str | None:
        return None

    def module(self, path: str, found: Import) -> Meaning:
        written = f"{found.module.removesuffix('.rb')}.rb"
        return self.file_near(path, written) if written.startswith(".") else self.file_ending(path, written, _LOAD_PATH)

    def keyword(self, table: Table, scope: int, name: str) -> Meaning | None:
        if name.startswith("@"):
            owner = self.names.classes.around(table.path, scope)
            prefix = f"{owner.definition.symbol}." if owner else None
            holders = table.outline.definitions
            assigned = [each for each in table.outline.assignments if each.target == name and each.scope != TOP_LEVEL]
            return self.names.values.assigned(
                table.path, [each for each in assigned if prefix and holders[each.scope].symbol.startswith(prefix)]
            )
        if name[0].isupper():
            outer = [f"{holder.symbol}." for _, holder in table.holders(scope) if holder.kind in ("class", "module")]
            return next(filter(None, (self._constant(table, prefix + name) for prefix in (*outer, ""))), None)
        return None

    def _constant(self, table: Table, symbol: str) -> Meaning | None:
        """In this file, in the one that autoloading would read, or in one that this file requires."""
        stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", symbol.rpartition(".")[2]).lower()
        required = (self.names.imported(table.path, each).module for each in table.outline.imports)
        for path in (table.path, *self._by_stem.get(stem, ()), *(module.path for module in required if module)):
            if found := self.names.table(path).by_symbol.get(symbol):
                return defined([Located(path, found[0])])
        return None

    def ambient(self, table: Table, name: str) -> Meaning:
        required = (self.names.imported(table.path, each).module for each in table.outline.imports)
        found = [
            each for module in required if module for each in self.names.table(module.path).defined_in(TOP_LEVEL, name)
        ]
        return defined(found) if found else self.lacking(table, name)

    def special_member(self, of: Located, name: str) -> Meaning | None:
        if name == "new" and of.definition.kind == "class":
            return defined([of])
        return (
            self._constant(self.names.table(of.path), f"{of.definition.symbol}.{name}") if name[0].isupper() else None
        )

    def constructor_name(self, of: Located) -> str:
        return "initialize"


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
