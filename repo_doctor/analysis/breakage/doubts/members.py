"""Doubts about a member that a class lacks: the object may be of a subclass, or have been given it."""

import re

from repo_doctor.analysis.breakage.doubts.common import SCRIPTS, Doubts, Verdict, weakest
from repo_doctor.index.index import Located
from repo_doctor.languages.uses.use import Use


class MemberDoubts(Doubts):
    def has_no_fallback(self) -> bool:
        owner, classes = self.site.now.owner, self.after.names.classes
        if not owner or self.language != "python":
            return False
        linker, lineage = self.after.names.linker(owner.path), classes.lineage(owner)
        is_known = all(
            each.certain and (each.targets or linker.external_has(each.name, self.name) is False)
            for each in lineage.order
        )
        return is_known and not any(
            classes.own(each, "__getattr__") or classes.own(each, "__getattribute__") for each in lineage.classes
        )

    def of_kind(self) -> Verdict:
        owner, use = self.site.now.owner, self.site.reference
        assert owner
        if self.language == "go":
            # Only in a struct's literal is a key a field.
            is_value = isinstance(use, Use) and use.form == "key" and owner.definition.kind != "class"
            return "unknown" if is_value else self.of_go_package(owner.path)
        if self.language not in ("python", *SCRIPTS) or not isinstance(use, Use):
            return "sure"
        if self._deferred_to_base():
            return "unknown"
        is_dynamic = self.language in ("python", "javascript")
        if (is_dynamic or self.is_new) and self.is_assigned(r"(?!self\.|this\.)\w+"):
            return self.weak
        receiver = use.chain.dotted.rpartition(".")[0]
        is_own = receiver in ("self", "cls", "this")
        is_exact = not is_dynamic if is_own else not self.site.now.bound
        if receiver.startswith("super") and self._is_mixed_in():
            return "unknown"
        if not self.is_new:
            return "sure" if is_exact or receiver.startswith("super") else self._of_heirs(owner)
        if receiver.startswith("super") or "Mixin" in owner.definition.name:
            return "unknown"
        return self._of_new_member(owner, is_own=is_own, is_exact=is_exact)

    def _is_mixed_in(self) -> bool:
        """In a subclass with several bases, Python's `super()` goes on to the next of those."""
        scope = self.after.table(self.site.path).scope_at(self.site.reference.line)
        caller = self.after.names.classes.around(self.site.path, scope) if self.language == "python" else None
        heirs = self.after.resolver.subclasses(caller) if caller else []
        return any(len(heir.definition.bases) > 1 for heir in heirs)

    def _deferred_to_base(self) -> bool:
        """The removed method called the one that it overrode, which is still there."""
        was = self.site.was.definition if self.site.was else None
        text = self.comparison.before.table(was.path).text_of(was.definition) if was else ""
        return not self.site.now.certain and bool(re.search(rf"\bsuper\b[^\n]*\.{re.escape(self.name)}\b", text))

    def _of_new_member(self, owner: Located, *, is_own: bool, is_exact: bool) -> Verdict:
        """An object may be of a subclass, or a proxy, so a member that anything else has is no sign of a slip."""
        if is_exact:
            return "sure" if is_own or not self.namesakes() else "likely"
        if self.namesakes() or self.comparison.before.mentioning(self.name):
            return "unknown"
        return weakest(self._of_heirs(owner), "sure" if is_own else "likely")

    def _of_heirs(self, owner: Located) -> Verdict:
        found = [self.after.resolver.member(heir, self.name) for heir in self.after.resolver.subclasses(owner)]
        lacking = [each for each in found if each.kind == "missing"]
        if len(lacking) < len(found):
            return self.weak if lacking else "unknown"
        return "unknown" if self.is_new and not all(each.certain for each in found) else "sure"
