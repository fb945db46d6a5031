"""What a class builds on, what it offers, and what extends it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from repo_doctor.analysis.explaining.headings import cite_heading, purpose, signature
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution import Resolver
from repo_doctor.index.resolution.table import VALUES

_MOST_TOLD = 3
_MOST_NAMED = 5
_HEIR_FILES = 15


def of_class(writer: Writer, found: Located) -> Iterator[Claim]:
    if found.definition.bases:
        text = f"It builds on {listed(f'`{base}`' for base in found.definition.bases[:_MOST_NAMED])}"
        cite_heading(writer, found, text)
        yield writer.claim("bases", text)
    members = _members(writer.index, found)
    maker = next((each for each in members if "constructor" in each.definition.modifiers), None)
    if maker and (takes := signature(writer, maker)):
        yield writer.claim("signature", f"Its constructor {takes}")
    else:
        yield from _named(writer, "It holds", [each for each in members if each.definition.kind in VALUES])
    methods = [each for each in members if each.definition.kind in ("method", "function") and each != maker]
    methods = _by_importance(writer.index, methods)
    told = [each for each in methods[: 2 * _MOST_TOLD] if each.definition.doc][:_MOST_TOLD]
    for method in told:
        yield writer.claim("member", f"It offers {writer.name(method)}{purpose(writer, method)}")
    others = [each for each in methods if each not in told]
    yield from _named(writer, "It also offers" if told else "It offers", others)
    heirs = writer.index.service(Resolver).subclasses(found, _HEIR_FILES)
    yield from _named(writer, "It is extended by", [each for each in heirs if role_of(each.path) != "test"])


def implementations(writer: Writer, method: Located) -> Iterator[Claim]:
    found = [
        each for each in writer.index.service(Resolver).overrides(method, _HEIR_FILES) if role_of(each.path) != "test"
    ]
    if found:
        names = listed(map(writer.name, found[:_MOST_NAMED]), len(found) - _MOST_NAMED)
        yield writer.claim("member", f"It is implemented by {names}")


def _named(writer: Writer, opening: str, found: Sequence[Located]) -> Iterator[Claim]:
    for each in found[:_MOST_NAMED]:
        writer.name(each)
    if names := listed((f"`{each.definition.name}`" for each in found[:_MOST_NAMED]), len(found) - _MOST_NAMED):
        yield writer.claim("member", f"{opening} {names}")


def _members(index: Index, of: Located) -> list[Located]:
    """One of each name, among those in the class's own file."""
    outline = index.outline(of.path)
    definitions = outline.definitions if outline else ()
    own = {each.name: each for each in definitions if each.symbol == f"{of.definition.symbol}.{each.name}"}
    return [Located(of.path, each) for each in own.values()]


def _by_importance(index: Index, methods: list[Located]) -> list[Located]:
    """Public ones first: those that do much, or that the others lean on."""
    outline = index.outline(methods[0].path) if methods else None
    calls = Counter(call.name for call in (outline.calls if outline else ()) if "." not in call.receiver)

    def importance(method: Located) -> tuple[bool, float]:
        found = method.definition
        is_public = "private" not in found.modifiers and not found.name.startswith(("_", "#"))
        return is_public, (found.end_line - found.line) ** 0.5 + min(calls[found.name], 8) / 2

    return sorted(methods, key=importance, reverse=True)
