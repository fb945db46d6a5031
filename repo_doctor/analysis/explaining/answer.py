"""The answer to a question in plain words: the best places, what each does about it, and the way there."""

from collections.abc import Iterator, Sequence

from repo_doctor.analysis.explaining.body import Body
from repo_doctor.analysis.explaining.call_graph import CallGraph, hop_claim
from repo_doctor.analysis.explaining.concepts import Concept
from repo_doctor.analysis.explaining.headings import purpose, telling_sentence, value_of
from repo_doctor.analysis.explaining.relevance import Candidate
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution.table import CALLABLES, VALUES

_MOST_TOLD = 3
_MOST_NAMED = 3
_CLOSE = 0.6
_HOPS_IN = 3


def answer(index: Index, ranked: Sequence[Candidate], concepts: Sequence[Concept]) -> Iterator[Claim]:
    writer, graph = Writer(index), CallGraph(index)
    best, *others = _distinct([each for each in ranked if each.score >= _CLOSE * ranked[0].score])
    yield writer.claim("answer", f"{_name(writer, best)} fits the question best{_account(writer, best, concepts, 2)}")
    for other in others[: _MOST_TOLD - 1]:
        opening = f"{_name(writer, other)}{_relation(writer, graph, other.located, best.located)}"
        yield writer.claim("related", opening + _account(writer, other, concepts, 1))
    if rest := others[_MOST_TOLD - 1 :][:_MOST_NAMED]:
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
    return outer.kind in CALLABLES and f"{inner.symbol}.".startswith(f"{outer.symbol}.")


def _name(writer: Writer, candidate: Candidate) -> str:
    return writer.name(candidate.located) if candidate.located else writer.holder(candidate.unit.path, candidate.line)


def _relation(writer: Writer, graph: CallGraph, other: Located | None, best: Located | None) -> str:
    if other and best and other.definition.kind in CALLABLES and best.definition.kind in CALLABLES:
        for caller, callee, words in ((best, other, "is called by"), (other, best, "calls")):
            if hop := next((hop for hop in graph.callees(caller) if hop.callee == callee), None):
                writer.cite(hop.path, hop.call.line)
                return (
                    f" {words} `{best.definition.name}`" if hop.call.name == callee.definition.name else f" {words} it"
                )
    return " also bears on it"


def _account(writer: Writer, candidate: Candidate, concepts: Sequence[Concept], most_actions: int) -> str:
    """What it is for, and then what it does that the question asks about."""
    index, found = writer.index, candidate.located
    sentences = []
    if found:
        told = telling_sentence(index, found, concepts)
        sentences.append(f": {writer.quote(*told)}" if told else value_of(writer, found) + purpose(writer, found))
    if found and found.definition.kind in CALLABLES:
        body = Body(index, found)
        actions = body.bearing_on(concepts, most_actions)
        sentences += [body.told(action, writer, with_callee=False) for action in actions]
    elif not found or (found.definition.kind not in VALUES and candidate.line > found.definition.line):
        line = index.snapshot.lines(candidate.unit.path)[candidate.line - 1].strip()
        sentences += [""] * (not found) + [f"it has {writer.code(line, candidate.unit.path, candidate.line)}"] * bool(
            line
        )
    text, *later = sentences or [""]
    for sentence in later:
        text += f"{'' if text.endswith(('.”', '…”')) else '.'} {sentence[0].upper()}{sentence[1:]}"
    return text
