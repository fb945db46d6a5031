"""Which definitions a question in plain words is about."""

import heapq
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.bridges import bridged_names
from repo_doctor.analysis.explaining.concepts import Concept, share_in, written_share
from repo_doctor.analysis.explaining.defaults import line_setting, setting_asked_for
from repo_doctor.analysis.explaining.word_scores import WordScores
from repo_doctor.core.outline import Definition
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index, Located
from repo_doctor.index.ranking.corpus import Unit
from repo_doctor.index.ranking.terms import parts, terms
from repo_doctor.index.resolution.table import CALLABLES, VALUES

_SHORTLIST = 40
_WINDOW = 4
_ENOUGH = 0.45
"""The least share of a question that one of its best matches must hold."""
_ENOUGH_WITHOUT_A_NAME = 0.75
"""The same, when its subject, or every word of it, is in no name or path, or half its words are nowhere."""
_CONVINCING = 0.8
"""When a best match holds this much, the tests are not consulted."""
_RARE_NAME = 3
# What is added to the score of the words, which is at most 1, for each further sign.
_TOGETHER = 0.2
_AS_WRITTEN = 0.3
_IN_THE_SUMMARY = 0.3
_IN_THE_NAME = 0.3
_OF_THE_NAME = 0.15
_BRIDGED = 0.25
_GIVES_THE_DEFAULT = 1.0
_FOR_TESTING = re.compile(r"(?:^|[/_.-])(?:test(?:ing|utils?|cases)?|mocks?|fakes?)[/_.-]")
_AN_ERROR = re.compile(r"(?:Error|Exception|Warning)$")


class Candidate(NamedTuple):
    unit: Unit
    score: float
    held: float
    """The share of the question that it holds."""
    line: int
    """The line of its code that holds the most."""
    sets_value: bool = False
    """That line gives the default that the question asks for."""

    @property
    def located(self) -> Located | None:
        return Located(self.unit.path, self.unit.definition) if self.unit.definition else None


