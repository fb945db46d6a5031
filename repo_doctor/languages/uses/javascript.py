"""JavaScript and TypeScript."""

import re

from repo_doctor.languages.expressions import first_of_type, line_of, part, parts
from repo_doctor.languages.uses.finder import Binder, UseFinder
from repo_doctor.languages.uses.use import Arguments, Binding, Chain, Fate
from repo_doctor.languages.uses.walk import Step

_OWN_THIS = frozenset(
    {"function_declaration", "function_expression", "generator_function", "generator_function_declaration"}
    | {"method_definition", "class_static_block", "field_definition", "public_field_definition"}
)
_FUNCTIONS = _OWN_THIS | {"arrow_function"}
_SIGNATURES = frozenset(
    {"function_signature", "method_signature", "abstract_method_signature", "call_signature", "construct_signature"}
    | {"function_type", "constructor_type", "index_signature", "conditional_type", "tuple_type"}
)
_DECLARATIONS = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature", "class_declaration"}
    | {"abstract_class_declaration", "interface_declaration", "type_alias_declaration", "enum_declaration"}
    | {"internal_module", "module"}
)
_BLOCKS = frozenset({"statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body", "class"})
_PATTERNS = frozenset(
    {("object_pattern", None), ("array_pattern", None), ("rest_pattern", None), ("pair_pattern", "value")}
    | {("assignment_pattern", "left"), ("object_assignment_pattern", "left")}
)
_PARAMETERS = frozenset(
    {("formal_parameters", None), ("arrow_function", "parameter")}
    | {(kind, field) for kind in ("required_parameter", "optional_parameter") for field in ("pattern", "name")}
)
_IMPORTED = frozenset(
    {"import_clause", "namespace_import", "import_specifier", "import_require_clause", "import_alias"}
)
_OTHER_BINDERS = frozenset(
    {(kind, "name") for kind in ("type_parameter", "mapped_type_clause", "index_signature", "class")}
    | {("function_expression", "name"), ("generator_function", "name"), ("catch_clause", "parameter")}
    | {("for_in_statement", "left"), ("infer_type", None)}
)
_ROOTS = frozenset({"identifier", "type_identifier", "shorthand_property_identifier"})
_THROWS = re.compile(r"\b(?:throws|rejects|toThrow\w*)\b")


