"""Signals that pass from the leading suspects to what they call, what calls them, and what they inherit or override."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from repo_doctor.analysis.reports.tally import Clue, Tally
from repo_doctor.core.outline import Call
from repo_doctor.index.ranking.terms import whole

_MOST_NAMESAKES = 12
_GENERATIONS = 3


class Spreading:
    """Calls are followed by name, the caller's own file first: an unknown receiver is the rule in a large project."""

    def __init__(self, tally: Tally, leaders: Mapping[int, float]) -> None:
        self._tally = tally
        self._corpus = tally.corpus
        self._leaders = leaders
        self._totals: dict[tuple[str, int], float] = defaultdict(float)
        self._clues: dict[tuple[str, int], Clue] = {}

    def note(self) -> None:
        for leader, share in self._leaders.items():
            self._to_callees(leader, share)
            self._to_callers(leader, share)
            self._to_namesakes(leader, share)
        self._to_bases()
        for (signal, unit), total in self._totals.items():
            self._tally.note(signal, unit, total**0.5, self._clues.get((signal, unit)))

    def _add(self, signal: str, unit: int, share: float, clue: Clue | None = None) -> None:
        self._totals[signal, unit] += share
        if clue:
            self._clues.setdefault((signal, unit), clue)

    def _calls(self, unit: int) -> list[Call]:
        outline, scope = self._tally.index.outline(self._corpus.path(unit)), self._corpus.scope(unit)
        return [call for call in outline.calls if call.scope == scope] if outline else []

    def _defining(self, name: str, near: int) -> list[int]:
        file_of = self._corpus.file_of
        units = sorted(self._corpus.postings("defines", [name])[name])
        units = [unit for unit in units if unit != near and self._tally.is_own[file_of[unit]]]
        return [unit for unit in units if file_of[unit] == file_of[near]] or units

    def _to_callees(self, leader: int, share: float) -> None:
        lines = {call.name: call.line for call in reversed(self._calls(leader))}
        self._corpus.postings("defines", lines)
        caller = self._tally.units[leader]
        for name, line in lines.items():
            callees = self._defining(name, leader)
            for callee in callees if len(callees) <= _MOST_NAMESAKES else ():
                target = self._tally.units.get(callee)
                clue = None
                if caller and target and target.name == name != caller.name and len(callees) == 1:
                    clue = Clue(
                        f"it is called by the suspect `{caller.symbol}`", None, (self._corpus.path(leader), line)
                    )
                self._add("called by a suspect", callee, share / len(callees) / len(lines) ** 0.3, clue)

    def _to_callers(self, leader: int, share: float) -> None:
        definition = self._tally.units[leader]
        if not definition or "constructor" in definition.modifiers:
            return
        name, term = definition.name, whole(definition.name)
        namesakes = len(self._corpus.postings("defines", [name])[name]) or 1
        users = sorted(unit for unit in self._corpus.postings("body", [term])[term] if unit != leader)
        if namesakes > _MOST_NAMESAKES or len(users) > 5 * _MOST_NAMESAKES:
            return
        found = {user: line for user in users if user in self._tally.units and (line := self._use_of(name, user))}
        for user, line in found.items():
            clue = Clue(f"it uses `{name}`, another suspect", line) if namesakes == 1 else None
            self._add("uses a suspect", user, share / (len(found) * namesakes) ** 0.5, clue)

    def _use_of(self, name: str, unit: int) -> int | None:
        definition = self._tally.units[unit]
        if not definition or definition.name == name:
            return None
        return next((call.line for call in self._calls(unit) if call.name == name), None)

    def _to_namesakes(self, leader: int, share: float) -> None:
        """Overrides, and the same function of another back end."""
        if definition := self._tally.units[leader]:
            units = self._corpus.postings("defines", [definition.name])[definition.name]
            for unit in sorted(units.keys() & self._tally.units.keys() - {leader}):
                self._add("namesake of a suspect", unit, share / len(units) ** 0.5)

    def _to_bases(self) -> None:
        for unit, strength in list(self._tally.of_units["class named"].items()):
            definition = self._tally.units[unit]
            if definition and definition.bases and definition.name in self._tally.query.as_code:
                for generation, base in self._ancestors(unit):
                    for member in self._tally.inside(base):
                        self._add("inherited", member, strength / generation)

    def _ancestors(self, unit: int) -> Iterator[tuple[int, int]]:
        heirs = [unit]
        for generation in range(1, _GENERATIONS + 1):
            named = ((heir, name) for heir in heirs if (found := self._tally.units.get(heir)) for name in found.bases)
            choices = (self._defining(name.rpartition(".")[2], heir) for heir, name in named)
            heirs = [base for bases in choices if len(bases) <= 2 for base in bases]
            yield from ((generation, base) for base in heirs)
