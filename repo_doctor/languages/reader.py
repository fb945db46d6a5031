"""Builds an outline in one sweep over what a language's query captures.

A node captured as `@x` goes to the method `on_x`, outermost first and in source order. `@call` (a callee) and
`@comment` are read in bulk instead. Patterns should capture a node itself or one of its first children: one that
waits for a later child stays open while the earlier ones are searched, which is quadratic on deep nesting.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import ClassVar, NamedTuple

from tree_sitter import Node, Query, QueryCursor

from repo_doctor.core.outline import (
    OPAQUE,
    TOP_LEVEL,
    Assignment,
    Call,
    Definition,
    DefinitionKind,
    Export,
    Import,
    Outline,
    Raise,
)
from repo_doctor.languages.comments import Comments, Lines
from repo_doctor.languages.expressions import last_line_of, line_of, part, parts
from repo_doctor.languages.signatures import Signatures

_LONGEST_SYMBOL = 500
# The query engine counts depth in 16 bits, and slows down badly beyond that.
_DEEPEST_NODE = 30_000


class Context(NamedTuple):
    """What holds the text up to byte `end`."""

    end: int
    scope: int = TOP_LEVEL
    parent: int = TOP_LEVEL
    """Differs from `scope` in a variable's value, which runs in the scope around it."""
    owner: str = ""
    """The symbol that names defined here extend."""
    in_type: bool = False
    local: bool = False
    guarded: bool = False


