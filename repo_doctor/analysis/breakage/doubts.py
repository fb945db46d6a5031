"""The ways in which a name that seems to be missing may exist when the program runs."""

import re
import sys
from fnmatch import fnmatchcase
from typing import Literal

from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.dangling import Dangling
from repo_doctor.core.outline import Import
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Located
from repo_doctor.languages.imports import folder_of, folders_above, inside
from repo_doctor.languages.uses.use import Use

Verdict = Literal["sure", "likely", "unknown"]
"""To block, to warn, or to stay silent."""

_ORDER: tuple[Verdict, ...] = ("unknown", "likely", "sure")
_SCRIPTS = ("javascript", "typescript", "tsx")
_AUTO_IMPORTS = ("nuxt.config.ts", "nuxt.config.js", "auto-imports.d.ts", "src/auto-imports.d.ts")
_MAY_BE_GLOBAL = re.compile(r"\bdeclare\b|node:|polyfill|ponyfill|globals|vitest|undici|:test\b")


def verdict(comparison: Comparison, site: Dangling) -> Verdict:
    doubts = _Doubts(comparison, site)
    if site.is_module:
        particular = doubts.of_module
    elif site.now.owner:
        particular = doubts.of_member
    else:
        particular = doubts.of_plain_name if site.is_unbound else doubts.of_export
    found: Verdict = "sure"
    for doubt in (doubts.of_resolution, doubts.of_context, particular):
        found = min(found, doubt(), key=_ORDER.index)
        if found == "unknown":
            break
    return found


