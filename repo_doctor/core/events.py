"""What a run tells whoever is watching, as it happens."""

from repo_doctor.core.case import Outcome
from repo_doctor.core.plan import Objection, Plan
from repo_doctor.core.report import Rejection
from repo_doctor.core.request import Route

Event = Route | Plan | Objection | Outcome | Rejection


class Observer:
    """Ignores everything; the command line overrides it."""

    def event(self, event: Event) -> None:
        """A stage has finished."""

    def progress(self, label: str, done: int, total: int) -> None:
        """Long work has advanced. It is over when `done` reaches `total`."""

    def notice(self, message: str) -> None:
        """Something that the user should know now, such as that a model is in use."""
