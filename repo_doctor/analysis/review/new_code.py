"""Finds constructs that a change introduced: not moved, not reworded, and not inside a comment or a string."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from repo_doctor import languages
from repo_doctor.core.evidence import Evidence
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index
from repo_doctor.repo.change import Change
from repo_doctor.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from tree_sitter import Node

_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}
_SAMPLE = r"(?i)(?:^|/)(?:test[_-]?(?:data|files|cases|resources)|[\w.-]*fixtures[\w.-]*|__snapshots__)/"
_SAMPLE_IN_TESTS = (
    r"(?i)/(?:data|cases|inputs?|resources|samples?|files|fixture|snapshots?|goldens?|corpus|baselines?)/"
    r"|(?<![a-z])(?:invalid|broken|malformed|bad|corrupt(?:ed)?|syntax_?errors?|unparse?able)(?![a-z])"
)
_TEST_FILE = r"(?:^|/)(?:test_[^/]*|tests?\.py|conftest\.py)$|[._-](?:test|spec)\.\w+$"


class Occurrence(NamedTuple):
    lines: Evidence
    text: str
    """The pattern's first group that matched."""


def is_sample(path: str) -> bool:
    """Whether a file is input for tests, which may be wrong on purpose."""
    in_tests = role_of(path) == "test" and not re.search(_TEST_FILE, path)
    return bool(re.search(_SAMPLE, path) or (in_tests and re.search(_SAMPLE_IN_TESTS, path)))


def is_authored(path: str) -> bool:
    return role_of(path) not in ("vendored", "generated") and not is_sample(path)


def introduced(change: Change, after: Index, patterns: Mapping[str, str]) -> Iterator[Occurrence]:
    """`patterns` holds a regular expression for each language; JavaScript's serves TypeScript, and C's serves C++."""

    def pattern_for(language: str | None) -> str | None:
        return patterns.get(_FAMILIES.get(language or "", language or ""))

    added = [
        (file.path, found)
        for path, file in change.by_new_path.items()
        if (language := after.language(path)) and (pattern := pattern_for(language)) and is_authored(path)
        for found in _in_hunks(change.after, path, language, pattern, [hunk.added for hunk in file.hunks])
    ]
    if not added:
        return
    removed = [
        (file.path, found)
        for path, file in change.by_old_path.items()
        if (language := languages.language_of(path)) and (pattern := pattern_for(language))
        for found in _in_hunks(change.before, path, language, pattern, [hunk.removed for hunk in file.hunks])
    ]
    moved = Counter(_squeezed(occurrence) for _, (_, occurrence) in removed)
    reworded = Counter((path, hunk) for path, (hunk, _) in removed)
    for path, (hunk, occurrence) in added:
        if moved[_squeezed(occurrence)] <= 0 and reworded[path, hunk] <= 0:
            yield occurrence
        moved[_squeezed(occurrence)] -= 1
        reworded[path, hunk] -= 1


def _squeezed(occurrence: Occurrence) -> str:
    return "".join(occurrence.lines.quote.split())


def _in_hunks(
    snapshot: Snapshot, path: str, language: str, pattern: str, hunks: list[range]
) -> Iterator[tuple[int, Occurrence]]:
    """The first match of each line that a hunk overlaps or cuts lines out of, with that hunk's position."""
    lines = snapshot.lines(path)
    text = "\n".join(lines)
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    if not matches:
        return
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    stops = [hunk.stop for hunk in hunks]
    prose = Prose(language, lines)
    done = 0
    for match in matches:
        group = next(number for number, found in enumerate(match.groups(), 1) if found)
        first, last = bisect_right(starts, match.start(group)), bisect_right(starts, match.end() - 1)
        hunk = bisect_right(stops, first)
        if (
            first > done
            and hunk < len(hunks)
            and hunks[hunk].start <= last
            and not prose.holds(first, match.start(group) - starts[first - 1])
        ):
            done = first
            yield hunk, Occurrence(snapshot.cite(path, first, last), match[group])


class Prose:
    """The comments and strings of one file, which is parsed when first asked about."""

    def __init__(self, language: str, lines: list[str]) -> None:
        self._language = language
        self._lines = lines

    def holds(self, line: int, column: int = 0) -> bool:
        if not self._root:
            return False
        point = (line - 1, len(self._lines[line - 1][:column].encode(errors="replace")))
        node = self._root.descendant_for_point_range(point, (point[0], point[1] + 1))
        return bool(node and re.search("comment|string|heredoc|nowdoc|regex|text", node.type))

    @cached_property
    def _root(self) -> "Node | None":
        try:
            return languages.parse(self._language, "\n".join(self._lines) + "\n").root_node
        except languages.Unparsable:
            return None
