"""A function's body as a flat list of what it does, each with the conditions under which it does it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from repo_doctor.core.errors import ToolError
from repo_doctor.index.index import Index, Located
from repo_doctor.languages.values import Source, Term

_DEEPEST = 24
_MOST_ACTIONS = 600
_HANDLER = re.compile(r"except|catch|rescue")
_CLEANUP = re.compile(r"finally|ensure|defer")
_HOLDS_STATEMENTS = ("block", "if", "each", "loop", "switch", "arm")


class Guard(NamedTuple):
    kind: Literal["when", "unless", "each", "while", "case", "error", "finally", "inside"]
    term: Term
    """The condition; or the loop, arm, handler or inner function."""

    @property
    def heading(self) -> str:
        """A condition in full, and of anything else the first line."""
        return self.term.text if self.kind in ("when", "unless") else self.term.text.partition("\n")[0][:200]


class Action(NamedTuple):
    term: Term
    guards: tuple[Guard, ...]
    """Outermost first."""

    @property
    def line(self) -> int:
        return self.term.lines.start


class Bodies:
    """Get it with `index.service(Bodies)`, so that a file is parsed once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._sources: dict[str, Source | None] = {}
        self._actions: dict[Located, list[Action]] = {}

    def actions(self, found: Located) -> list[Action]:
        if found not in self._actions:
            function = self._function(found)
            actions = (action for part in (function.rest if function else ()) for action in _flattened(part, (), 0))
            self._actions[found] = [action for _, action in zip(range(_MOST_ACTIONS), actions, strict=False)]
        return self._actions[found]

    def action_at(self, found: Located, line: int) -> Action | None:
        """What is done on a line; for a condition or a comment, the first thing done under it."""
        actions = self.actions(found)
        holding = [action for action in actions if line in action.term.lines]
        following = next((action for action in actions if action.line > line), None)
        if holding and not (following and following.line in holding[-1].term.lines and line > holding[-1].line):
            return holding[-1]
        return following

    def _function(self, found: Located) -> Term | None:
        path, definition = found
        if path not in self._sources:
            try:
                self._sources[path] = Source(path, self._index.language(path) or "", self._index.snapshot.text(path))
            except ToolError:
                self._sources[path] = None
        source = self._sources[path]
        terms = source.at_line(definition.line) if source else ()
        return next(
            (term for term in terms if term.kind == "function" and term.lines.start >= definition.start_line), None
        )


def _flattened(term: Term, guards: tuple[Guard, ...], depth: int) -> Iterator[Action]:
    if not term or depth > _DEEPEST or term.kind in ("text", "class", "import"):
        return
    inner = _inner(term)
    if inner is None:
        yield Action(term, guards)
        callbacks = term.walk(lambda part: part.parent is None or part.parent.kind != "function" or part.parent is term)
        inner = [(part, ()) for part in callbacks if part.kind == "function" and len(part.lines) > 2]
    for part, more in inner:
        yield from _flattened(part, (*guards, *more), depth + 1)


def _inner(term: Term) -> list[tuple[Term, tuple[Guard, ...]]] | None:
    """The statements in a compound one, each with what guards it. `None` for a simple statement."""
    if term.kind == "if":
        return _branches(term)
    if term.kind == "each":
        return [(part, (Guard("each", term),)) for part in term.parts[2:]]
    if term.kind == "loop":
        return [(part, (Guard("while", term),)) for part in term.rest if part.kind == "block" or part is term.parts[-1]]
    if term.kind == "function":
        return [(part, (Guard("inside", term),)) for part in term.rest]
    if term.kind == "switch":
        return [(part, ()) for part in term.rest]
    if _HANDLER.match(term.node.type):
        return [(part, (Guard("error", term),)) for part in term.parts if part.kind == "block"]
    if _CLEANUP.match(term.node.type):
        return [(part, (Guard("finally", term),)) for part in term.parts]
    if term.kind == "arm" or (
        term.kind == "other" and re.search(r"(?:^|_)(?:case|arm|section)(?:_|$)", term.node.type)
    ):
        return [(part, (Guard("case", term),)) for part in term.rest]
    if term.kind == "block" or (term.kind == "other" and any(part.kind in _HOLDS_STATEMENTS for part in term.parts)):
        return [(part, ()) for part in term.parts]
    if term.kind == "other" and "declaration" in term.node.type and term.parts and term.parts[-1].kind == "assign":
        return [(part, ()) for part in term.parts if part.kind == "assign"]  # Without the type that is declared.
    if term.kind == "other" and len(term.parts) == 1 and re.search(r"declaration|clause|item", term.node.type):
        return [(term.first, ())]
    return None


def _branches(term: Term) -> list[tuple[Term, tuple[Guard, ...]]]:
    condition = term.first
    yes, no = Guard("when", condition), Guard("unless", condition)
    if term.name == "unless":
        yes, no = no, yes
    found: list[tuple[Term, tuple[Guard, ...]]] = []
    for position, part in enumerate(term.rest):
        if position and part.start < condition.start:  # Go's `if x := f(); x > 0`.
            found.insert(0, (part, ()))
        elif position and part.kind == "if":  # An `else if` has a condition of its own, and the `else` follows that.
            found.append((part, ()))
            no = Guard("unless", part.first)
        else:
            found.append((part, (no if position else yes,)))
    return found
