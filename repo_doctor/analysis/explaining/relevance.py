"""Which definitions a question in plain words is about."""

import heapq
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.call_graph import CallGraph
from repo_doctor.analysis.explaining.concepts import Concept, share_in
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index, Located
from repo_doctor.index.ranking.corpus import Unit
from repo_doctor.index.ranking.scoring import bm25, by_file, occurrences, rarity
from repo_doctor.index.ranking.search import TermIndex
from repo_doctor.index.ranking.segments import Field
from repo_doctor.index.ranking.terms import parts, terms
from repo_doctor.index.resolution.table import CALLABLES, VALUES

_FIELDS: Mapping[Field, float] = {"name": 4.0, "doc": 1.0, "body": 1.0}
_SATURATION = 1.0
_LENGTH_EFFECT = 0.5
_SHORTLIST = 40
_WINDOW = 4
_ENOUGH = 0.42
"""The least share of a question that its best match must hold."""
_SURROUNDINGS = 0.35
"""What a word is worth when only the name of the file or class has it."""
_ASIDE = 0.45
_BRIDGES = 3


class Candidate(NamedTuple):
    unit: Unit
    score: float
    held: float
    """The share of the question that it holds."""
    line: int
    """The line of its code that holds the most."""

    @property
    def located(self) -> Located | None:
        return Located(self.unit.path, self.unit.definition) if self.unit.definition else None


