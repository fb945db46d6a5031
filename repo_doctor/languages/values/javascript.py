"""JavaScript and TypeScript as terms."""

from tree_sitter import Node

from repo_doctor.languages.values.shapes import Dialect, pick
from repo_doctor.languages.values.source import Source
from repo_doctor.languages.values.term import Term


def _function(source: Source, node: Node) -> Term:
    """A function with no name of its own takes that of the variable or key that it is given to."""
    function = source.shaped(node, "function:name parameters|parameter body")
    holder = node.parent
    if not function.name and holder and holder.type != "for_in_statement":
        names = pick(holder, "name|key|property|left/property") if node in pick(holder, "value|right") else []
        function.name = source.text_of(names[0]) if names else ""
    return function


def _export(source: Source, node: Node) -> Term | None:
    """A default export is the module's result."""
    return source.shaped(node, "return value") if pick(node, "value") else None


DIALECT = Dialect(
    {
        "private_property_identifier": "name:.",
        "shorthand_property_identifier shorthand_property_identifier_pattern": "name:.",
        "template_string": "text",
        "template_substitution as_expression satisfies_expression non_null_expression": "through 0",
        "computed_property_name": "other 0",
        "member_expression": "member:property object",
        "subscript_expression": "index object index",
        "new_expression": "invoke constructor arguments/*",
        "spread_element rest_pattern": "spread 0",
        "array array_pattern": "list *",
        "object object_pattern": "record *",
        "pair_pattern": "pair key value",
        "augmented_assignment_expression assignment_pattern object_assignment_pattern": "assign:operator left right",
        "required_parameter optional_parameter": "assign pattern value",
        "field_definition public_field_definition": "assign property|name value",
        "for_in_statement": "each:operator left right body",
        "yield_expression": "yield 0",
        "method_definition generator_function_declaration": "function:name parameters body",
        "class abstract_class_declaration": "class:name - body/*",
        "type_annotation interface_declaration type_alias_declaration": "other",
    },
    special={"arrow_function": _function, "function_expression": _function, "export_statement": _export},
    lenient_lookup=True,
)
