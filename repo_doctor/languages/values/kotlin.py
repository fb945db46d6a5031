"""Kotlin as terms."""

from tree_sitter import Node

from repo_doctor.languages.values.shapes import Dialect, pick
from repo_doctor.languages.values.source import Source
from repo_doctor.languages.values.term import Term


def _call(source: Source, node: Node) -> Term:
    """The grammar takes `f(a) { b }` for a call of the result of `f(a)`."""
    if pick(node, "@annotated_lambda") and pick(node, "@call_expression"):
        return source.shaped(node, "invoke 0/0 0/@value_arguments/* @annotated_lambda")
    return source.shaped(node, "invoke 0 @value_arguments/* @annotated_lambda")


def _argument(source: Source, node: Node) -> Term | None:
    return source.shaped(node, "pair 0 -1") if pick(node, "@=") else None


def _declaration(source: Source, node: Node) -> Term:
    target = pick(node, "@variable_declaration|@multi_variable_declaration|@identifier")[:1]
    value = [sign.next_named_sibling for sign in pick(node, "@=")]
    return source.term(node, "assign", parts=lambda: [*target, *value])


def _parameter(source: Source, node: Node) -> Term:
    """Its default is not a child, but follows it."""
    sign = node.next_sibling
    default = sign.next_named_sibling if sign and sign.type == "=" else None
    return source.term(node, "assign", parts=lambda: [*pick(node, "0"), default])


DIALECT = Dialect(
    {
        "multiline_string_literal": "text",
        "value_argument annotated_lambda when_subject function_body": "through -1",
        "interpolation variable_declaration": "through 0",
        "as_expression": "operation:=as left right",
        "navigation_expression": "member:-1 0",
        "index_expression": "index 0 1",
        "range_expression": "operation:=..= *",
        "in_expression": "operation:=in *",
        "infix_expression": "operation:1 0 2",
        "assignment": "assign:operator left right",
        "for_statement": "each 0 1 ...",
        "if_expression": "if condition ...",
        "when_expression": "switch @when_subject @when_entry",
        "when_entry": "arm condition -1",
        "multi_variable_declaration lambda_parameters class_parameters": "list *",
        "function_value_parameters": "list @parameter",
        "function_declaration": "function:name @function_value_parameters @function_body",
        "secondary_constructor": "function:=constructor @function_value_parameters @block",
        "lambda_literal": "function @lambda_parameters ...",
        "class_declaration object_declaration": "class:name @primary_constructor/@class_parameters @class_body/*",
        "import": "import",
    },
    special={
        **dict.fromkeys(("property_declaration", "class_parameter"), _declaration),
        "call_expression": _call,
        "value_argument": _argument,
        "parameter": _parameter,
    },
    raising=("error",),
    implicit_self=True,
)
