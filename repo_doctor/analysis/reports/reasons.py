"""Puts a ranking into words: why a definition is suspected, and why a file stands where it does."""

from collections.abc import Iterator, Sequence

from repo_doctor.analysis.reports.ranking import Ranking
from repo_doctor.analysis.reports.tally import Clue
from repo_doctor.analysis.reports.weights import ALL_WEIGHTS
from repo_doctor.core.claims import Claim
from repo_doctor.core.text import counted
from repo_doctor.index.ranking.search import TermIndex

_EXACT = ("named with its class", "named with its module", "line named", "frame", "message", "source quoted")
_WORTH_SAYING = 0.15
_MOST_WORDS = 3
_LEADING = 10


def is_supported(ranking: Ranking, units: Sequence[int]) -> bool:
    """Whether the text is about this code at all. One word in common is chance, unless it is all that was said."""
    tally, words = ranking.tally, ranking.words
    leading = units[:_LEADING]
    if any(tally.of_files["path named"].values()) or any(is_exact(ranking, unit) for unit in leading):
        return True
    if any("named" in tally.clues.get(unit, ()) for unit in leading):
        return True
    written = tally.query.written
    said = {written[term] for term in words.worth}
    known = {written[term] for term in words.worth if words.counts[term]}
    shared = max((len({written[term] for term in words.shared(unit)}) for unit in leading), default=0)
    return shared >= 4 or (shared >= max(min(2, len(said) - 1), 1) and 3 * len(known) >= len(said))


def is_exact(ranking: Ranking, unit: int) -> bool:
    """Whether the report points at the unit with more than words."""
    return any(ranking.tally.of_units.get(signal, {}).get(unit, 0) >= 0.6 for signal in _EXACT)


def reason(ranking: Ranking, unit: int) -> Claim:
    """Raises `Unreadable`."""
    tally = ranking.tally
    path, snapshot = tally.corpus.path(unit), tally.index.snapshot
    clues = _best_clues(ranking, unit)
    clauses = [clue.clause for clue in clues]
    shared = list(dict.fromkeys(tally.query.written[term] for term in ranking.words.shared(unit)))
    unsaid = [f"“{word}”" for word in shared if not any(word in clause for clause in clauses)]
    definition = tally.units[unit]
    if clauses and definition:
        unsaid = [word for word in unsaid if word != f"“{definition.name}”"]
    if unsaid and len(clauses) < 2 and not any(clause.endswith("”") for clause in clauses):
        clauses.append(f"it matches {_listed(unsaid[:_MOST_WORDS])}")
    lines = [
        clue.line for clue in clues if clue.line and "".join(snapshot.lines(path)[clue.line - 1 : clue.line]).strip()
    ]
    lines = lines or [tally.index.service(TermIndex).telling_line(unit, ranking.words.worth)]
    places = [*((path, line) for line in lines), *(clue.elsewhere for clue in clues if clue.elsewhere)]
    text = ", and ".join(clauses) or "it lies next to stronger suspects"
    return Claim(
        "suspect", f"{text[0].upper()}{text[1:]}.", tuple(snapshot.cite(*place) for place in dict.fromkeys(places))
    )


def _best_clues(ranking: Ranking, unit: int) -> list[Clue]:
    """At most two, and only one of those that say what the report names."""
    clues = ranking.tally.clues.get(unit, {})

    def worth(signal: str) -> float:
        weight = ALL_WEIGHTS[signal]
        return (weight.definition + weight.file) * ranking.tally.of_units[signal][unit]

    ranked = sorted(clues, key=lambda signal: (signal == "class named", -worth(signal)))
    chosen = [signal for signal in ranked if worth(signal) >= _WORTH_SAYING] or ranked[:1]
    naming = [signal for signal in chosen if "named" in signal and signal != "line named"]
    return [clues[signal] for signal in chosen if signal not in naming[1:]][:2]


def standing(ranking: Ranking, file: int) -> Iterator[Claim]:
    """Why a file ranks where it does. Raises `Unreadable`."""
    tally, corpus = ranking.tally, ranking.tally.corpus
    path, order = corpus.paths[file], list(ranking.files)
    units = [unit for unit in ranking.order() if corpus.file_of[unit] == file]
    if not units:
        text = f"`{path}` is no suspect: its text has none of the report's words."
        yield Claim("why", text, (tally.index.snapshot.cite(path, first_filled(tally.index.snapshot.lines(path))),))
        return
    best = reason(ranking, units[0])
    ahead = sum(score > ranking.first_scores[file] for score in ranking.first_scores)
    rank = order.index(file) + 1 if ahead < len(order) - 1 or len(order) == len(corpus.paths) else ahead + 1
    own = ranking.contributions(file)
    usual = {signal: sum(ranking.contributions(other)[signal] for other in order) / len(order) for signal in own}
    text = f"`{path}` ranks number {rank} of {counted(len(corpus.paths), 'file')}."
    if strengths := _largest({signal: own[signal] - usual[signal] for signal in own}):
        text += f" In its favour: {strengths}."
    yield Claim("why", text, best.evidence[:1])
    if order[0] != file and (leading := [unit for unit in ranking.order() if corpus.file_of[unit] == order[0]]):
        theirs = ranking.contributions(order[0])
        gaps = _largest({signal: theirs[signal] - own[signal] for signal in own}) or "many small things"
        yield Claim(
            "why", f"`{corpus.paths[order[0]]}` is ahead of it on {gaps}.", reason(ranking, leading[0]).evidence[:1]
        )
    yield Claim("why", f"Its best suspect is here. {best.text}", best.evidence)


def first_filled(lines: Sequence[str]) -> int:
    return next((number for number, line in enumerate(lines, 1) if line.strip()), 1)


def _largest(differences: dict[str, float]) -> str:
    ranked = sorted((signal for signal in differences if differences[signal] >= 0.1), key=lambda one: -differences[one])
    return _listed([f"{ALL_WEIGHTS[signal].about} (+{differences[signal]:.1f})" for signal in ranked[:3]])


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
