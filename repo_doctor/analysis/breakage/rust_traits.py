"""Rust `impl` blocks that lack a method which their trait has begun to demand."""

import re
import textwrap
from collections.abc import Iterator

from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.obligations import Unmet
from repo_doctor.analysis.breakage.side import Side
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.meaning import Place

_IMPL = r"(?m)^( *)(?:unsafe )?impl(?:<.*>)? ((?:\w+::)*{trait})(?:<.*>)? for (\w+)[^{{;]*\{{(?:\}}|(?s:.*?)\n\1\}})"


def incomplete_impls(comparison: Comparison) -> Iterator[Unmet]:
    after = comparison.after
    for demand in _new_demands(comparison):
        trait = after.resolver.owner(demand)
        if not trait or trait.definition.kind != "interface" or not comparison.former(trait):
            continue
        for heir, place, block in _impls(after, trait):
            # A macro in the block may write the method.
            may_have = re.search(rf"\bfn {demand.definition.name}\b|\n {{0,4}}[\w:]+!", textwrap.dedent(block))
            if not may_have and comparison.is_judged(place.path):
                yield Unmet(heir, demand, place, is_sure="cfg" not in " ".join(demand.definition.decorators))


def _new_demands(comparison: Comparison) -> Iterator[Located]:
    for path in sorted(path for path in comparison.changed_paths if path.endswith(".rs")):
        for each in comparison.after.table(path).outline.definitions:
            if each.kind == "method" and "declaration" in each.modifiers:
                was = comparison.former(Located(path, each))
                if not was or "declaration" not in was.definition.modifiers:
                    yield Located(path, each)


def _impls(side: Side, trait: Located) -> Iterator[tuple[Located, Place, str]]:
    """The type, the first line and the text of each."""
    pattern = re.compile(_IMPL.format(trait=re.escape(trait.definition.name)))
    for table in map(side.table, side.mentioning(trait.definition.name)):
        for block in pattern.finditer(table.text):
            line = table.text.count("\n", 0, block.start()) + 1
            meant, heir = (
                side.resolver.resolve(table.path, table.scope_at(line), name.replace("::", "."))
                for name in block.group(2, 3)
            )
            if meant.certain and meant.definition == trait and heir.definition:
                yield heir.definition, Place(table.path, line), block[0]
