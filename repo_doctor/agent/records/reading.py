"""The stored form of a run, and how to find one. Fields may be added with a default; none may change."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from repo_doctor.agent.records import VERSION, records_folder
from repo_doctor.core.errors import InputError
from repo_doctor.core.report import Usage
from repo_doctor.core.request import Task
from repo_doctor.repo.repository import Repository


class RecordedStep(BaseModel):
    id: str
    action: str
    purpose: str
    depends_on: list[str] = []
    verdict: str | None = None
    """`None` for a step that never ran."""
    reason: str = ""


class RecordedObjection(BaseModel):
    kind: str
    reason: str
    step: str | None


class RecordedPlan(BaseModel):
    by: Literal["rules", "model"]
    steps: list[RecordedStep]
    objections: list[RecordedObjection]


class RecordedRejection(BaseModel):
    text: str
    reason: str
    after_plan: int


class Found(BaseModel):
    text: str
    path: str
    line: int
    symbol: str | None


class Record(BaseModel):
    version: int
    id: str
    """The time of its start in UTC, to the microsecond."""
    root: str
    seconds: float
    task: Task | None
    route: str | None
    text: str
    since: str | None
    plans: list[RecordedPlan]
    rejected: list[RecordedRejection]
    status: str
    """The report's, or "failed"."""
    error: str | None = None
    engine: str | None = None
    claims: list[Found] = []
    suspects: list[Found] = []
    question: str | None = None
    warnings: list[str] = []
    usage: Usage = Usage()


def records(repository: Repository) -> Iterator[Record]:
    """The readable records of this checkout, newest first. Clones and worktrees share the folder."""
    for file in _files(repository):
        with contextlib.suppress(InputError):
            if (record := _read(file)).root == str(repository.root):
                yield record


def record_named(repository: Repository, name: str | None) -> Record:
    """By its id or either end of it. With no name, the last."""
    if name is None:
        if last := next(records(repository), None):
            return last
        raise InputError("No run has been recorded for this repository.")
    files = [file for file in _files(repository) if file.stem.startswith(name) or file.stem.endswith(name)]
    if len(files) != 1:
        raise InputError(f"{'Several runs match' if files else 'There is no run'} {name}; show --list names them all.")
    return _read(files[0])


def _files(repository: Repository) -> list[Path]:
    return sorted(records_folder(repository).glob("*.json"), reverse=True)


def _read(file: Path) -> Record:
    try:
        stored = json.loads(file.read_bytes())
        if stored["version"] > VERSION:
            raise InputError(f"The record {file.stem} was written by a newer version of repo-doctor.")
        return Record.model_validate(stored)
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"The record {file.stem} is damaged.") from error
