"""Writes a run's record. Every run pays for this, so it builds plain dicts; `reading.py` has their types."""

import contextlib
import json
import os
import time
from pathlib import Path
from typing import Any

from repo_doctor.agent.records import VERSION, records_folder
from repo_doctor.core.case import Outcome
from repo_doctor.core.events import Event, Observer
from repo_doctor.core.evidence import Evidence
from repo_doctor.core.plan import Objection, Plan, Step
from repo_doctor.core.report import Rejection, Report
from repo_doctor.core.request import Request, Route
from repo_doctor.core.secrets import redact
from repo_doctor.core.untrusted import shortened, without_links
from repo_doctor.repo.cache_folder import writable_project_folder
from repo_doctor.repo.repository import Repository

KEPT_RUNS = 50
_ITEMS = 20
_NOTE_CHARS = 400
_TEXT_CHARS = 2000
_RESUMABLE_TEXT_CHARS = 200_000


class Recorder(Observer):
    """Notes events as it passes them on, so that a run that fails has a record too."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._started = time.time_ns()
        self._route: str | None = None
        self._plans: list[dict[str, Any]] = []
        self._rejected: dict[Rejection, int] = {}

    def progress(self, label: str, done: int, total: int) -> None:
        self._observer.progress(label, done, total)

    def notice(self, message: str) -> None:
        self._observer.notice(message)

    def event(self, event: Event) -> None:
        self._observer.event(event)
        if isinstance(event, Plan):
            steps = [_step(step) for step in event.steps[:_ITEMS]]
            self._plans.append({"by": "model" if event.by_model else "rules", "steps": steps, "objections": []})
        elif isinstance(event, Outcome):
            for step in self._plans[-1]["steps"]:
                if step["id"] == event.step.id:
                    step.update(verdict=event.verdict, reason=_note(event.reason))
        elif isinstance(event, Objection):
            objection = {"kind": event.kind, "reason": _note(event.reason), "step": event.step_id}
            self._plans[-1]["objections"].append(objection)
        elif isinstance(event, Rejection):
            self._rejected.setdefault(event, len(self._plans))
        elif isinstance(event, Route):
            self._route = event.reason

    def save(self, repository: Repository, request: Request, ending: Report | BaseException) -> None:
        """A cache that cannot be written costs the record, not the answer."""
        seconds, nanoseconds = divmod(self._started, 10**9)
        run_id = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime(seconds))}-{nanoseconds // 1000:06}"
        asks = isinstance(ending, Report) and ending.question
        rejected = list(self._rejected.items())[:_ITEMS]
        record = {
            "version": VERSION,
            "id": run_id,
            "root": str(repository.root),
            "seconds": round((time.time_ns() - self._started) / 10**9, 2),
            "task": request.task,
            "route": self._route,
            "text": redact(shortened(request.text, _RESUMABLE_TEXT_CHARS if asks else _TEXT_CHARS)),
            "since": request.since,
            "plans": [plan | {"objections": plan["objections"][:_ITEMS]} for plan in self._plans],
            "rejected": [
                {"text": _note(found.text), "reason": _note(found.reason), "after_plan": plan}
                for found, plan in rejected
            ],
            **(_answer(ending) if isinstance(ending, Report) else _failure(ending)),
        }
        with contextlib.suppress(OSError):
            writable_project_folder(repository)
            _write(records_folder(repository) / f"{run_id}.json", json.dumps(record))


def _note(text: str) -> str:
    return redact(shortened(without_links(text), _NOTE_CHARS))


def _step(step: Step) -> dict[str, Any]:
    return {
        "id": step.id[:_ITEMS],
        "action": _note(step.action),
        "purpose": _note(step.purpose),
        "depends_on": [_note(earlier) for earlier in step.depends_on[:_ITEMS]],
    }


def _answer(report: Report) -> dict[str, Any]:
    """A report is redacted already."""
    return {
        "status": report.status,
        "engine": report.engine,
        "claims": [_found(claim.text, claim.evidence[0]) for claim in report.claims[:_ITEMS]],
        "suspects": [_found(suspect.reason, suspect.evidence[0]) for suspect in report.suspects[:_ITEMS]],
        "question": report.question,
        "warnings": [shortened(warning, _NOTE_CHARS) for warning in report.warnings[:_ITEMS]],
        "usage": vars(report.usage),
    }


def _found(text: str, lines: Evidence) -> dict[str, Any]:
    return {"text": shortened(text, _NOTE_CHARS), "path": lines.path, "line": lines.start_line, "symbol": lines.symbol}


def _failure(error: BaseException) -> dict[str, Any]:
    return {"status": "failed", "error": _note(str(error) or type(error).__name__)}


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with open(unfinished, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
    unfinished.replace(path)
    for name in sorted(os.listdir(path.parent))[:-KEPT_RUNS]:  # noqa: PTH208  Paths cost ten times as much.
        (path.parent / name).unlink(missing_ok=True)
