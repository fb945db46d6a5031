"""The answer to a question in plain words: the best places, what each does about it, and the way there."""

from collections.abc import Iterator, Sequence

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.body import Body
from repo_doctor.analysis.explaining.bridges import best_sentence
from repo_doctor.analysis.explaining.call_graph import CallGraph, hop_claim
from repo_doctor.analysis.explaining.concepts import Concept, share_in
from repo_doctor.analysis.explaining.headings import summary_of, telling_sentence, value_of
from repo_doctor.analysis.explaining.relevance import Candidate
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution.table import CALLABLES

_MOST_TOLD = 3
_MOST_NAMED = 3
_CLOSE = 0.55
_WHOLE = 0.6
_HOPS_IN = 3
_ENOUGH_SAID = 170


def answer(index: Index, ranked: Sequence[Candidate], concepts: Sequence[Concept]) -> Iterator[Claim]:
    writer, graph = Writer(index), CallGraph(index)
    best, *others = _distinct([each for each in ranked if each.score >= _CLOSE * ranked[0].score])
    twins = [other for other in others if _is_twin(other.located, best.located)]
    others = [other for other in others if other not in twins]
    symbol = best.unit.definition.symbol if best.unit.definition else ""
    is_whole = best.held + share_in(concepts, symbol) / 2 >= _WHOLE
    fit = "fits the question best" if is_whole else "comes closest, though it fits only part of the question"
    yield writer.claim("answer", _account(writer, f"{_name(writer, best)} {fit}", best, concepts))
    for other in others[: _MOST_TOLD - 1]:
        opening = f"{_name(writer, other)} {_relation(writer, graph, other.located, best.located)}"
        yield writer.claim("related", _account(writer, opening, other, concepts))
    if told := best_sentence(index, concepts):
        yield writer.claim("docs", f"The docs say: {writer.quote(*told)}")
    if rest := [*twins, *others[_MOST_TOLD - 1 :]][:_MOST_NAMED]:
        yield writer.claim("related", f"See also {listed(_name(writer, each) for each in rest)}")
    if best.located and best.located.definition.kind in CALLABLES:
        scores = {each.located: each.score for each in ranked}
        way = graph.way_in(best.located, _HOPS_IN, lambda caller: scores.get(caller, 0))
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


def _relation(writer: Writer, graph: CallGraph, other: Located | None, best: Located | None) -> str:
    if other and best and other.definition.kind in CALLABLES and best.definition.kind in CALLABLES:
        for caller, callee, words in ((best, other, "is called by"), (other, best, "calls")):
            hops = (hop for hop in graph.callees(caller) if hop.callee == callee)
            if hop := next((hop for hop in hops if hop.call.name == callee.definition.name), None):
                writer.cite(hop.path, hop.call.line)
                return f"{words} `{best.definition.name}`"
    return "also bears on it"


def _account(writer: Writer, text: str, candidate: Candidate, concepts: Sequence[Concept]) -> str:
    """Goes on from `text` with what the candidate is for, and then what it does that the question asks about."""
    index, found = writer.index, candidate.located
    told = found and (
        (not candidate.sets_value and telling_sentence(index, found, concepts)) or summary_of(index, found)
    )
    if told:
        text += f": {writer.quote(*told)}"
    if len(text) < _ENOUGH_SAID and (deed := _deed(writer, candidate, concepts, is_documented=bool(told))):
        text += f"{'' if text.endswith(('.”', '…”')) else '.'} {deed[0].upper()}{deed[1:]}"
    return text


def _deed(writer: Writer, candidate: Candidate, concepts: Sequence[Concept], *, is_documented: bool) -> str:
    """The one thing in it that tells the most; "" when nothing does."""
    found, path, line = candidate.located, candidate.unit.path, candidate.line
    text = writer.index.snapshot.lines(path)[line - 1].strip()
    if found and found.definition.kind in CALLABLES and not candidate.sets_value:
        body, symbol = Body(writer.index, found), found.definition.symbol
        # Every line of a function is about its own name, so the question's other words tell more.
        rest = [each._replace(weight=each.weight * (1 - 0.6 * share_in([each], symbol))) for each in concepts]
        actions = body.bearing_on(rest, 1) or body.main_actions(0 if is_documented else 1)
        return body.told(actions[0], writer, with_quote=not is_documented) if actions else ""
    if found and line == found.definition.line and (value := value_of(writer, found)):
        return f"it is {value.removeprefix(', ')}"
    if text and (candidate.sets_value or not found or (line > found.definition.line and not prose.is_comment(text))):
        return f"it has {writer.code(text.removesuffix(','), path, line)}"
    return ""
