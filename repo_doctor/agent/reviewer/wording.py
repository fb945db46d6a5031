"""A real but irrelevant citation fails too: what a claim names and quotes must be in its lines."""

import re
from collections.abc import Iterator, Sequence

from repo_doctor.agent.reviewer.citations import Cited, Refused
from repo_doctor.core.claims import Claim, Fact, FactKind
from repo_doctor.core.language_words import is_builtin_error, is_of_the_language
from repo_doctor.core.text import is_quoted_from

_BORROWED = re.compile(r"“([^“”]*)”|`([^`]+)`")
_WORD = re.compile(r"[^\W\d]\w*")
_NAME = re.compile(r"[\w$@.:/\\#>-]+(?:\(…?\))?[?!]?")
_LOOKS_LIKE_CODE = re.compile(r"_|^[a-z]+[A-Z]")
_TYPE_NAME = re.compile(r"\b(?:[A-Z][a-z0-9]+){2,}\b")
_PROPER_NOUNS = ("JavaScript", "TypeScript", "GitHub", "GitLab")
_BARE_CALL = re.compile(r"\b(\w+)\(\)")
_PLACE = re.compile(r"(?<![\w./-])([\w./-]+\.[A-Za-z]\w*):(\d+)")
_LINK = re.compile(r"\b(?:https?|ftp)://\S+|\bwww\.\S+")
_STRUCTURAL = re.compile(r"\b(calls|raises|throws|imports|defines) (?:an? |the )?`([\w.]+)(?:\(\))?`")
_NEGATION = re.compile(r"\b(?:never|no|not|nothing|nobody|neither|nor|without|whoever|whatever|if|unless)\b", re.I)
_VERBS: dict[str, FactKind] = {
    "calls": "calls",
    "raises": "raises",
    "throws": "raises",
    "imports": "imports",
    "defines": "defines",
}


def own_words(text: str) -> str:
    return _BORROWED.sub(" ", text)


def check_wording(claim: Claim, cited: Sequence[Cited], request: str, *, computed: bool) -> list[Fact]:
    """Returns the structural facts that the text asserts, which must then hold at some cited lines."""
    lines = "\n".join(item.text for item in cited)
    known = _known_words(cited)
    borrowed = _BORROWED.findall(claim.text)
    snippets = [code for _, code in borrowed if code]
    if not computed:
        snippets = [code for code in snippets if not is_of_the_language(code) or is_shown(code, cited)]
    for word in (word for code in snippets for word in _WORD.findall(code.replace("…", " … "))):
        if word not in known and not (computed and word in lines):
            raise Refused(f"`{word}` is not in the cited lines")
    if computed:
        return []

    for code in snippets:
        if not is_shown(code, cited):
            raise Refused(f"`{code}` is not in the cited lines")
    quotes = [quote.rstrip(".,") for quote, _ in borrowed if quote]
    for quote in quotes:
        if not is_quoted_from(quote, lines) and not is_quoted_from(quote, request):
            raise Refused(f"“{quote}” is neither in the cited lines nor in the request")
    bare = _check_prose(own_words(claim.text), cited, known, request)
    named = snippets or bare or any(fact.name for fact in claim.facts)
    if not (named or any(is_quoted_from(quote.lower(), lines.lower()) for quote in quotes)):
        raise Refused("it names nothing that is in the cited lines")
    return list(_asserted(claim.text))


def is_shown(code: str, cited: Sequence[Cited]) -> bool:
    """Whether the lines hold this code, or it names their file or a definition around them."""
    if not _known_words(cited).issuperset(_WORD.findall(code.replace("…", " … "))):
        return False
    return is_quoted_from(code, "\n".join(item.text for item in cited)) or _is_name(code, cited)


def _known_words(cited: Sequence[Cited]) -> set[str]:
    return {word for item in cited for label in _labels(item) for word in _WORD.findall(label)}


def _labels(item: Cited) -> Iterator[str]:
    yield item.text
    yield item.evidence.path
    if item.outline:
        yield item.outline.package
        yield from (definition.symbol for definition in item.outline.around(item.evidence.start_line))


def _is_name(code: str, cited: Sequence[Cited]) -> bool:
    """A plain name, a path, or a dotted name that the lines or the definitions around them spell out."""
    if not _NAME.fullmatch(code) or not _WORD.search(code):
        return False
    name = code.partition("(")[0].replace("::", ".").replace("#", ".")
    owner, _, member = name.rpartition(".")
    if not owner or any(name in label for item in cited for label in _labels(item)):
        return True
    # `Order.total` or `billing.total` for a member that the lines reach through another expression.
    return member.isidentifier() and (owner[:1].isupper() or any(owner in _module(item) for item in cited))


def _module(item: Cited) -> str:
    return item.evidence.path.replace("/", ".")


def _check_prose(prose: str, cited: Sequence[Cited], known: set[str], request: str) -> list[str]:
    """Returns the code names that it holds without backticks."""
    if link := _LINK.search(prose):
        raise Refused(f"it holds a link, {link[0]}")
    for path, line in _PLACE.findall(prose):
        places = (item.evidence for item in cited if item.evidence.path.endswith(path))
        if not any(place.start_line <= int(line[:9]) <= place.end_line for place in places):
            raise Refused(f"it mentions {path}:{line} without citing it")
    names = [*filter(_LOOKS_LIKE_CODE.search, _WORD.findall(prose)), *_BARE_CALL.findall(prose)]
    for name in names:
        if name not in known:
            raise Refused(f"`{name}` is not in the cited lines")
    for name in _TYPE_NAME.findall(prose):  # The request may have brought it, as it does an error's type.
        if not (name in known or name in request or name in _PROPER_NOUNS or is_builtin_error(name)):
            raise Refused(f"`{name}` is not in the cited lines")
    return names


def _asserted(text: str) -> Iterator[Fact]:
    for found in _STRUCTURAL.finditer(text):
        clause = re.split(r"[.;:,] ", text[: found.start()])[-1]
        if not _NEGATION.search(own_words(clause)) and not is_builtin_error(found[2]):
            yield Fact(_VERBS[found[1]], found[2])