class _Doubts:
    def __init__(self, comparison: Comparison, site: Dangling) -> None:
        self.comparison = comparison
        self.after = comparison.after
        self.site = site
        self.name = site.now.name
        self.language = self.after.language(site.path)
        self.is_new = site.was is None
        self.weak: Verdict = "unknown" if self.is_new else "likely"
        """A doubt about what used to work is worth a warning; one about new code is not."""

    def of_resolution(self) -> Verdict:
        now, was = self.site.now, self.site.was
        if self.is_new and not self.after.names.linker(self.site.path).sees_all_definitions:
            return "unknown"
        if was and not was.certain:
            return "likely" if now.certain else "unknown"
        if now.certain or (was and self.site.is_module):
            return "sure"
        # Where names can be made up, a changed line that still spells this one is probably making it.
        homes = now.module.files if now.module else [now.owner.path] if now.owner else []
        lines = self.comparison.additions.get(self.name, {})
        is_made = any(lines.get(path, [self.site.place.line]) != [self.site.place.line] for path in homes)
        return "unknown" if is_made else self.weak

    def of_context(self) -> Verdict:
        path, reference = self.site.path, self.site.reference
        if self.after.is_waived(path, reference.line) and self.is_new:
            return "unknown"
        if self.after.table(path).outline.broken or role_of(path) == "docs" or self.after.table(path).matches(_UNBUILT):
            return self.weak
        if isinstance(reference, Import):
            return self._of_import(reference)
        if self.after.expects_failure(path, reference.line, reference.offset):
            return "unknown"
        if self.after.table(path).matches(rf"(?:hasattr|getattr)\([^\n]*[\"']{re.escape(self.name)}[\"']"):
            return "unknown"
        if reference.form == "text" or (self.after.is_waived(path, reference.line) and self.language != "python"):
            return self.weak
        is_only_read = self.language == "javascript" and not reference.arguments and reference.fate != "used"
        if is_only_read and not self.site.is_unbound:
            return self.weak
        return "likely" if reference.form == "type" and self.language == "python" and self.is_new else "sure"

    def _of_import(self, found: Import) -> Verdict:
        path = self.site.path
        if self.after.line(path, found.line)[:1].isspace() and self.after.expects_failure(path, found.line):
            return "unknown" if self.is_new or self.comparison.is_added(path, found.line) else "likely"
        return "likely" if found.guarded else "sure"

    def of_module(self) -> Verdict:
        if self._is_ignored(self.name):
            return "unknown"
        word = self.name.removesuffix("/__init__").rpartition("/")[2]
        if self.is_new:
            # Private modules are often compiled or written by the build.
            return "likely" if self.language == "python" and word.startswith("_") else "sure"
        if self._is_new_dependency(word) or any(
            self._registers_modules(path) for path in self.comparison.additions.get(word, ())
        ):
            return "unknown"
        moved = (file.new_path for file in self.comparison.files if file.new_path and file.new_path != file.old_path)
        is_relative = isinstance(self.site.reference, Import) and "." in self.site.reference.module
        is_findable = (
            self.language == "python" and not is_relative and any(path.endswith(f"/{word}.py") for path in moved)
        )
        return "likely" if is_findable else "sure"

    def _registers_modules(self, path: str) -> bool:
        return self.after.table(path).matches(r"\bsys\.(?:modules|meta_path)\b")

    def _is_new_dependency(self, word: str) -> bool:
        reference = self.site.reference
        if not isinstance(reference, Import) or self.after.meaning(self.site.path, reference).kind != "external":
            return False
        wanted = re.compile(rf"(?i)(?<![a-z]){re.escape(re.split('[./]', reference.module)[0]).replace('_', '[-_]')}\b")
        change = self.comparison.change
        manifests = (file for file in change.by_new_path.values() if re.search(_MANIFEST, file.path))
        return any(wanted.search(change.after.text(file.path)) for file in manifests)

    def _is_ignored(self, stem: str) -> bool:
        """Whether git may be told to ignore the file, as it is for those that a build writes."""
        snapshot = self.comparison.change.after
        names = [stem + ending for ending in ("", ".py", ".ts", ".js", ".go")]
        for folder in folders_above(stem):
            if (path := inside(folder, ".gitignore")) in snapshot.files:
                for pattern in (line.strip().strip("/") for line in snapshot.lines(path)):
                    below = (f"/{name[len(folder) :].lstrip('/')}/" for name in names)
                    if (
                        pattern
                        and pattern[0] not in "#!"
                        and any(fnmatchcase(each, f"*/{pattern.replace('**/', '')}/*") for each in below)
                    ):
                        return True
        return False

    def of_export(self) -> Verdict:
        module = self.site.now.module
        assert module
        if self.language == "go":
            return self._of_go_package(module.path)
        if self.language == "python":
            if module.path.endswith("__init__.py") and self._is_ignored(inside(folder_of(module.path), self.name)):
                return "unknown"
            if any(self._is_assigned(word) for word in self.after.names.linker(module.path).module_words(module.path)):
                return "unknown"
            if self.is_new and self.name.startswith("_") and module.path.endswith("__init__.py"):
                return "likely"
        is_loose = isinstance(self.site.reference, Import) and "require(" in self.after.table(self.site.path).text
        return "likely" if self.language == "javascript" and is_loose and not self._is_used() else "sure"

    def _is_used(self) -> bool:
        """Taking a name that CommonJS does not export fails only when it is used."""
        assert isinstance(self.site.reference, Import)
        uses = self.after.uses(self.site.path, [self.site.reference.alias or self.name])
        return any(use.arguments or use.fate == "used" for use in uses)

    def _of_go_package(self, folder: str) -> Verdict:
        snapshot = self.comparison.change.after
        rules = (inside(each, ".gitignore") for each in folders_above(inside(folder, "_")))
        ignores_source = any(
            line.strip().endswith(".go") for path in rules if path in snapshot.files for line in snapshot.lines(path)
        )
        return self.weak if ignores_source and self.is_new else "sure"

    def _is_assigned(self, owner: str) -> bool:
        """From outside, in the product or in the file that uses it."""
        name = re.escape(self.name)
        pattern = rf"\b{owner}\.{name}(?:: [^=\n]+)? ?=(?!=)|(?<![.\w])setattr\({owner}[^\n]*[\"']{name}[\"']"
        paths = (
            path
            for path in self.after.mentioning(self.name)
            if self.is_new or path == self.site.path or role_of(path) != "test"
        )
        return any(self.name in table.text and table.matches(pattern) for table in map(self.after.table, paths))

    def of_plain_name(self) -> Verdict:
        if self.language == "go":
            return self._of_go_package(folder_of(self.site.path))
        finder = self.after.finder(self.site.path)
        if finder and finder.binds(self.name):
            return "unknown"
        if self.language in _SCRIPTS:
            return self._of_script_name()
        if self.language != "python":
            return "sure"
        table = self.after.table(self.site.path)
        if self._is_assigned("(?:builtins|__builtin__)") or (
            self.is_new and table.matches(r"(?:flake8|ruff): ?noqa(?!: ?(?!.*F82))")
        ):
            return "unknown"
        # Loose scripts are often run by a host that gives them names.
        is_loose = inside(folder_of(table.path), "__init__.py") not in self.after.index.snapshot.files
        is_known = self.name in sys.stdlib_module_names or role_of(table.path) == "test"
        return "likely" if self.is_new and is_loose and not is_known and not self._definitions() else "sure"

    def _of_script_name(self) -> Verdict:
        files = self.after.index.snapshot.files
        if any(inside(folder, name) in files for folder in folders_above(self.site.path) for name in _AUTO_IMPORTS):
            return "unknown"
        definitions = self._definitions()
        if any(each.path.endswith(".d.ts") or each.definition.symbol.startswith("global.") for each in definitions):
            return "unknown"
        if self._is_assigned(r"(?:global|globalThis|window|self)") or self.after.table(self.site.path).matches(
            r"/\* ?globals? "
        ):
            return "unknown"
        if not self.site.was:
            is_exported = any(
                "exported" in each.definition.modifiers for each in definitions if "." not in each.definition.symbol
            )
            return "likely" if is_exported else "unknown"
        origin = self.site.was.via[:1] or [(each.path, each.definition.line) for each in self.site.was.targets]
        written = " ".join([self.site.was.name, *(self.comparison.before.line(*place) for place in origin)])
        return "unknown" if _MAY_BE_GLOBAL.search(written) else "sure"

    def _definitions(self) -> list[Located]:
        return [
            found for path in self.after.mentioning(self.name) for found in self.after.table(path).located(self.name)
        ]

    def of_member(self) -> Verdict:
        owner, reference = self.site.now.owner, self.site.reference
        assert owner
        if self.language == "go":
            return self._of_go_package(folder_of(owner.path))
        if self.language not in ("python", *_SCRIPTS) or not isinstance(reference, Use):
            return "sure"
        if self._is_assigned(r"(?!self\.|this\.)\w+") or self._deferred_to_base():
            return "unknown"
        receiver = reference.chain.dotted.rpartition(".")[0]
        is_own = receiver in ("self", "cls", "this")
        if self.is_new:
            return self._of_new_member(owner, is_own, receiver)
        if is_own and self.language != "python" and self.language != "javascript":
            return "sure"
        return self._of_heirs(owner) if self.site.now.bound or is_own else "sure"

    def _deferred_to_base(self) -> bool:
        """The removed method called the one that it overrode, which is still there."""
        was = self.site.was.definition if self.site.was else None
        text = self.comparison.before.table(was.path).text_of(was.definition) if was else ""
        return not self.site.now.certain and bool(re.search(rf"\bsuper\b[^\n]*\.{re.escape(self.name)}\b", text))

    def _of_new_member(self, owner: Located, is_own: bool, receiver: str) -> Verdict:
        """An object may be of a subclass, or a proxy, so a member that anything else has is no sign of a slip."""
        is_exact = (is_own and self.language not in ("python", "javascript")) or not self.site.now.bound
        if receiver.startswith("super") or "Mixin" in owner.definition.name:
            return "unknown"
        if is_exact and (self.language != "python" or not is_own):
            return "sure" if not self._definitions() or is_own else "likely"
        if self._definitions() or self.comparison.before.mentioning(self.name):
            return "unknown"
        return min(self._of_heirs(owner), "sure" if is_own else "likely", key=_ORDER.index)

    def _of_heirs(self, owner: Located) -> Verdict:
        found = [self.after.resolver.member(heir, self.name) for heir in self.after.resolver.subclasses(owner)]
        lacking = [each for each in found if each.kind == "missing"]
        if len(lacking) < len(found):
            return self.weak if lacking else "unknown"
        return self.weak if self.is_new and not all(each.certain for each in found) else "sure"


_UNBUILT = r"(?m)^//(?:go:build| \+build) ignore|^// ?@ts-nocheck"
_MANIFEST = (
    r"(?:requirements[^/]*\.(?:txt|in)|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|package\.json|go\.mod|\.gitmodules)$"
)