class Reader(Signatures):
    grammar: ClassVar[str]
    """The module and function that give it."""
    query: ClassVar[str]
    receiver: ClassVar[str | None] = "this"
    sequences: ClassVar[frozenset[str]] = frozenset()
    """Node types that pair up item by item when on both sides of an assignment."""
    sides: ClassVar[Mapping[str, tuple[str, str]]] = {}
    """The target and value fields of assignments, where they are not `left` and `right`."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.package = ""
        self.definitions: list[Definition] = []
        self.imports: list[Import] = []
        self.exports: list[Export] = []
        self.raises: list[Raise] = []
        self.assignments: list[Assignment] = []
        self.callees: list[Node] = []
        self._placed_calls: list[tuple[int, Call]] = []
        self.comments = Comments(source, [])
        self.context = Context(len(source) + 1)
        self._outer: list[Context] = []
        self._scope_starts = [0]
        self._scopes = [TOP_LEVEL]

    @staticmethod
    def dialect(text: str) -> str | None:
        """Another language, if the text is in one that shares this one's file names."""
        return None

    @staticmethod
    def screened(source: bytes) -> bytes:
        """What to give the parser, with every offset kept. Raises `Unparsable` for what would crash it."""
        return source

    def read(self, language: str, root: Node, query: Query) -> Outline:
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(_DEEPEST_NODE)
        captured = cursor.captures(root)
        self.callees = captured.pop("call", [])
        self.comments = Comments(self.source, captured.pop("comment", []))
        self._sweep(captured)
        self.finish()
        return Outline(
            language,
            self.package,
            self.file_doc(root),
            root.has_error,
            self.definitions,
            self.imports,
            self.exports,
            self._calls(),
            self.raises,
            self.assignments,
        )

    def _sweep(self, captured: dict[str, list[Node]]) -> None:
        events = []
        for role in sorted(captured):
            handle = getattr(self, f"on_{role}")
            events += [(node.start_byte, -node.end_byte, handle, node) for node in captured[role]]
        events.sort(key=itemgetter(0, 1))
        for start, _, handle, node in events:
            while self.context.end <= start:
                self._leave()
            handle(node)
        while self._outer:
            self._leave()

    def finish(self) -> None:
        """Adds what can be known only when the whole file has been read."""

    def symbol_of(self, name: str) -> str:
        owner = self.context.owner
        return f"{owner[-_LONGEST_SYMBOL:]}.{name}" if owner else name

    def enter_anonymous_type(self, node: Node) -> None:
        self.enter(node.start_byte, self.context._replace(end=node.end_byte, in_type=True, local=False))

    def enter(self, start: int, context: Context) -> None:
        if context.scope != self.context.scope:
            self._scope_starts.append(max(start, self._scope_starts[-1]))
            self._scopes.append(context.scope)
        self._outer.append(self.context)
        self.context = context

    def _leave(self) -> None:
        left, self.context = self.context, self._outer.pop()
        if left.scope != self.context.scope:
            self._scope_starts.append(max(left.end, self._scope_starts[-1]))
            self._scopes.append(self.context.scope)

    def _calls(self) -> list[Call]:
        found = self._placed_calls
        starts, scopes, plain = self._scope_starts, self._scopes, self.plain
        for node in self.callees:
            end = node.end_byte
            receiver, _, name = plain(node.start_byte, end).rpartition(".")
            if not name:
                owner, member = self.split(self.unwrapped(node) or node)
                if member is None or not (name := plain(*member.byte_range)):
                    continue
                qualifier, _, name = name.rpartition(".")
                receiver = ".".join(filter(None, (self.dotted(owner), qualifier))) if owner else qualifier
                node, end = member, member.end_byte
            found.append((end, Call(node.end_point[0] + 1, name, receiver, scopes[bisect_right(starts, end - 1) - 1])))
        found.sort(key=itemgetter(0))
        return [call for _, call in found]

    def define(
        self,
        node: Node,
        name: Node | None,
        kind: DefinitionKind,
        *,
        signature: Node | None = None,
        called: str | None = None,
        owner: str | None = None,
        modifiers: Iterable[str] = (),
        annotation: str | None = None,
        receiver: str | None = None,
    ) -> None:
        """Records a definition that spans `node`, and makes it the context of what is inside.

        `signature` holds the parameters or bases, if `node` does not. `called` replaces the text of `name`.
        `owner` is the type of a member that is written outside it.
        """
        if name is None or not (called := called or self.text(name).strip("`")):
            return
        context, signature = self.context, signature or node
        if kind == "function" and (context.in_type or owner):
            kind = "method"
        symbol = self.symbol_of(called) if owner is None else f"{owner}.{called}".removeprefix(".")
        is_callable, is_value = kind in ("function", "method"), kind in ("variable", "field")
        start_line, decorators, written = self.heading(node, name)
        marks = [*written, *modifiers, *self.implied_modifiers(signature, called, kind, decorators)]
        if context.guarded:
            marks.append("conditional")
        if kind == "method" and "static" not in marks:
            receiver = receiver or self.receiver
        position = len(self.definitions)
        self.definitions.append(
            Definition(
                called,
                symbol,
                kind,
                start_line,
                line_of(name),
                last_line_of(node),
                context.parent,
                self.parameters(signature) if is_callable else (),
                self.result(signature) if is_callable else annotation,
                () if is_callable or is_value else self.names(self.bases(signature)),
                decorators,
                tuple(sorted(set(marks))),
                self.doc(node, start_line),
                receiver,
            )
        )
        if is_value:
            inside = Context(node.end_byte, context.scope, position, symbol, False, True, context.guarded)
        else:
            inside = Context(
                node.end_byte, position, position, symbol, kind not in ("function", "method", "module"), is_callable
            )
        self.enter(node.start_byte, inside)

    def assign(
        self,
        target: Node | None,
        value: Node | None,
        declaration: Node | None = None,
        annotation: str | None = None,
        *,
        holds: bool = True,
    ) -> None:
        """Records a write. With a `declaration` outside any function, it also defines a variable or field."""
        if target is None:
            return
        context = self.context
        for single, given in self.paired(target, value) if target.type in self.patterns else ((target, value),):
            name = self.target(single)
            if name in (OPAQUE, "_"):
                continue
            defines = not context.local and "." not in name and not name.endswith("]")
            if value or not (declaration and defines and annotation):
                self.assignments.append(
                    Assignment(line_of(single), name, self.dotted(given), context.scope, annotation)
                )
            if declaration and defines:
                is_alone = single is target and (given is None or given.type != declaration.type)
                self.declare(declaration, single, annotation, holds=holds and is_alone)

    def declare(
        self,
        node: Node,
        name: Node | None,
        annotation: str | None = None,
        *,
        holds: bool = False,
        called: str | None = None,
    ) -> None:
        """Defines a variable or field. One that `holds` its value is the parent of what is defined there."""
        context = self.context
        self.define(node, name, "field" if context.in_type else "variable", called=called, annotation=annotation)
        if not holds:
            self.leave_to(context)

    def promote(self, owner: Context, parameter: Node, name: Node | None, called: str | None = None) -> None:
        """Defines a constructor's parameter as a field of the class, from inside the constructor."""
        inside, self.context = self.context, owner
        self.declare(parameter, name, self.declared_type(parameter), called=called)
        self.context = inside

    def leave_to(self, context: Context) -> None:
        """Ends a definition that was just made, so that what follows is not inside it."""
        if self.context is not context:
            self.context = self.context._replace(end=self._scope_starts[-1])
            self._leave()

    def paired(self, target: Node, value: Node | None) -> list[tuple[Node, Node | None]]:
        targets = list(self.bound_by(target))
        if value and value.type in self.sequences and targets == parts(target) and len(parts(value)) == len(targets):
            return list(zip(targets, parts(value), strict=True))
        return [(single, None) for single in targets]

    def add_import(
        self, at: Node, module: str, name: str | None = None, alias: str | None = None, *, reexport: bool = False
    ) -> None:
        context = self.context
        self.imports.append(Import(line_of(at), module, name, alias or None, context.scope, reexport, context.guarded))

    def import_path(self, at: Node, path: str, alias: str | None = None, *, everything: bool) -> None:
        """Imports the last name of a dotted path, or `everything` in it."""
        module, _, name = (path, ".", "*") if everything else path.rpartition(".")
        self.add_import(at, module, name, alias)

    def add_call(self, name: Node, receiver: str = "") -> None:
        self._placed_calls.append((name.end_byte, Call(line_of(name), self.text(name), receiver, self.context.scope)))

    def add_raise(self, node: Node, name: str) -> None:
        self.raises.append(Raise(line_of(node), name, self.context.scope))

    def doc(self, node: Node, start_line: int) -> Lines | None:
        parent = self.context.parent
        shares_line = parent != TOP_LEVEL and self.definitions[parent].start_line == start_line
        return None if shares_line else self.comments.above(start_line)

    def file_doc(self, root: Node) -> Lines | None:
        return self.comments.of_file(self.definitions[0].doc if self.definitions else None)

    def on_function(self, node: Node) -> None:
        self.define(node, node.child_by_field_name("name"), "function")

    def on_constructor(self, node: Node) -> None:
        self.define(node, node.child_by_field_name("name"), "function", modifiers=["constructor"])

    def on_class(self, node: Node) -> None:
        self.define(node, node.child_by_field_name("name"), "class")

    def on_interface(self, node: Node) -> None:
        self.define(node, node.child_by_field_name("name"), "interface")

    def on_type(self, node: Node) -> None:
        self.define(node, node.child_by_field_name("name"), "type")

    def on_field(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.define(node, name, "field", annotation=self.declared_type(node))

    def on_package(self, node: Node) -> None:
        """Given the package's name. Of several namespaces in a file, the first counts."""
        self.package = self.package or self.plain(*node.byte_range)

    def on_closure(self, node: Node) -> None:
        """An anonymous function or a block: its variables are local, and it belongs to the nearest definition."""
        context = self.context
        if not context.local or context.scope != context.parent:
            self.enter(
                node.start_byte, Context(node.end_byte, context.parent, context.parent, context.owner, False, True)
            )

    def on_guard(self, node: Node) -> None:
        if not self.context.guarded:
            self.enter(node.start_byte, Context(node.end_byte, *self.context[1:-1], guarded=True))

    def on_assign(self, node: Node) -> None:
        target, value = self.sides.get(node.type, ("left", "right"))
        operator = node.child_by_field_name("operator")
        is_plain = operator is None or operator.type in ("=", "??=", "||=")
        self.assign(node.child_by_field_name(target), node.child_by_field_name(value) if is_plain else None)

    def on_target(self, node: Node) -> None:
        """A target whose value has no name, as in a loop."""
        self.assign(node, None)

    def on_raise(self, node: Node) -> None:
        error = part(node, 0)
        self.add_raise(node, self.dotted(error).removesuffix("()") if error else "")
