"""C and C++ as terms."""

from tree_sitter import Node

from repo_doctor.languages.values.shapes import Dialect, pick
from repo_doctor.languages.values.source import Source
from repo_doctor.languages.values.term import Term

_MOST_DECLARATORS = 8


def _function(source: Source, node: Node) -> Term:
    """A method defined outside its class is the one member of a class of its own."""
    path = "declarator"
    for _ in range(_MOST_DECLARATORS):
        if pick(node, f"{path}/parameters"):
            break
        path += "/declarator" if pick(node, f"{path}/declarator") else "/-1"
    function = source.shaped(node, f"function:{path}/declarator {path}/parameters @field_initializer_list body")
    if not pick(node, f"{path}/declarator/scope"):
        return function
    owner = source.shaped(node, f"class:{path}/declarator/scope")
    owner.unlowered = lambda: [None, function]
    return owner


def _declaration(source: Source, node: Node) -> Term:
    """`T a, b = 1, c(2)` is three assignments, the last of a construction."""

    def assignment(declarator: Node) -> Term:
        # Inside a function, what parses as the declaration of another is a construction from plain names.
        is_local = node.parent is not None and node.parent.type == "compound_statement"
        if pick(declarator, "@argument_list|parameters" if is_local else "@argument_list"):
            construction = source.shaped(node, "call:type")
            construction.unlowered = lambda: [None, *pick(declarator, "value/*|parameters/*/type")]
            return source.term(node, "assign", parts=lambda: [*pick(declarator, "declarator"), construction])
        if declarator.type == "init_declarator":
            return source.shaped(declarator, "assign declarator value")
        return source.term(declarator, "assign", parts=lambda: [declarator, *pick(node, "default_value")])

    defined = pick(node, "type") if pick(node, "type/body") else []
    return source.term(node, "other", parts=lambda: [*defined, *map(assignment, pick(node, "declarator+"))])


def _initializer(source: Source, node: Node) -> Term | None:
    return source.shaped(node, "record *") if pick(node, "@initializer_pair") else None


def _field_initializer(source: Source, node: Node) -> Term:
    (name,) = pick(node, "0")
    field = source.shaped(name, "member:.")
    field.unlowered = lambda: [source.term(name, "self")]
    return source.term(node, "assign", parts=lambda: [field, *pick(node, "-1/*")[:1]])


def _new(source: Source, node: Node) -> Term | None:
    return source.shaped(node, "call:=new[] - declarator/length") if pick(node, "declarator/length") else None


def _macro_value(source: Source, node: Node) -> Term:
    written = source.text_of(node).split("/*")[0].strip("() ")
    if written.startswith('"'):
        return source.term(node, "text", written.strip('"'))
    return source.term(node, "number" if written[:1].isdigit() else "other", written)


DIALECT = Dialect(
    {
        "namespace_identifier": "name:.",
        "pointer_declarator array_declarator": "through declarator",
        "reference_declarator field_designator": "through -1",
        "condition_clause compound_literal_expression": "through value",
        "template_function template_method": "through name",
        "pointer_expression": "operation:operator argument",
        "sizeof_expression": "operation:=sizeof *",
        "field_expression": "member:field argument",
        "qualified_identifier": "member:name scope",
        "subscript_expression": "index argument index|indices/0",
        "new_expression": "call:type - arguments/*",
        "delete_expression": "call:=free - -1",
        "initializer_list structured_binding_declarator": "list *",
        "initializer_pair": "pair designator value",
        "parameter_declaration optional_parameter_declaration": "assign declarator default_value",
        "preproc_def": "assign name value",
        "for_range_loop": "each declarator right body",
        "lambda_expression": "function declarator/parameters body",
        "struct_specifier class_specifier": "class:name - body/*",
        "function_declarator": "other",
    },
    special={
        **dict.fromkeys(("declaration", "field_declaration"), _declaration),
        "function_definition": _function,
        "initializer_list": _initializer,
        "field_initializer": _field_initializer,
        "new_expression": _new,
        "preproc_arg": _macro_value,
    },
    raising=("abort",),
    implicit_self=True,
)
