"""The roles that a model plays: a prompt file, the type of the reply, and how much it may think."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel

from repo_doctor.engines.claude import replies
from repo_doctor.engines.claude.catalogue import catalogue

Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True)
class Role(Generic[Reply]):
    name: str
    prompts: tuple[str, ...]
    reply: type[Reply]
    max_tokens: int
    """Thinking counts towards it."""
    effort: Literal["low", "medium"] = "low"

    def system(self) -> str:
        folder = files(__package__) / "prompts"
        text = "\n".join((folder / f"{name}.md").read_text(encoding="utf-8") for name in (*self.prompts, "untrusted"))
        return text.replace("{tools}", catalogue()) if "{tools}" in text else text


class Prompt(NamedTuple):
    role: Role[Any]
    system: str
    pages: tuple[str, ...]
    reused: int
    max_tokens: int


ROUTER = Role("router", ("router",), replies.Routing, 1000)
PLANNER = Role("planner", ("planner",), replies.NextSteps, 4000)
CRITIC = Role("critic", ("critic",), replies.Criticism, 2000)
REVIEWER = Role("reviewer", ("reviewer",), replies.Support, 2000)
ANALYZERS = {
    task: Role("analyzer", ("analyzer", task), replies.Answer, 16_000, "medium")
    for task in ("locate", "explain", "review")
}