class Relevance:
    def __init__(self, index: Index, concepts: Sequence[Concept]) -> None:
        self._index = index
        self.words = WordScores(index, concepts)
        self._concepts = self.words.concepts
        self._corpus = self.words.corpus
        self._telling = sum(not concept.is_plain for concept in concepts)
        self._setting = setting_asked_for(concepts)
        self._is_about_tests = any("test" in concept.forms or "mock" in concept.forms for concept in concepts)

    def best(self, under: str = "") -> list[Candidate]:
        """Best first. None at all when the code lacks what the question is about."""
        if any(concept.is_subject for concept in self.words.lacking):
            return []
        scores = self.words.scores(under)
        if not scores:
            return []
        judged = {
            unit: self._judged(unit, scores[unit])
            for unit in heapq.nlargest(_SHORTLIST, scores, key=scores.__getitem__)
        }
        bridges = bridged_names(self._index, self._concepts, "docs")
        if max(candidate.held for candidate in judged.values()) < _CONVINCING:
            bridges |= bridged_names(self._index, self._concepts, "tests")
        for name, units in self._corpus.postings("defines", bridges).items():
            for unit in units if len(units) <= _RARE_NAME else ():
                if unit in scores:
                    known = judged.get(unit) or self._judged(unit, scores[unit])
                    held = max(known.held, (known.held + bridges[name]) / 2)
                    judged[unit] = known._replace(score=known.score + _BRIDGED * bridges[name], held=held)
        ranked = sorted(self._with_neighbours(list(judged.values())), key=lambda candidate: -candidate.score)
        enough = self._enough(is_bridged=max(bridges.values(), default=0) >= _CONVINCING)
        return ranked if any(candidate.held >= enough for candidate in ranked[:3]) else []

    def _enough(self, *, is_bridged: bool) -> float:
        """Words that the code lacks count against an answer, unless the docs or tests have them."""
        unnamed = [concept for concept in self._concepts if not self.words.is_in_a_name(concept)]
        is_half_lacking = 2 * sum(not concept.is_plain for concept in self.words.lacking) >= max(self._telling, 1)
        is_foreign = (is_half_lacking or len(unnamed) == len(self._concepts)) and not is_bridged
        return _ENOUGH_WITHOUT_A_NAME if is_foreign or any(concept.is_subject for concept in unnamed) else _ENOUGH

    def _judged(self, number: int, score: float) -> Candidate:
        """Reads the unit: words that stand together, in a name or in the summary, say more than scattered ones."""
        unit, concepts = self._corpus.unit(number), self._concepts
        lines, definition = self._index.snapshot.lines(unit.path), unit.definition
        symbol = definition.symbol if definition else ""
        first, last = (definition.doc if definition else None) or (0, 0)
        shares = {at: share_in(concepts, lines[at - 1][:300]) for at in self._corpus.lines(number)[:400]}
        peaks = heapq.nlargest(5, filter(shares.__getitem__, shares), key=shares.__getitem__)
        starts = {max(start, unit.start_line - 1) for at in peaks for start in (at - _WINDOW, at - 2, at - 1)}
        windows = (" ".join(lines[start : min(start + _WINDOW, unit.end_line)])[:1200] for start in starts)
        together = max((share_in(concepts, f"{symbol} {window}") for window in windows), default=0)
        matching = " ".join(lines[at - 1][:300] for at in shares if shares[at])
        held = share_in(concepts, f"{unit.path} {symbol} {matching}", is_lenient=True)
        worth = score + _TOGETHER * together + _AS_WRITTEN * written_share(concepts, f"{unit.path} {symbol} {matching}")
        if definition:
            told = prose.summary(prose.documentation(self._index, Located(unit.path, definition)))
            worth += _IN_THE_SUMMARY * share_in(concepts, f"{symbol} {told.text if told else ''}")
            worth += _IN_THE_NAME * share_in(concepts, symbol) + _OF_THE_NAME * self._name_explained(definition.name)
        line = max((at for at in shares if not first <= at <= last), key=shares.__getitem__, default=unit.start_line)
        code = {at: lines[at - 1] for at in shares if shares[at] and not first <= at <= last} if self._setting else {}
        sureness, giving = line_setting(self._setting, code)
        if sureness and role_of(unit.path) == "source":
            return Candidate(unit, worth * self._standing(unit) + _GIVES_THE_DEFAULT * sureness, 1, giving, True)
        return Candidate(unit, worth * self._standing(unit), held, line)

    def _name_explained(self, name: str) -> float:
        """The share of a name's words that the question has."""
        words = [term for part in parts(name) if part not in ("get", "do") for term in terms(part)]
        return sum(max(concept.forms.get(word, 0) for concept in self._concepts) for word in words) / (len(words) or 1)

    def _standing(self, unit: Unit) -> float:
        """Questions are mostly about what the product does, so bodies come before declarations and test aids."""
        path, definition = unit.path, unit.definition
        role = 1.0 if role_of(path) == "source" and path in self._index.sources else 0.6
        if _FOR_TESTING.search(path) and not self._is_about_tests:
            role *= 0.7
        if "/static/" in path:
            role *= 0.8
        if not definition or "declaration" in definition.modifiers or definition.kind in ("interface", "type"):
            return 0.65 * role
        if self._is_an_error(path, definition):
            return 0.68 * role
        if definition.kind not in CALLABLES:
            return (0.85 if definition.kind in VALUES else 0.8) * role
        doc = definition.doc[1] - definition.doc[0] + 1 if definition.doc and definition.doc[0] > definition.line else 0
        size = max(definition.end_line - definition.line - doc - len(definition.parameters) // 2, 1)
        return role * (1 + 0.07 * min(log(size) - 3, 0.3)) * (0.85 if _is_boilerplate(definition) else 1)

    def _is_an_error(self, path: str, definition: Definition) -> bool:
        outline = self._index.outline(path)
        owners = outline.around(definition.line)[:1] if outline else ()
        return any(_AN_ERROR.search(name) for owner in owners for name in owner.bases)

    def _with_neighbours(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """A match that calls, or is called by, other good matches is likelier than one that stands alone."""
        by_name: dict[str, list[int]] = defaultdict(list)
        for number, each in enumerate(candidates):
            if each.unit.definition:
                by_name[each.unit.definition.name].append(number)
        neighbours: Mapping[int, set[int]] = defaultdict(set)
        for number, each in enumerate(candidates):
            for name in self._names_used(each.unit).intersection(by_name):
                homes = by_name[name]
                for other in (
                    homes if len(homes) == 1 else [at for at in homes if candidates[at].unit.path == each.unit.path]
                ):
                    neighbours[number].add(other)
                    neighbours[other].add(number)
        supported = []
        for number, each in enumerate(candidates):
            best = sorted((candidates[other].score for other in neighbours[number]), reverse=True)
            support = sum(share * score for share, score in zip((0.12, 0.06, 0.03), best, strict=False))
            supported.append(each._replace(score=each.score + min(support, 0.25 * each.score)))
        return supported

    def _names_used(self, unit: Unit) -> set[str]:
        outline, definition = self._index.outline(unit.path), unit.definition
        if not outline or not definition or definition.kind not in CALLABLES:
            return set()
        calls = (call.name for call in outline.calls if unit.start_line <= call.line <= unit.end_line)
        return set(calls) - {definition.name}


def _is_boilerplate(definition: Definition) -> bool:
    return "constructor" in definition.modifiers or definition.name in ("__repr__", "__str__", "toString", "String")
