"""The answer to a question in plain words: the best places, what each does about it, and the way there."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import exp

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.body import Body
from repo_doctor.analysis.explaining.bridges import best_sentence
from repo_doctor.analysis.explaining.call_graph import CallGraph, hop_claim
from repo_doctor.analysis.explaining.concepts import Concept, share_in
from repo_doctor.analysis.explaining.headings import kind_of, summary_of, telling_sentence, value_of
from repo_doctor.analysis.explaining.signs import Candidate
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution import Resolver
from repo_doctor.index.resolution.table import CALLABLES

_MOST_TOLD = 3
_MOST_NAMED = 3
_MOST_PARTNERS = 2
_MOST_KEPT = 12
_WHOLE = 0.6
_CLOSE = 4.0
"""In log-odds: a place that is further behind the best is left out."""
_HOPS_IN = 3
_ENOUGH_SAID = 150


def answer(index: Index, ranked: Sequence[Candidate], concepts: Sequence[Concept]) -> Iterator[Claim]:
    """The ranking decides only the order: a tool's sentence counts as checked, so none may call a place the best."""
    writer, graph = Writer(index), CallGraph(index)
    close = _distinct([each for each in ranked[:_MOST_KEPT] if each.score >= ranked[0].score - _CLOSE])
    best = close[0]
    told = [each for each in close if not _is_twin(each.located, best.located)][:_MOST_TOLD]
    left = [each for each in close if each not in told]
    for each in told:
        name = _name(writer, each)
        link = _partial_match(best, concepts) if each is best else _link(writer, graph, each, best)
        setting = _setting(writer, best, concepts) if each is best and not link else ""
        account = _account(writer, each, concepts, link)
        text = _and_then(f"{name} {setting}", account) if setting else _joined(name, link, account)
        if each.located and text == name:
            text += f" is {kind_of(index, each.located)}"
        if partners := _partners(writer, graph, each, left, text):
            text = _and_then(text, f"it {'also ' * (' calls `' in text and partners.startswith('calls'))}{partners}")
        yield writer.claim("answer" if each is best else "related", text)
    if sentence := best_sentence(index, concepts):
        yield writer.claim("docs", f"The docs say: {writer.quote(*sentence)}")
    if left:
        yield writer.claim("related", f"See also {listed(_name(writer, each) for each in left[:_MOST_NAMED])}")
    if best.located and best.located.definition.kind in CALLABLES:
        odds = {each.located: exp(each.score - best.score) for each in ranked}
        way = graph.way_in(best.located, _HOPS_IN, lambda caller: odds.get(caller, 0))
        yield from (hop_claim(index, hop) for hop in way)


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Without a function inside, or around, a better one."""
    kept: list[Candidate] = []
    for each in candidates:
        if not any(_overlap(each.located, other.located) for other in kept):
            kept.append(each)
    return kept


def _overlap(one: Located | None, other: Located | None) -> bool:
    if not one or not other or one.path != other.path:
        return False
    outer, inner = sorted((one.definition, other.definition), key=lambda each: len(each.symbol))
    is_inside = f"{inner.symbol}.".startswith(f"{outer.symbol}.")
    return is_inside and (outer.kind in CALLABLES or "constructor" in inner.modifiers)


def _is_twin(one: Located | None, other: Located | None) -> bool:
    """The sync and the async form of one method: there is no need to tell both."""
    if not one or not other or one.definition.name != other.definition.name:
        return False
    return ("async" in one.definition.modifiers) != ("async" in other.definition.modifiers)


def _name(writer: Writer, candidate: Candidate) -> str:
    return writer.name(candidate.located) if candidate.located else writer.holder(candidate.unit.path, candidate.line)


def _joined(name: str, predicate: str, account: str) -> str:
    if predicate or not account or account.startswith("“"):
        return f"{name} {predicate}".strip() + (f": {account}" if account else "")
    return f"{name} {account.removeprefix('it ')}" if account.startswith("it ") else f"In {name}, {account}"


def _setting(writer: Writer, candidate: Candidate, concepts: Sequence[Concept]) -> str:
    """For a function that says nothing of itself: what its class, or else its module, says of the question."""
    index, found = writer.index, candidate.located
    outline = index.outline(candidate.unit.path)
    if not found or not outline or found.definition.kind not in CALLABLES or summary_of(index, found):
        return ""
    owner, lines = index.service(Resolver).owner(found), index.snapshot.lines(found.path)
    of_module = prose.summary(list(prose.sentences(lines, found.path, outline.doc))) if outline.doc else None
    for holder, told in (("class", owner and summary_of(index, owner)), ("module", of_module)):
        if told and share_in(concepts, told.text):
            return f"is in a {holder} that says: {writer.quote(*told)}"
    return ""


def _partial_match(candidate: Candidate, concepts: Sequence[Concept]) -> str:
    """Says which words it has, when they are only part of the question."""
    held = share_in(concepts, candidate.words, is_lenient=True) + candidate.signs.get("words in the name", 0) / 2
    matched = [f"“{each.word}”" for each in concepts if share_in([each], candidate.words)]
    is_partial = held < _WHOLE and not candidate.sets_value and 0 < len(matched) < len(concepts)
    return f"matches only {listed(matched)} of the question" if is_partial else ""


def _link(writer: Writer, graph: CallGraph, one: Candidate, other: Candidate) -> str:
    """Such as "calls `other`"; "" when neither calls the other."""
    this, that = one.located, other.located
    if this and that:
        for caller, callee, words in ((that, this, "is called by"), (this, that, "calls")):
            if call := graph.call_between(caller, callee):
                writer.cite(caller.path, call.line)
                writer.cite(that.path, that.definition.line)
                is_sibling = this.path == that.path and this.definition.parent == that.definition.parent
                return f"{words} `{that.definition.name if is_sibling else that.definition.symbol}`"
    return ""


def _partners(writer: Writer, graph: CallGraph, candidate: Candidate, others: list[Candidate], said: str) -> str:
    """How it is linked to the first few of `others` that it works with, unless already `said`. They leave the list."""
    linked = ((other, link) for other in list(others) if (link := _link(writer, graph, candidate, other)))
    ways: dict[str, list[str]] = {}
    for other, link in islice(linked, _MOST_PARTNERS):
        others.remove(other)
        words, _, name = link.partition(" `")
        if f"{name.rpartition('.')[2].removesuffix('`')}(" not in said:
            ways.setdefault(words, []).append(f"`{name}")
    return listed(f"{words} {listed(names)}" for words, names in ways.items())


def _account(writer: Writer, candidate: Candidate, concepts: Sequence[Concept], link: str) -> str:
    """What it is for, and then what it does that the question asks about."""
    index, found = writer.index, candidate.located
    told = found and (
        (not candidate.sets_value and telling_sentence(index, found, concepts)) or summary_of(index, found)
    )
    text = writer.quote(*told) if told else ""
    said = text + link * link.startswith("calls")
    deed = _deed(writer, candidate, concepts, said) if len(text) < _ENOUGH_SAID else ""
    return _and_then(text, deed) if text else deed


def _and_then(text: str, sentence: str) -> str:
    if not sentence:
        return text
    return f"{text}{'' if text.endswith(('.”', '…”')) else '.'} {sentence[0].upper()}{sentence[1:]}"


def _deed(writer: Writer, candidate: Candidate, concepts: Sequence[Concept], said: str) -> str:
    """The one thing in it that tells the most; "" when nothing adds to what is `said`."""
    found, path, line = candidate.located, candidate.unit.path, candidate.line
    text = writer.index.snapshot.lines(path)[line - 1].strip()
    if found and found.definition.kind in CALLABLES and not candidate.sets_value:
        body, symbol = Body(writer.index, found), found.definition.symbol
        # Every line of a function is about its own name, so the question's other words tell more.
        rest = [each._replace(weight=each.weight * (1 - 0.6 * share_in([each], symbol))) for each in concepts]
        if said:
            rest = [each for each in rest if not each.is_plain and not share_in([each], said)]
        actions = body.bearing_on(rest, 1) or body.main_actions(0 if said else 1)
        return body.told(actions[0], writer, with_quote=not said) if actions else ""
    if found and line == found.definition.line and (value := value_of(writer, found)):
        return f"it is {value.removeprefix(', ')}"
    if text and (candidate.sets_value or not found or (line > found.definition.line and not prose.is_comment(text))):
        return f"it has {writer.code(text.removesuffix(','), path, line)}"
    return ""
