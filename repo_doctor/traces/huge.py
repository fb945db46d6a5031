"""Logs too large to hold in memory, read a window at a time."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from repo_doctor.traces.reading import failures_in
from repo_doctor.traces.trace import Failure, merged

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_HEADING = "The failures of a long log (version 1):\n"
_WINDOW_CHARS = 2_000_000
_OVERLAP_CHARS = 200_000
_MOST_FAILURES = 500
_MOST_TESTS = 100


def condensed(lines: Iterable[str]) -> str:
    """Windows overlap and what an overlap holds is subtracted, so a trace that a cut divides counts once, whole."""
    failures: tuple[Failure, ...] = ()
    for window, overlap in _windows(lines):
        twice = (failure._replace(count=-failure.count) for failure in failures_in(overlap))
        counted = (failure for failure in merged([*failures, *failures_in(window), *twice]) if failure.count)
        commonest = sorted(counted, key=lambda failure: -abs(failure.count))[:_MOST_FAILURES]
        failures = tuple(failure._replace(tests=failure.tests[:_MOST_TESTS]) for failure in commonest)
    failures = tuple(failure for failure in failures if failure.count > 0)
    return _HEADING + _adapter().dump_json(failures).decode() if failures else ""


def restored(text: str) -> tuple[Failure, ...]:
    """What `condensed` wrote, or nothing for any other text."""
    try:
        return _adapter().validate_json(text.removeprefix(_HEADING)) if text.startswith(_HEADING) else ()
    except ValueError:
        return ()


def _windows(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each window, and the end of it that the next one starts with."""
    held: deque[str] = deque()
    size = 0
    for line in lines:
        held.append(line if line.endswith("\n") else line + "\n")
        size += len(held[-1])
        if size > _WINDOW_CHARS:
            window = "".join(held)
            while size > _OVERLAP_CHARS:
                size -= len(held.popleft())
            yield window, "".join(held)
    yield "".join(held), ""


def _adapter() -> "TypeAdapter[tuple[Failure, ...]]":
    from pydantic import TypeAdapter

    return TypeAdapter(tuple[Failure, ...])
