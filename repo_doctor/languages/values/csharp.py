"""C# as terms."""

from tree_sitter import Node

from repo_doctor.languages.values.shapes import Dialect, pick
from repo_doctor.languages.values.source import Source
from repo_doctor.languages.values.term import Term


def _argument(source: Source, node: Node) -> Term | None:
    return source.shaped(node, "pair name -1") if pick(node, "name") else None


def _declaration(source: Source, node: Node) -> Term:
    value = [sign.next_named_sibling for sign in pick(node, "@=")] or pick(node, "value/0")
    accessors = [source.term(node, "absent")] * (not value) + pick(node, "accessors")
    disposed = (holder := node.parent and node.parent.parent) and pick(holder, "@using")
    return source.term(node, "assign", "with" if disposed else "", lambda: [*pick(node, "name|0"), *value, *accessors])


def _creation(source: Source, node: Node) -> Term:
    entries = pick(node, "@initializer_expression/*")
    if not entries:
        return source.shaped(node, "call:type - @argument_list/*")
    if entries[0].type not in ("assignment_expression", "initializer_expression"):
        return source.shaped(node, "list @initializer_expression/*")
    record = source.shaped(node, "record:type" if _sets_field(entries[0]) else "record")
    record.unlowered = lambda: [source.shaped(entry, "pair 0 -1") for entry in entries]
    return record


def _sets_field(entry: Node) -> bool:
    return any(target.type == "identifier" for target in pick(entry, "left"))


DIALECT = Dialect(
    {
        "implicit_parameter": "name:.",
        "generic_name": "name:0",
        "real_literal": "number:.",
        "verbatim_string_literal interpolated_string_expression": "text",
        "interpolation": "through 1",
        "argument declaration_expression arrow_expression_clause": "through -1",
        "element_binding_expression collection_element expression_element": "through 0",
        "cast_expression": "operation:=as value type",
        "member_access_expression": "member:name expression",
        "conditional_access_expression": "member:-1/name condition",
        "element_access_expression": "index expression subscript/0",
        "invocation_expression": "invoke function arguments/*",
        "prefix_unary_expression postfix_unary_expression": "operation:@!|@-|@++|@-- 0",
        "initializer_expression collection_expression tuple_expression parenthesized_variable_designation": "list *",
        "implicit_array_creation_expression": "through -1",
        "array_creation_expression": "call:=new[] - type/rank/* @initializer_expression",
        "foreach_statement": "each left right body",
        "switch_expression": "switch *",
        "switch_expression_arm": "arm *",
        "yield_statement": "yield 0",
        "parameter_list": "list @parameter",
        "lambda_expression local_function_statement": "function:name parameters body",
        "class_declaration struct_declaration record_declaration": "class:name @parameter_list body/*",
        "using_directive": "import",
    },
    special={
        **dict.fromkeys(("variable_declarator", "property_declaration", "parameter"), _declaration),
        **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _creation),
        "argument": _argument,
    },
    implicit_self=True,
)
