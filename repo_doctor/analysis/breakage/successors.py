"""What became of a definition that is gone."""

from difflib import SequenceMatcher

from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.table import VALUES

_ALIKE = 0.6


def successor(comparison: Comparison, gone: Located) -> Located | None:
    """The new definition that a removed one most likely became: under another name, or in another place."""
    old, new_path = gone.definition, comparison.new_path(gone.path)
    for path in comparison.additions.get(old.name, ()):
        for found in comparison.after.table(path).located(old.name):
            is_alike = (found.definition.kind in VALUES) == (old.kind in VALUES) and not comparison.after.table(
                path
            ).is_local(found.definition)
            is_beside = is_alike and (path, found.definition.symbol) == (new_path, old.symbol)
            if is_beside or (
                is_alike and not comparison.former(found) and ("." in found.definition.symbol) == ("." in old.symbol)
            ):
                return found
    if not new_path:
        return None
    owner = old.symbol.rpartition(".")[0]
    siblings = [
        Located(new_path, each)
        for each in comparison.after.table(new_path).outline.definitions
        if each.kind == old.kind
        and each.symbol.rpartition(".")[0] == owner
        and comparison.is_added(new_path, each.line)
    ]
    scored = [(_likeness(comparison, gone, each), each) for each in siblings if not comparison.former(each)]
    best = max(scored, key=lambda each: each[0], default=None)
    return best[1] if best and best[0] >= _ALIKE else None


def _likeness(comparison: Comparison, gone: Located, new: Located) -> float:
    old_text = comparison.before.table(gone.path).text_of(gone.definition).replace(gone.definition.name, "")
    new_text = comparison.after.table(new.path).text_of(new.definition).replace(new.definition.name, "")
    body = SequenceMatcher(None, old_text.split()[:200], new_text.split()[:200], autojunk=False).ratio()
    return 0.75 * body + 0.25 * SequenceMatcher(None, gone.definition.name, new.definition.name).ratio()
