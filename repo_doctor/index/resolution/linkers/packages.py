"""Languages whose files declare a package or namespace: Java, Kotlin, C# and PHP."""

from collections.abc import Sequence
from functools import cached_property

from repo_doctor.core.outline import TOP_LEVEL, Import
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.linkers.linker import Linker
from repo_doctor.index.resolution.meaning import UNKNOWN, Meaning, defined, of_module
from repo_doctor.index.resolution.table import Table, grouped
from repo_doctor.languages.imports import Module, folder_of, nearness

_MOST_NEIGHBOURS = 80


class Packages(Linker):
    """A type is looked for in files of its name, as convention has it, and then in the folders of its package."""

    shares_names_in_package = True
    has_implicit_receiver = True
    endings: tuple[str, ...] = ()

    @cached_property
    def _paths(self) -> list[str]:
        return [path for path in self.snapshot.files if path.endswith(self.endings)]

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        return grouped(self._paths, lambda path: path.rpartition("/")[2].partition(".")[0])

    @cached_property
    def _by_folder_name(self) -> dict[str, list[str]]:
        return grouped(self._paths, lambda path: folder_of(path).rpartition("/")[2].rpartition(".")[2].lower())

    def _declared(self, package: str, name: str, near: str = "") -> Meaning | None:
        neighbours = (
            self._by_folder_name.get(package.rpartition(".")[2].lower(), []) if self._may_be_anywhere(name) else []
        )
        # Before PHP had namespaces, `Mail_Message` lived in Mail/Message.php.
        stems = dict.fromkeys((name, name.rpartition("_")[2]))
        for paths in (*(self._by_stem.get(stem, []) for stem in stems), neighbours[:_MOST_NEIGHBOURS]):
            tables = [table for table in map(self.names.table, paths) if table.outline.package == package]
            tables.sort(key=lambda table: -nearness(table.path, near))
            if found := [each for table in tables for each in table.defined_in(TOP_LEVEL, name)]:
                is_one = len({each.path for each in found}) == 1 or found[0].definition.kind == "function"
                return defined(found if is_one else found[:1], certain=is_one or not self.classes_are_distinct)
        return None

    def _may_be_anywhere(self, name: str) -> bool:
        return True

    def module(self, path: str, found: Import) -> Meaning:
        dotted = found.module.replace("\\", ".").strip(".")
        package, _, last = dotted.rpartition(".")
        return self._declared(package, last, path) or of_module(Module(dotted, ()), dotted)

    def offered(self, module: Module, name: str) -> Meaning:
        if found := self._declared(module.path, name):
            return found
        package, _, outer = module.path.rpartition(".")
        if outer[:1].isupper() and (owner := self.offered(Module(package, ()), outer)).targets:
            return self.names.attribute(owner, name, self)
        return Meaning("missing", certain=True, module=module, name=name)

    def visible_packages(self, table: Table) -> list[str]:
        return [table.outline.package]

    def ambient(self, table: Table, name: str) -> Meaning:
        for package in self.visible_packages(table):
            if found := self._declared(package, name, table.path):
                return found
        stars = table.imports.get((TOP_LEVEL, "*"), ())
        for star in stars:
            if (found := self.names.attribute(self.module(table.path, star), name, self)).targets:
                return found.through(table.path, star.line)
        # What is left may come from a library that a star import, or the language itself, brings in.
        return Meaning("missing", certain=not stars, module=Module(table.outline.package, ()), name=name)

    def is_closed(self, of: Located) -> bool:
        table = self.names.table(of.path)
        return not table.outline.broken and not table.matches(r"\blombok\b|\bpartial\b|__call|@(?:method|mixin)\b")

    def module_words(self, path: str) -> list[str]:
        return []


class Java(Packages):
    endings = (".java", ".kt")

    def _may_be_anywhere(self, name: str) -> bool:
        return self._has_kotlin

    @cached_property
    def _has_kotlin(self) -> bool:
        return any(path.endswith(".kt") for path in self._paths)

    def constructor_name(self, of: Located) -> str:
        members = (
            each.name
            for each in self.names.table(of.path).members.get(of.definition.symbol, ())
            if "constructor" in each.modifiers
        )
        return next(members, of.definition.name)

    def is_closed(self, of: Located) -> bool:
        # Kotlin's extensions and delegates add members from anywhere.
        return super().is_closed(of) and not self._has_kotlin

    def is_universal_member(self, name: str) -> bool:
        return name in ("equals", "hashCode", "toString", "getClass", "clone", "values", "valueOf", "name", "ordinal")


class CSharp(Packages):
    endings = (".cs",)
    parent_words = ("base",)
    classes_are_distinct = False

    def visible_packages(self, table: Table) -> list[str]:
        parts = table.outline.package.split(".")
        return [".".join(parts[:count]) for count in reversed(range(len(parts) + 1))]

    def files_extending(self, of: Located, name: str) -> Sequence[str]:
        package = self.names.table(of.path).outline.package
        parts = (
            path
            for path in self._by_stem.get(of.definition.name, ())
            if self.names.table(path).outline.package == package
        )
        return list(dict.fromkeys((of.path, *parts)))

    def is_universal_member(self, name: str) -> bool:
        return name in ("Equals", "GetHashCode", "ToString", "GetType")


class Php(Packages):
    endings = (".php",)
    parent_words = ("parent",)
    has_implicit_receiver = False

    def module(self, path: str, found: Import) -> Meaning:
        return self.file_near(path, found.module) if found.name == "*" else super().module(path, found)

    def offered(self, module: Module, name: str) -> Meaning:
        if module.files:
            return self.names.bound(self.names.table(module.path), TOP_LEVEL, name) or UNKNOWN
        return super().offered(module, name)

    def keyword(self, table: Table, scope: int, name: str) -> Meaning | None:
        owner = self.names.classes.around(table.path, scope) if name in ("self", "static") else None
        return defined([owner]) if owner else None

    def visible_packages(self, table: Table) -> list[str]:
        return [table.outline.package, ""]

    def constructor_name(self, of: Located) -> str:
        return "__construct"

    def is_closed(self, of: Located) -> bool:
        # A trait may call what only the classes that use it have.
        return super().is_closed(of) and "trait " not in self.names.table(of.path).lines[of.definition.line - 1]