class Relevance:
    def __init__(self, index: Index, concepts: Sequence[Concept]) -> None:
        self._index = index
        self._words = index.service(TermIndex)
        self._corpus = corpus = self._words.corpus("code")
        query = {term: 1.0 for concept in concepts for term in concept.forms}
        self._counts = occurrences(corpus, query, _FIELDS)
        self._in_paths = by_file(corpus, corpus.postings("path", query))
        self.concepts = [concept._replace(weight=concept.weight * self._rarity(concept)) for concept in concepts]
        """Weighted by how rare each is in this code."""
        self.lacking = [concept for concept in concepts if not self._is_in_source(concept)]
        self.files = len(corpus.paths)

    def best(self, under: str = "") -> list[Candidate]:
        """Best first. None at all when the code lacks what the question is about."""
        if any(concept.is_proper for concept in self.lacking):
            return []
        scores = self._scores()
        paths, file_of = self._corpus.paths, self._corpus.file_of
        if under:
            scores = {
                unit: score for unit, score in scores.items() if f"{paths[file_of[unit]]}/".startswith(f"{under}/")
            }
        bridged = self._bridged()
        shortlist = heapq.nlargest(_SHORTLIST, scores, key=scores.__getitem__)
        candidates = self._with_neighbours([self._judged(unit, scores[unit], bridged) for unit in shortlist])
        candidates.sort(key=lambda candidate: -candidate.score)
        return candidates if any(candidate.held >= _ENOUGH for candidate in candidates[:3]) else []

    def _rarity(self, concept: Concept) -> float:
        """That of the word itself, or when the code does not use it, of its commonest synonym."""
        own = [len(self._counts[term]) for term, weight in concept.forms.items() if weight == 1]
        holders = max(own, default=0) or max((len(self._counts[term]) for term in concept.forms), default=0)
        total = len(self._corpus.lengths)
        return rarity(max(holders, total // 200, 1), total + 1)

    def _is_in_source(self, concept: Concept) -> bool:
        corpus = self._corpus
        files = (corpus.file_of[unit] for term in concept.forms for unit in self._counts[term])
        named = (file for term in concept.forms for file in self._in_paths[term])
        return any(role_of(corpus.paths[file]) in ("source", "example") for file in (*named, *files))

    def _scores(self) -> dict[int, float]:
        """BM25, but a concept counts once, by the best of its words."""
        corpus = self._corpus
        lengths, total = corpus.lengths, len(corpus.lengths)
        floor, per_term = _SATURATION * (1 - _LENGTH_EFFECT), _SATURATION * _LENGTH_EFFECT * total / (sum(lengths) or 1)
        scores: dict[int, float] = defaultdict(float)
        for concept in self.concepts:
            best: dict[int, float] = {}
            for term, likeness in concept.forms.items():
                worth = likeness * min(concept.weight, rarity(len(self._counts[term]), total + 1))
                for unit, count in self._counts[term].items():
                    best[unit] = max(best.get(unit, 0), worth * count / (count + floor + per_term * lengths[unit]))
                for file in self._in_paths[term]:
                    for unit in corpus.units_of[file]:
                        best[unit] = max(best.get(unit, 0), worth * _SURROUNDINGS)
            for unit, score in best.items():
                scores[unit] += score
        is_source = [role_of(path) == "source" and path in self._index.sources for path in corpus.paths]
        return {unit: score * (1 if is_source[corpus.file_of[unit]] else _ASIDE) for unit, score in scores.items()}

    def _judged(self, number: int, score: float, bridged: Mapping[str, float]) -> Candidate:
        """Reads the unit: words that stand together, in a name or in the summary, say more than scattered ones."""
        unit = self._corpus.unit(number)
        lines, definition = self._index.snapshot.lines(unit.path), unit.definition
        numbers = self._corpus.lines(number)[:400]
        symbol = definition.symbol if definition else ""
        first, last = (definition.doc if definition else None) or (0, 0)
        shares = {at: share_in(self.concepts, lines[at - 1][:300]) for at in numbers}
        peaks = heapq.nlargest(6, (at for at in numbers if shares[at]), key=shares.__getitem__)
        windows = (
            " ".join(lines[max(start, 0) : start + _WINDOW]) for at in peaks for start in (at - _WINDOW, at - 2, at - 1)
        )
        together = max((share_in(self.concepts, f"{symbol} {window[:1200]}") for window in windows), default=0)
        held = share_in(
            self.concepts, f"{unit.path} {symbol} {' '.join(lines[at - 1][:300] for at in numbers if shares[at])}"
        )
        worth = score / sum(concept.weight for concept in self.concepts) + 0.35 * together + 0.25 * held
        if definition:
            told = prose.summary(prose.documentation(self._index, Located(unit.path, definition)))
            worth += 0.2 * share_in(self.concepts, f"{symbol} {told.text if told else ''}")
            worth += 0.15 * self._name_explained(definition.name) + 0.15 * bridged.get(definition.name, 0)
        line = max((at for at in numbers if not first <= at <= last), key=shares.__getitem__, default=unit.start_line)
        return Candidate(unit, worth * self._standing(unit), held, line)

    def _name_explained(self, name: str) -> float:
        """The share of a name's words that the question has."""
        words = [term for part in parts(name) for term in terms(part)]
        return sum(max(concept.forms.get(word, 0) for concept in self.concepts) for word in words) / (len(words) or 1)

    def _standing(self, unit: Unit) -> float:
        """Questions are mostly about what code does, so bodies come before declarations."""
        definition = unit.definition
        role = 1.0 if role_of(unit.path) == "source" and unit.path in self._index.sources else 0.6
        if not definition:
            return 0.65 * role
        if "declaration" in definition.modifiers or definition.kind in ("interface", "type"):
            return 0.65 * role
        if definition.kind not in CALLABLES or "constructor" in definition.modifiers:
            return (0.8 if definition.kind in VALUES else 0.85) * role
        return role

    def _bridged(self) -> dict[str, float]:
        """Names that the sections of the docs which best fit the question speak of."""
        corpus = self._words.corpus("docs")
        query = {term: likeness for concept in self.concepts for term, likeness in concept.forms.items()}
        scores = bm25(query, occurrences(corpus, query), corpus.lengths)
        names: dict[str, float] = {}
        for number in heapq.nlargest(_BRIDGES, range(len(scores)), key=scores.__getitem__):
            first, last = corpus.span(number)
            text = "\n".join(self._index.snapshot.lines(corpus.path(number))[first - 1 : last])
            for paragraph in text.split("\n\n"):
                share = share_in(self.concepts, paragraph)
                for name in re.findall(r"(\w+)(?:\(\))?`", paragraph):
                    names[name] = max(names.get(name, 0), share)
        return names

    def _with_neighbours(self, candidates: list[Candidate]) -> list[Candidate]:
        """A match that calls, or is called by, another good match is likelier than one that stands alone."""
        graph = CallGraph(self._index)
        functions = {
            found: each for each in candidates if (found := each.located) and found.definition.kind in CALLABLES
        }
        support: dict[Located | None, float] = defaultdict(float)
        for caller in functions:
            called = {call.name for call in graph.calls_in(caller)}
            for callee in functions:
                if callee.definition.name in called and callee.definition.name != caller.definition.name:
                    support[caller] = max(support[caller], functions[callee].score)
                    support[callee] = max(support[callee], functions[caller].score)
        return [each._replace(score=each.score + 0.12 * min(support[each.located], each.score)) for each in candidates]
