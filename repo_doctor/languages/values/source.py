"""Lowers one file's syntax tree to terms, by its language's shapes."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from itertools import islice
from typing import cast

from tree_sitter import Node

from repo_doctor import languages
from repo_doctor.languages.expressions import parts
from repo_doctor.languages.values.shapes import Dialect, Shape, pick, pick_parts, shape_of, shapes_of
from repo_doctor.languages.values.term import Kind, Parts, Term

_SHARED_DIALECTS = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}
_RESERVED: dict[str, Kind] = {
    **dict.fromkeys(("self", "this", "cls", "Self"), "self"),
    **dict.fromkeys(("None", "null", "NULL", "nullptr", "undefined"), "null"),
    **dict.fromkeys(("true", "false"), "boolean"),
}
_INTERPOLATIONS = ("interpolation", "template_substitution", "variable_name", "member_access_expression")
_QUOTED = re.compile(r"""[A-Za-z@$]{0,3}#*("{3}|'{3}|["'`])(.*)\1#*""", re.DOTALL)
_LONGEST_TEXT = 2000
_BYTES_A_TERM = 120
_MOST_WRAPPERS = 30
_MOST_MENTIONS = 80
_MOST_ON_A_LINE = 400
_MOST_PUNCTUATION = 2


@cache
def _dialect(language: str) -> tuple[Dialect, dict[str, str]]:
    dialect: Dialect = import_module(f"{__package__}.{_SHARED_DIALECTS.get(language, language)}").DIALECT
    return dialect, shapes_of(dialect)


class Source:
    def __init__(self, path: str, language: str, text: str) -> None:
        """Raises `Unparsable`."""
        self.path = path
        self.language = language
        self.dialect, self._shapes = _dialect(language)
        self._bytes = text.encode(errors="replace")
        self.effort = len(self._bytes) // _BYTES_A_TERM
        """The work done so far, in units of about what one term costs to lower."""
        self._at_line: dict[int, list[Term]] = {}
        self._mentions: dict[tuple[str, Term], list[Term]] = {}
        top = languages.parse(language, self.dialect.prepare(text)).root_node
        self.root = self.term(top, "block", parts=lambda: parts(top))

    def at_line(self, line: int) -> list[Term]:
        """The terms that touch a line, outermost first."""
        if line not in self._at_line:
            found = [self.root]
            for term in islice(found, _MOST_ON_A_LINE):
                found += term.parts_where(lambda node: node.start_point[0] < line <= node.end_point[0] + 1)
            self._at_line[line] = [term for term in found[1:_MOST_ON_A_LINE] if term]
        return self._at_line[line]

    def mentions(self, name: str, within: Term | None = None) -> list[Term]:
        """The terms with this name: variables, members, calls, definitions, and text such as a key."""
        within = within or self.root
        if (name, within) not in self._mentions:
            offsets = islice(self._offsets(name.encode(errors="replace"), within), _MOST_MENTIONS)
            found = (_named_at(within, offset, name) for offset in offsets)
            self._mentions[name, within] = list(dict.fromkeys(filter(None, found)))
            self.effort += 1
        return self._mentions[name, within]

    def _offsets(self, word: bytes, within: Term) -> Iterator[int]:
        """Where a whole word stands, outside comments and prose."""
        start = self._bytes.find(word, within.start, within.end) if word else -1
        while start >= 0:
            end = start + len(word)
            token = self.root.node.descendant_for_byte_range(start, end)
            if token and token.end_byte - token.start_byte <= len(word) + _MOST_PUNCTUATION:
                self.effort += 1
                yield start
            start = self._bytes.find(word, end, within.end)

    def text_of(self, node: Node) -> str:
        return self._bytes[node.start_byte : min(node.end_byte, node.start_byte + _LONGEST_TEXT)].decode(
            errors="ignore"
        )

    def term(self, node: Node, kind: Kind, name: str = "", parts: Callable[[], Parts] = tuple) -> Term:
        return Term(self, node, kind, name, parts)

    def lower(self, node: Node) -> Term:
        self.effort += 1
        for _ in range(_MOST_WRAPPERS):
            if (special := self.dialect.special.get(node.type)) and (term := special(self, node)) is not None:
                return term
            shape = shape_of(self._shapes.get(node.type, "other *"))
            if shape.kind not in ("through", "group"):
                return self._built(node, shape)
            inner = [found for found in pick_parts(node, shape.parts) if found]
            if len(inner) != 1:
                return self.shaped(node, "list *" if shape.kind == "group" else "other *")
            node = inner[0]
        return self.term(node, "other")

    def shaped(self, node: Node, notation: str) -> Term:
        return self._built(node, shape_of(notation))

    def _built(self, node: Node, shape: Shape) -> Term:
        if shape.kind == "text":
            return self._text(node)
        if shape.kind == "invoke":
            return self._raising(self._invocation(node, shape))
        term = self.term(node, cast(Kind, shape.kind), parts=lambda: pick_parts(node, shape.parts))
        if shape.name.startswith("="):
            term.name = shape.name[1:]
        elif shape.name and (named := pick(node, shape.name)):
            term.anchor = named[0]
            term.name = self.text_of(named[0]) if term.kind in ("operation", "assign") else self._name(named[0])
        if term.kind == "name":
            term.kind = _RESERVED.get(term.name, "name")
        return self._raising(term)

    def _name(self, node: Node) -> str:
        """The last part of a qualified name, without its sigil or type arguments."""
        written = self.text_of(node)
        if written.isidentifier() or written[:1].isdigit() or written[:1] in "-.":
            return written
        return re.split(r"::|[.\\]", re.split(r"[<\[(]", written)[0])[-1].strip("$*&@: ")

    def _text(self, node: Node) -> Term:
        written = self.text_of(node)
        content = quoted[2] if (quoted := _QUOTED.fullmatch(written)) else written.strip(":")
        filled = [child for child in node.named_children if child.type in _INTERPOLATIONS]
        return self.term(node, "template" if filled else "text", content, lambda: filled)

    def _invocation(self, node: Node, shape: Shape) -> Term:
        written, *arguments = pick_parts(node, shape.parts)
        if written is None or written.type == node.type:
            return self.term(node, "call", parts=lambda: [written, *arguments])
        callee = self.lower(written)
        if callee.kind not in ("name", "member"):
            return self.term(node, "call", parts=lambda: [callee, *arguments])
        call = self.term(node, "call", callee.name, lambda: [next(iter(callee.unlowered()), None), *arguments])
        call.anchor = callee.anchor
        return call

    def _raising(self, term: Term) -> Term:
        if term.kind == "call" and term.name in self.dialect.raising:
            term.kind = "raise"
        return term


def _named_at(within: Term, offset: int, name: str) -> Term | None:
    inner = within.innermost(offset)
    candidates = (inner, inner.parent) if inner.parent else (inner,)
    return next((term for term in candidates if term.name == name and offset in range(*term.anchor.byte_range)), None)
