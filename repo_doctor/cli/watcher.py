"""Standard error while a run goes on: progress, notices and, with `-v`, each stage's result."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from repo_doctor.core.case import Outcome
from repo_doctor.core.events import Event, Observer
from repo_doctor.core.plan import Objection, Plan
from repo_doctor.core.report import Rejection
from repo_doctor.core.secrets import redact
from repo_doctor.core.text import counted
from repo_doctor.core.untrusted import without_links
from repo_doctor.formats.parts.inert import inert

if TYPE_CHECKING:
    from rich.progress import Progress

_WORTH_A_LINE = 500


def say(message: str) -> None:
    print(inert(redact(message)), file=sys.stderr, flush=True)


class Watcher(Observer):
    def __init__(self, verbose: bool = False) -> None:
        self._verbose = verbose
        self._plans = 0
        self._label: str | None = None
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_progress()

    def notice(self, message: str) -> None:
        say(message)

    def event(self, event: Event) -> None:
        if self._verbose:
            self._plans += isinstance(event, Plan)
            for line in _described(event, self._plans):
                say(without_links(line))

    def progress(self, label: str, done: int, total: int) -> None:
        if label != self._label:
            self._end_progress()
            self._start_progress(label, total)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, refresh=True)
        if done >= total:
            self._end_progress()

    def _start_progress(self, label: str, total: int) -> None:
        self._label = label
        if sys.stderr.isatty() and not os.environ.get("PRE_COMMIT"):
            from rich.console import Console
            from rich.progress import Progress

            # No refreshing thread: it would stop the indexer from forking.
            self._bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            self._bar.add_task(label, total=total)
            self._bar.start()
        elif total >= _WORTH_A_LINE:
            say(f"{label} {counted(total, 'file')}…")

    def _end_progress(self) -> None:
        if self._bar:
            self._bar.stop()
        self._label = self._bar = None


def _described(event: Event, plans: int) -> Iterator[str]:
    if isinstance(event, Plan):
        yield f"plan {plans}"
        yield from (f"  {step.id} {step.action.removesuffix(' {}')[:200]}: {step.purpose}" for step in event.steps)
    elif isinstance(event, Outcome):
        lines = sum(item.end_line - item.start_line + 1 for item in event.result.citable) if event.result else 0
        yield f"  {event.step.id} {event.verdict}: {event.reason or counted(lines, 'line')}"
    elif isinstance(event, Objection):
        yield f"  {event.step_id or 'plan'} objection ({event.kind}): {event.reason}"
    elif isinstance(event, Rejection):
        yield f"rejected, because {event.reason}: {event.text}"
    else:
        yield f"route: {event.task}. {event.reason}"
