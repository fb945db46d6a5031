"""Ranked search over one snapshot: `index.service(TermIndex)`."""

import heapq
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index
from repo_doctor.index.ranking.corpus import Corpus, Unit
from repo_doctor.index.ranking.scoring import FIELD_WEIGHTS, Query, bm25, by_file, occurrences, rarity
from repo_doctor.index.ranking.segments import Field, Segments
from repo_doctor.index.ranking.shelves import Shelf, shelved
from repo_doctor.index.ranking.terms import terms

_PATH_WEIGHT = 0.3
_ASIDE = 0.5
"""What is left of the score of examples, and of vendored or generated code."""


class Hit(NamedTuple):
    unit: Unit
    score: float
    matched: Mapping[str, float]
    """The terms of the query that the unit holds, each with its weight times its rarity."""
    number: int
    """The unit's number in its corpus."""


class TermIndex:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._corpora: dict[Shelf, Corpus] = {}

    def corpus(self, shelf: Shelf = "code") -> Corpus:
        """Indexes whatever the cache lacks of this shelf."""
        if shelf not in self._corpora:
            self._corpora[shelf] = Corpus(self._index, Segments(self._index.store), shelf, self._shelved[shelf])
        return self._corpora[shelf]

    def prepare(self) -> None:
        for shelf in self._shelved:
            self.corpus(shelf)

    def search(
        self, query: str | Query, shelf: Shelf = "code", limit: int = 20, fields: Mapping[Field, float] = FIELD_WEIGHTS
    ) -> list[Hit]:
        """The units that best match some words, or some weighted `terms`, best first."""
        weights = dict.fromkeys(terms(query), 1.0) if isinstance(query, str) else query
        corpus = self.corpus(shelf)
        counts = occurrences(corpus, weights, fields)
        in_paths = by_file(corpus, corpus.postings("path", weights))
        own = bm25(weights, counts, corpus.lengths)
        of_path = bm25(weights, in_paths, [1] * len(corpus.paths))
        shares = [1.0 if shelf != "code" or role_of(path) == "source" else _ASIDE for path in corpus.paths]
        scores = {
            unit: (score + _PATH_WEIGHT * of_path[file]) * shares[file]
            for unit, (score, file) in enumerate(zip(own, corpus.file_of, strict=True))
            if score
        }
        worth = {term: weight * rarity(len(counts[term]), len(own)) for term, weight in weights.items()}
        return [
            Hit(corpus.unit(unit), scores[unit], {term: worth[term] for term in worth if unit in counts[term]}, unit)
            for unit in heapq.nlargest(limit, scores, key=scores.__getitem__)
        ]

    def telling_line(self, unit: int, worth: Query, shelf: Shelf = "code") -> int:
        """The unit's own line whose terms are worth the most; its first line when none has any."""
        corpus = self.corpus(shelf)
        text = self._index.snapshot.lines(corpus.path(unit))
        definition = corpus.definition(unit)
        first = definition.line if definition else corpus.span(unit)[0]
        numbers = [number for number in corpus.lines(unit) if number <= len(text) and text[number - 1].strip()]

        def value(number: int) -> tuple[float, bool]:
            return sum(worth.get(term, 0) for term in terms(text[number - 1])), number == first

        return max(numbers, key=value, default=first)

    @cached_property
    def _shelved(self) -> dict[Shelf, dict[str, str]]:
        return shelved(self._index)
