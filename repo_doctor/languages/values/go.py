"""Go as terms."""

from tree_sitter import Node

from repo_doctor.languages.values.shapes import Dialect, pick
from repo_doctor.languages.values.source import Source
from repo_doctor.languages.values.term import Term


def _composite(source: Source, node: Node) -> Term:
    written = "".join(found.type for found in pick(node, "type"))
    body = "body/*" if written else "*"
    if written in ("slice_type", "array_type") or not (written or pick(node, "@keyed_element")):
        return source.shaped(node, f"list {body}")
    return source.shaped(node, f"record {body}" if written == "map_type" else f"record:type {body}")


def _variables(source: Source, node: Node) -> Term:
    names = pick(node, "name+")
    target = names[0] if len(names) == 1 else source.shaped(node, "list name+")
    return source.term(node, "assign", parts=lambda: [target, *pick(node, "value")])


def _range(source: Source, node: Node) -> Term | None:
    return source.shaped(node, "each:=range 0/left 0/right body") if pick(node, "@range_clause") else None


def _identifier(source: Source, node: Node) -> Term | None:
    """The receiver of a method is its `self`."""
    top = source.root.node.child_with_descendant(node)
    receivers = pick(top, "receiver/0/name") if top else []
    is_receiver = receivers and source.text_of(receivers[0]) == source.text_of(node)
    return source.term(node, "self") if is_receiver else None


def _method(source: Source, node: Node) -> Term:
    """A method is the one member of a class of its own, as in Rust's `impl`."""
    owner = source.shaped(node, "class:receiver/0/type")
    owner.unlowered = lambda: [None, source.shaped(node, "function:name parameters body")]
    return owner


DIALECT = Dialect(
    {
        "int_literal": "number:.",
        "interpreted_string_literal rune_literal": "text",
        "literal_element": "through 0",
        "type_conversion_expression": "through operand",
        "type_assertion_expression": "operation:=as operand type",
        "selector_expression": "member:field operand",
        "index_expression": "index operand index",
        "slice_expression": "operation:=slice *",
        "inc_statement": "operation:=++ 0",
        "dec_statement": "operation:=-- 0",
        "expression_list": "group *",
        "keyed_element": "pair 0 1",
        "variadic_argument": "spread 0",
        "send_statement": "call:=send channel value",
        "short_var_declaration assignment_statement": "assign:operator left right",
        "for_statement": "loop @for_clause/condition @for_clause/initializer @for_clause/update ...",
        "block": "block @statement_list/*",
        "expression_switch_statement type_switch_statement": "switch value ...",
        "expression_case default_case type_case": "arm value ...",
        "statement_list": "block *",
        "defer_statement": "other:=defer 0",
        "parameter_list": "list */name+",
        "function_declaration func_literal": "function:name parameters body",
        "type_spec": "class:name - type/@field_declaration_list/*",
    },
    special={
        **dict.fromkeys(("composite_literal", "literal_value"), _composite),
        **dict.fromkeys(("var_spec", "const_spec", "field_declaration"), _variables),
        "for_statement": _range,
        "identifier": _identifier,
        "method_declaration": _method,
    },
    raising=("panic",),
    lenient_lookup=True,
)
