"""Where two lists of lines differ. `difflib` alone takes quadratic time, so unique lines split the work first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from repo_doctor.repo.change import Hunk

_MOST_COMPARISONS = 250_000
_MOST_SPLITS = 8


def hunks_between(old: Sequence[str], new: Sequence[str]) -> tuple[Hunk, ...]:
    return tuple(_hunks(old, new, 1, 1, _MOST_SPLITS))


def _hunks(old: Sequence[str], new: Sequence[str], old_start: int, new_start: int, splits: int) -> Iterator[Hunk]:
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    old_start, new_start = old_start + head, new_start + head

    def hunk(old_from: int, old_to: int, new_from: int, new_to: int) -> Hunk:
        return Hunk(range(old_start + old_from, old_start + old_to), range(new_start + new_from, new_start + new_to))

    if splits and (anchors := _anchors(old, new)):
        i = j = 0
        for next_i, next_j in (*anchors, (len(old), len(new))):
            if i < next_i or j < next_j:
                yield from _hunks(old[i:next_i], new[j:next_j], old_start + i, new_start + j, splits - 1)
            i, j = next_i + 1, next_j + 1
    elif len(old) * len(new) <= _MOST_COMPARISONS and not set(old).isdisjoint(new):
        from difflib import SequenceMatcher

        yield from (hunk(*span) for tag, *span in SequenceMatcher(None, old, new).get_opcodes() if tag != "equal")
    elif old or new:
        yield hunk(0, len(old), 0, len(new))


def _shared_length(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((count for count, (left, right) in pairs if left != right), min(len(old), len(new)))


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run, in order on both sides, of lines that each side holds once."""
    in_old, in_new = Counter(old), Counter(new)
    unique = {line: j for j, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    run_ends: list[int] = []
    earlier: dict[int, int | None] = {}
    for j in (unique[line] for line in old if line in unique):
        length = bisect_left(run_ends, j)
        earlier[j] = run_ends[length - 1] if length else None
        run_ends[length : length + 1] = [j]
    old_position = {line: i for i, line in enumerate(old)}
    run = []
    last = run_ends[-1] if run_ends else None
    while last is not None:
        run.append((old_position[new[last]], last))
        last = earlier[last]
    return run[::-1]