class JavaScriptUses(UseFinder):
    identifiers = _ROOTS | {
        "property_identifier",
        "private_property_identifier",
        "shorthand_property_identifier_pattern",
    }
    scopes = _FUNCTIONS | _SIGNATURES | _DECLARATIONS | _BLOCKS
    brackets = frozenset({"parenthesized_expression", "non_null_expression"})
    members = {
        "member_expression": ("object", "property"),
        "nested_type_identifier": ("module", "name"),
        "nested_identifier": (0, -1),
    }
    invocations = {"call_expression": "function", "new_expression": "constructor"}
    wrappers = {"parenthesized_expression": 0, "await_expression": 0, "non_null_expression": 0}
    keepers = {("variable_declarator", "value"): "name"}
    fates = {
        ("await_expression", None): "awaited",
        ("expression_statement", None): "dropped",
        **dict.fromkeys((("member_expression", "object"), ("subscript_expression", "object")), "used"),
        **dict.fromkeys((("call_expression", "function"), ("spread_element", None)), "used"),
        **dict.fromkeys(((kind, "condition") for kind in ("if_statement", "while_statement")), "tested"),
        ("ternary_expression", "condition"): "tested",
    }

    def chain(self, dotted: str, at: Step, hops: int = 0) -> Chain:
        if dotted.partition(".")[0] not in ("this", "super"):
            return super().chain(dotted, at, hops)
        function = self.scope_around(at, _OWN_THIS).node
        is_retyped = self.text(part(function, "parameters")).startswith("(this")
        return Chain(
            dotted, (Binding("value" if is_retyped else "parameter", line_of(part(function, "name") or function)),)
        )

    def binder(self, leaf: Step) -> Binder | None:
        line, whole = line_of(leaf.node), leaf
        while whole.place in _PATTERNS:
            whole = whole.parent
        holder = whole.parent
        annotation = self.annotation(part(holder.node, "type")) if whole is leaf else None
        if whole.place in _PARAMETERS:
            return Binder(self.scope_around(leaf), Binding("value", line, annotation))
        if whole.place == ("variable_declarator", "name"):
            scope = self.scope_around(leaf, _FUNCTIONS if holder.parent.type == "variable_declaration" else ())
            value = self.beside(whole, part(holder.node, "value"))
            if value and (value.type in _FUNCTIONS or self.text(value.node).startswith(("require(", "await import("))):
                return Binder(scope, Binding("declaration", line, annotation))
            return Binder(scope, Binding("value", line, annotation), value if whole is leaf else None)
        if leaf.field == "name" and holder.type in _DECLARATIONS:
            return Binder(self.scope_around(holder), Binding("declaration", line))
        if holder.type in _IMPORTED and not (leaf.field == "name" and part(holder.node, "alias")):
            return Binder(self.scope_around(leaf), Binding("declaration", line))
        if leaf.place == ("for_in_statement", "left") and first_of_type(holder.node, "of"):
            return Binder(holder, Binding("element", line), self.beside(leaf, part(holder.node, "right")))
        if whole.place in _OTHER_BINDERS:
            scope = self.scope_around(leaf, ("conditional_type",) if holder.type == "infer_type" else ())
            return Binder(scope, Binding("value", line))
        return None

    def deciding(self, name: str, binders: list[Binder]) -> list[Binder]:
        if not binders or binders[0].binding.annotation:
            return binders
        assigned = re.compile(rf"(?<![\w$.])(?<!const )(?<!let )(?<!var ){re.escape(name)} [|?&]*=[^=>]".encode())
        is_reassigned = assigned.search(self.source, *binders[0].scope.node.byte_range)
        return [*binders, Binder(binders[0].scope, Binding("value", 0))] if is_reassigned else binders

    def spelled(self, whole: Step) -> str | None:
        kind = whole.parent.type
        if whole.type not in self.members and whole.type not in _ROOTS:
            return None
        if kind in _IMPORTED or kind in ("namespace_export", "jsx_closing_element", "jsx_namespace_name"):
            return None
        if kind == "export_specifier" and (whole.field == "alias" or part(whole.parent.parent.parent.node, "source")):
            return None
        is_made = whole.place == ("assignment_expression", "left") and self.language == "javascript"
        if is_made or kind in ("type_predicate", "asserts"):
            return None
        is_tag = kind.startswith("jsx_") and whole.field == "name" and whole.type == "identifier"
        return None if is_tag and not self.text(whole.node)[0].isupper() else super().spelled(whole)

    def arguments(self, call: Step) -> Arguments | None:
        listed = part(call.node, "arguments")
        if listed and listed.type != "arguments":
            return None
        kinds = [each.type for each in parts(listed)]
        spread = kinds.count("spread_element")
        return Arguments(len(kinds) - spread, more_positional=bool(spread))

    def fate(self, value: Step) -> Fate:
        outer = value.parent.node
        operator = self.text(part(outer, "operator"))
        if self.text(part(outer, "property")) in ("then", "catch", "finally") or operator == "void":
            return "awaited"
        if value.place == ("for_in_statement", "right"):
            return "awaited" if first_of_type(outer, "await") else "used"
        if value.parent.type in ("binary_expression", "unary_expression"):
            if operator in ("!", "===", "!==", "==", "!=") or (operator == "&&" and value.field == "left"):
                return "tested"
            return "used" if operator in ("+", "-", "*", "/", "%", "<", ">", "<=", ">=") else "passed"
        return super().fate(value)

    def is_expected_to_fail(self, step: Step) -> bool:
        for inner in step.outward():
            kind, outer = inner.parent.type, inner.parent.node
            if kind == "unary_expression" and self.text(part(outer, "operator")) == "typeof":
                return True
            if kind == "try_statement" and inner.field == "body" and self._loads_module(step):
                return True
            if kind == "call_expression" and _THROWS.search(self.text(part(outer, "function")).rpartition(".")[2]):
                return True
        return False

    def _loads_module(self, step: Step) -> bool:
        statement = next((each for each in step.outward() if each.parent.type == "statement_block"), step)
        return bool(re.search(r"\b(?:require|import)\(", self.text(statement.node)))
