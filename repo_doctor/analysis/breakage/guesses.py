"""What a call on an unknown object probably reaches. A guess is worth a warning, and never blocks."""

import re

from repo_doctor.analysis.breakage.side import Side
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Located
from repo_doctor.index.resolution import Meaning
from repo_doctor.languages.uses import can_find_uses
from repo_doctor.languages.uses.use import Use

_SEVERAL_WORDS = re.compile(r"[a-z]{2}(?:_[a-z]|[A-Z])")


def is_distinctive(name: str) -> bool:
    """Libraries have a method for nearly every single word."""
    return bool(_SEVERAL_WORDS.search(name)) and not name.startswith("__")


def guessed_method(side: Side, path: str, use: Use) -> Meaning | None:
    """The one method of that name, unless there is a sign that a library has such a method too."""
    name = use.name
    if (
        not use.arguments
        or name == use.chain.dotted
        or not is_distinctive(name)
        or not can_find_uses(side.language(path))
    ):
        return None
    if side.meaning(path, use).kind != "unknown" or len(found := side.definitions(name)) != 1:
        return None
    method, owner = found[0], side.resolver.owner(found[0])
    is_akin = side.names.linker(path) is side.names.linker(method.path)
    if not owner or not is_akin or method.definition.kind != "method" or not _is_own_idea(side, method, owner):
        return None
    return Meaning("definition", (method,), owner=owner, bound=True)


def _is_own_idea(side: Side, method: Located, owner: Located) -> bool:
    """It is no fake in a test, no override of something from outside, and no wrapper of a namesake."""
    lineage = side.names.classes.lineage(owner)
    is_rooted = all(
        each.targets or each.name.startswith(("abc.", "typing.", "builtins.object")) for each in lineage.order
    )
    body = side.text_of(method).partition(method.definition.name)[2]
    return is_rooted and role_of(method.path) == "source" and f".{method.definition.name}(" not in body
