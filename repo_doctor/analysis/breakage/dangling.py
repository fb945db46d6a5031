"""Finds the references that mean nothing after a change, and what each meant before it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.side import Reference, words
from repo_doctor.analysis.breakage.vanished import Vanished
from repo_doctor.core.outline import TOP_LEVEL, Import
from repo_doctor.index.resolution import Meaning
from repo_doctor.index.resolution.meaning import UNKNOWN, Place
from repo_doctor.languages.uses.use import Use

_RECEIVERS = {"self", "this"}
_CHAIN = re.compile(r"[\w$#]+(?:(?:\(\))?\.[\w$#]+)*")


class Dangling(NamedTuple):
    path: str
    reference: Reference
    now: Meaning
    """Always "missing"."""
    was: Meaning | None
    """`None` if the change wrote a reference to something that never was."""

    @property
    def place(self) -> Place:
        return Place(self.path, self.reference.line)

    @property
    def is_module(self) -> bool:
        """A whole module is missing, not a name in one."""
        return not self.now.module and not self.now.owner

    @property
    def is_unbound(self) -> bool:
        """A plain name that nothing binds."""
        reference = self.reference
        return isinstance(reference, Use) and reference.chain.dotted == self.now.name and not self.now.via


def find_dangling(comparison: Comparison) -> list[Dangling]:
    return list(_Search(comparison).run())


class _Search:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.before, self.after = comparison.before, comparison.after
        self.vanished = Vanished(comparison)
        self.names = self.vanished.names.union(self.vanished.module_words, *self.vanished.imported.values())

    def run(self) -> Iterator[Dangling]:
        changed = {file.new_path for file in self.comparison.files if file.new_path}
        paths = sorted(filter(self.comparison.is_judged, changed | self.vanished.files()))
        self.after.index.prepare(set(paths))
        for done, path in enumerate(paths, 1):
            references = self._in_changed(path) if path in changed else self._in_untouched(path)
            yield from filter(None, (self._judge(path, reference) for reference in references))
            if len(paths) > 200:
                self.after.index.observer.progress("Following references", done, len(paths))

    def _in_changed(self, path: str) -> list[Reference]:
        file = self.comparison.change.by_new_path[path]
        imports = self.after.table(path).outline.imports
        is_moved = file.old_path != path
        checked = [each for each in imports if is_moved or self._is_new(path, each) or self._names_any(each)]
        if not file.old_path:
            return [*checked, *self.comparison.written(path)]
        # Whatever a removed line names may have been bound there.
        removed = {word for line in file.removed_lines for word in words(self.before.line(file.old_path, line))}
        has_new_package = is_moved and self.after.names.linker(path).shares_names_in_package
        everything = words(self.after.table(path).text) if has_new_package else set()
        plain = (use for use in self.after.uses(path, removed - _RECEIVERS - self.names) if "." not in use.chain.dotted)
        uses = (*self.after.uses(path, self.names | everything), *plain, *self.comparison.written(path))
        return [*checked, *dict.fromkeys(uses)]

    def _is_new(self, path: str, found: Import) -> bool:
        old_path = self.comparison.old_path(path)
        return not old_path or (found.module, found.name) not in self.before.table(old_path).import_sources

    def _names_any(self, found: Import) -> bool:
        if found.name in self.names or not self.vanished.module_words.isdisjoint(re.split(r"[/.:\\]+", found.module)):
            return True
        return bool(self.vanished.module_words) and not found.module.strip("./")

    def _in_untouched(self, path: str) -> list[Reference]:
        imports = [each for each in self.after.table(path).outline.imports if self._names_any(each)]
        return [*imports, *self.after.uses(path, self._suspects(path))]

    def _suspects(self, path: str) -> set[str]:
        """The names worth parsing a file for. In Python, the outline nearly always tells."""
        table = self.after.table(path)
        if table.outline.language != "python":
            return self.names & words(table.text)
        found = {call.name for call in table.outline.calls if call.name in self.names and call.receiver.endswith(")")}
        imports = {each.line for each in table.outline.imports}
        present = (
            self.names & words(table.text)
            if len(self.names) > 20
            else {name for name in self.names if name in table.text}
        )
        for number, line in enumerate(table.lines, 1):
            if number in imports or not any(name in line for name in present):
                continue
            for chain in _CHAIN.finditer(line):
                names = present.intersection(chain[0].replace("()", "").split("."))
                if names and (
                    line[: chain.start()].endswith(('"', "'", ":")) or self._lacks(path, number, chain[0], names)
                ):
                    found |= names
        return found

    def _lacks(self, path: str, line: int, dotted: str, names: set[str]) -> bool:
        scope = self.after.table(path).scope_at(line)
        now = self.after.resolver.resolve(path, scope, dotted)
        if now.kind != "missing" or now.name not in names or (now.via and dotted.startswith(now.name)):
            return False
        return self.before.resolver.resolve(path, scope, dotted).name != now.name

    def _judge(self, path: str, reference: Reference) -> Dangling | None:
        if isinstance(reference, Use) and reference.chain.bindings and "." not in reference.chain.dotted:
            return None
        now = self.after.meaning(path, reference)
        if isinstance(reference, Import):
            return self._judge_import(path, reference, now)
        if now.kind != "missing":
            return None
        # In a longer chain, or after an import that fails, the fault has a place of its own.
        is_own_fault = now.name == reference.name and ("." in reference.chain.dotted or not now.via)
        if not is_own_fault and not reference.is_absolute:
            return None
        earlier = [self._was(old_path, old) for old_path, old in self.comparison.earlier(path, reference)]
        if any(each.kind == "missing" for each in earlier):
            return None
        if not self.comparison.is_added(path, reference.line):
            was = next((each for each in earlier if each.kind != "unknown" or each.via), None)
            return was and Dangling(path, reference, now, was)
        was = self._would_have_been(path, reference) or next((each for each in earlier if each.targets), None)
        return Dangling(path, reference, now, was)

    def _was(self, path: str, use: Use) -> Meaning:
        if use.chain.bindings and "." not in use.chain.dotted:
            return UNKNOWN._replace(certain=True).through(path, use.chain.bindings[0].line)
        return self.before.meaning(path, use)

    def _would_have_been(self, path: str, use: Use) -> Meaning | None:
        old_path = self.comparison.old_path(path)
        if not old_path:
            return None
        scope = self.before.table(old_path).scope_at(self.comparison.old_line(path, use.line))
        found = self.before.resolver.resolve(old_path, scope, use.chain.dotted)
        return None if found.kind in ("missing", "unknown") or use.is_absolute else found

    def _judge_import(self, path: str, found: Import, now: Meaning) -> Dangling | None:
        if now.kind != "missing" and (now.kind != "external" or not self.vanished.module_words):
            return None
        old_path = self.comparison.old_path(path)
        scope = self.before.table(old_path or path).scope_at(self.comparison.old_line(path, found.line))
        found_before = found if found.scope == TOP_LEVEL else found._replace(scope=scope)
        was = self.before.meaning(old_path or path, found_before)
        if now.kind == "external":
            return self._lost_top_module(path, found, found_before, was)
        if was.kind not in ("missing", "external") or (was.kind == "external" and len(was.via) > 1):
            return Dangling(path, found, now, was)
        if path not in self.comparison.change.by_new_path or self._was_broken(path, found):
            return None
        return Dangling(path, found, now, None)

    def _lost_top_module(self, path: str, found: Import, found_before: Import, was: Meaning) -> Dangling | None:
        """A name that no longer leads into the repository looks like that of a library."""
        old = self.before.names.linker(path).module(self.comparison.old_path(path) or path, found_before).module
        if not old or self.after.names.linker(path).module(path, found).kind != "external":
            return None
        if not old.files or any(self.comparison.new_path(each) == each for each in old.files):
            return None
        return Dangling(path, found, Meaning("missing", certain=old.certain, name=old.path.rpartition(".")[0]), was)

    def _was_broken(self, path: str, found: Import) -> bool:
        word = found.name or "".join(re.findall(r"\w+", found.module)[-1:])
        sources = filter(None, (self.comparison.old_path(path), *self.comparison.removals.get(word, ())))
        return any(
            (old.module, old.name) == (found.module, found.name) and self.before.meaning(source, old).kind == "missing"
            for source in sources
            for old in self.before.table(source).outline.imports
        )
