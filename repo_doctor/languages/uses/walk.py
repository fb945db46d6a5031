"""Goes down a syntax tree to chosen places only, remembering the way."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

_DEEPEST = 400


class Step(NamedTuple):
    node: Node
    type: str
    field: str | None
    """What the node is to its parent."""
    up: "Step | None"

    @property
    def place(self) -> tuple[str, str | None]:
        """The parent's type, and the node's field in it."""
        return self.up.type if self.up else "", self.field

    @property
    def parent(self) -> "Step":
        """The root is its own parent."""
        return self.up or self

    def outward(self) -> Iterator["Step"]:
        """This step and those above it."""
        step: Step | None = self
        while step:
            yield step
            step = step.up

    def out_of(self, types: Collection[str]) -> "Step":
        """The outermost of the nodes of these types that lie directly around this one, or else this one."""
        step = self
        while step.up and step.up.type in types:
            step = step.up
        return step


def leaves_at(start: Step, offsets: Sequence[int]) -> Iterator[Step]:
    """The leaves that hold any of these sorted byte offsets, in source order."""
    pending = [(start, 0)]
    while pending:
        step, depth = pending.pop()
        node = step.node
        if not node.child_count:
            yield step
        elif depth < _DEEPEST:
            inside = []
            for position, child in enumerate(node.children):
                first, end = child.byte_range
                at = bisect_left(offsets, first)
                if at == len(offsets):
                    break
                if offsets[at] < end:
                    inside.append((Step(child, child.type, node.field_name_for_child(position), step), depth + 1))
            pending += reversed(inside)
