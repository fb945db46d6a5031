"""Statements and expressions, in one small form for all languages."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, cast

from tree_sitter import Node

if TYPE_CHECKING:
    from repo_doctor.languages.values.source import Source

Kind = Literal[
    "absent",  # An optional part that is not written.
    "name",
    "self",
    "null",
    "text",  # `name` is the content.
    "number",
    "boolean",
    "template",  # Text with these parts filled in.
    "member",  # owner
    "index",  # container, key
    "call",  # receiver, arguments. A construction is a call of the class's name.
    "operation",  # Operands; `name` is the operator.
    "await",
    "spread",
    "list",  # Elements. Also a tuple, a pattern that unpacks one, and a list of parameters.
    "record",  # Pairs; `name` is the type, if it is written. Also a map, and a pattern that unpacks one.
    "pair",  # key, value. Also a keyword argument.
    "comprehension",  # element, clauses
    "assign",  # target, value; `name` is the operator. Also a declaration, and a parameter with a default.
    "each",  # target, sequence, body
    "loop",  # condition, body
    "if",  # condition, branches
    "switch",  # subject, arms
    "arm",  # pattern, body
    "block",
    "return",
    "yield",
    "raise",
    "assert",  # condition, message
    "function",  # parameters, body
    "class",  # parameters of its header, members
    "import",
    "other",
]
Parts = Sequence["Node | Term | None"]

_DEEPEST = 200


class Term:
    """Parts are lowered when first read, so a large file costs only the paths that are walked."""

    __slots__ = (
        "_is_lowered",
        "_parts",
        "anchor",
        "end",
        "kind",
        "name",
        "node",
        "parent",
        "source",
        "start",
        "unlowered",
    )

    def __init__(
        self, source: Source, node: Node, kind: Kind, name: str = "", parts: Callable[[], Parts] = tuple
    ) -> None:
        self.source = source
        self.node = node
        self.anchor = node
        """The token that stands for it: in a chain of calls over several lines, its own name."""
        self.kind = kind
        self.name = name
        self.parent: Term | None = None
        self.unlowered = parts
        self.start, self.end = node.byte_range
        self._parts: list[Node | Term | None] | None = None
        self._is_lowered = False

    def __bool__(self) -> bool:
        return self.kind != "absent"

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text[:40]!r} at {self.source.path}:{self.line}>"

    @property
    def parts(self) -> list[Term]:
        if not self._is_lowered:
            self._parts = [self.part(position) for position in range(len(self._slots()))]
            self._is_lowered = True
        return cast("list[Term]", self._parts)

    def part(self, position: int) -> Term:
        slots = self._slots()
        if not -len(slots) <= position < len(slots):
            return self._adopted(None)
        slots[position] = found = self._adopted(slots[position])
        return found

    @property
    def first(self) -> Term:
        return self.part(0)

    @property
    def second(self) -> Term:
        return self.part(1)

    @property
    def rest(self) -> list[Term]:
        """All parts but the first: the arguments of a call, the branches of an `if`, the body of a function."""
        return self.parts[1:]

    @property
    def line(self) -> int:
        return self.anchor.start_point[0] + 1

    @property
    def lines(self) -> range:
        return range(self.node.start_point[0] + 1, self.node.end_point[0] + 2)

    @property
    def text(self) -> str:
        return self.source.text_of(self.node) if self else ""

    def holds(self, other: Term) -> bool:
        return bool(self) and self.source is other.source and self.start <= other.start and other.end <= self.end

    def ancestors(self) -> Iterator[Term]:
        """Innermost first."""
        term = self.parent
        while term is not None:
            yield term
            term = term.parent

    def inside(self, *kinds: Kind) -> Term | None:
        return next((term for term in self.ancestors() if term.kind in kinds), None)

    def walk(self, enter: Callable[[Term], bool] = bool) -> Iterator[Term]:
        """This term and those inside it, outermost first, leaving out what `enter` refuses."""
        pending = [(self, 0)]
        while pending:
            term, depth = pending.pop()
            yield term
            if depth < _DEEPEST:
                pending.extend((part, depth + 1) for part in reversed(term.parts) if part and enter(part))

    def innermost(self, offset: int) -> Term:
        term = self
        for _ in range(_DEEPEST):
            holders = term.parts_where(lambda node: node.start_byte <= offset < node.end_byte)
            if not holders:
                break
            term = holders[-1]
        return term

    def parts_where(self, fits: Callable[[Node], bool]) -> list[Term]:
        """Lowers only those."""
        slots = enumerate(self._slots())
        return [self.part(at) for at, part in slots if part and fits(part.node if isinstance(part, Term) else part)]

    def _slots(self) -> list[Node | Term | None]:
        if self._parts is None:
            self._parts = list(self.unlowered())
        return self._parts

    def _adopted(self, part: Node | Term | None) -> Term:
        if part is None:
            part = Term(self.source, self.node, "absent")
        elif not isinstance(part, Term):
            part = self.source.lower(part)
        part.parent = self
        return part
