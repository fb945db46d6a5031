"""What all checks share. A check reports only what the change introduced."""

import hashlib
import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import ClassVar

from repo_doctor.core.claims import Claim, Fact, Severity
from repo_doctor.core.evidence import Evidence
from repo_doctor.index.index import Index
from repo_doctor.repo.change import Change

_NOT_CHECKS = frozenset({"__init__", "check"})


class Check(ABC):
    """Configuration and ignore comments are applied to the findings afterwards, so a check knows neither."""

    description: ClassVar[str]
    """One line, for the docs and for SARIF."""
    severity: ClassVar[Severity]
    """Of a finding that the check is sure of."""

    def __init__(self, change: Change, before: Index, after: Index) -> None:
        self.change = change
        self.before = before
        self.after = after

    @abstractmethod
    def run(self) -> Iterable[Claim]:
        """One finding for each cause, with all its sites."""

    @classmethod
    def id(cls) -> str:
        return cls.__module__.rpartition(".")[2].replace("_", "-")

    def finding(
        self,
        text: str,
        evidence: Sequence[Evidence],
        *,
        about: str = "",
        sure: bool = True,
        facts: Sequence[Fact] = (),
        patch: str | None = None,
    ) -> Claim:
        """`evidence` is the changed line (at the old revision if it was removed), then each line that it breaks.

        `about` names the cause within its file, such as a symbol; by default the changed line's text does.
        A finding that is not `sure` is a warning at most.
        """
        severity = "warning" if self.severity == "error" and not sure else self.severity
        identity = fingerprint(self.id(), evidence[0].path, about or evidence[0].quote)
        return Claim(
            self.id(), text, tuple(dict.fromkeys(evidence)), severity, tuple(facts), fingerprint=identity, patch=patch
        )


def fingerprint(*parts: str) -> str:
    """Holds no line number and no white space, so it survives moved and re-indented lines."""
    squeezed = "\0".join("".join(part.split()) for part in parts)
    return hashlib.sha256(squeezed.encode(errors="replace")).hexdigest()[:16]


@cache
def check_ids() -> tuple[str, ...]:
    names = {file.stem for file in Path(__file__).parent.glob("*.py")} - _NOT_CHECKS
    return tuple(sorted(name.replace("_", "-") for name in names))


@cache
def check_named(check_id: str) -> type[Check]:
    module = importlib.import_module(f"{__package__}.{check_id.replace('-', '_')}")
    classes = (found for found in vars(module).values() if isinstance(found, type) and issubclass(found, Check))
    return next(found for found in classes if found.__module__ == module.__name__)
