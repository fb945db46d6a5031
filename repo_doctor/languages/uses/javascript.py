"""JavaScript and TypeScript."""

import re

from tree_sitter import Node

from repo_doctor.languages.expressions import first_of_type, line_of, part, parts
from repo_doctor.languages.uses.finder import Binder, UseFinder
from repo_doctor.languages.uses.use import Arguments, Binding, Chain, Fate, Use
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
_ROOTS = frozenset({"identifier", "type_identifier", "shorthand_property_identifier", "super"})
_KEYS = frozenset({("object_pattern", None), ("pair_pattern", "key")})
_VISITORS = frozenset({"map", "forEach", "filter", "find", "findIndex", "findLast", "some", "every", "flatMap"})
_NEED_VALUES = frozenset(
    {"JSON.stringify", "JSON.parse", "String", "Number", "parseInt", "parseFloat", "Object.keys", "Object.values"}
    | {"Object.entries", "Array.from"}
)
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
    subscripts = {"subscript_expression": "object"}
    keepers = {("variable_declarator", "value"): "name"}
    fates = {
        ("await_expression", None): "awaited",
        ("expression_statement", None): "dropped",
        **dict.fromkeys((("member_expression", "object"), ("subscript_expression", "object")), "used"),
        **dict.fromkeys((("call_expression", "function"), ("spread_element", None)), "used"),
        ("template_substitution", None): "used",
        **dict.fromkeys(((kind, "condition") for kind in ("if_statement", "while_statement")), "tested"),
        ("ternary_expression", "condition"): "tested",
    }

    def last_link(self, node: Node) -> tuple[Node | None, str]:
        if node.type == "as_expression":
            declared = part(node, 1)
            return (declared, "()") if declared and declared.type.endswith("type_identifier") else (None, "")
        return super().last_link(node)

    def use_of(self, leaf: Step) -> Use | None:
        """A key of a pattern reads a member of what is taken apart."""
        if leaf.place not in _KEYS:
            return super().use_of(leaf)
        source = self._bound_to(leaf.parent if leaf.field is None else leaf.parent.parent)
        has_default = leaf.field == "key" and first_of_type(leaf.parent.node, "assignment_pattern")
        if not source or source.binding.kind != "value" or has_default:
            return None
        chain = Chain(f"{{}}.{self.text(leaf.node)}", (self.with_value(source),))
        return Use(line_of(leaf.node), chain, offset=leaf.node.start_byte)

    def use_in_text(self, leaf: Step) -> Use | None:
        call = leaf.parent.parent.parent
        if leaf.type != "string_fragment" or call.type != "call_expression":
            return None
        given = parts(leaf.parent.parent.node)
        if given[1:2] != [leaf.parent.node] or not self.dotted(self.callee(call.node)).endswith(".spyOn"):
            return None
        dotted = self.plain(*given[0].byte_range)
        chain = self.chain(f"{dotted}.{self.text(leaf.node)}", leaf)
        return Use(line_of(leaf.node), chain, "patched", fate="used", offset=leaf.node.start_byte) if dotted else None

    def chain(self, dotted: str, at: Step, hops: int = 0) -> Chain:
        if dotted.partition(".")[0] not in ("this", "super"):
            return super().chain(dotted, at, hops)
        function = self.scope_around(at, _OWN_THIS).node
        is_retyped = self.text(part(function, "parameters")).startswith("(this")
        return Chain(
            dotted, (Binding("value" if is_retyped else "parameter", line_of(part(function, "name") or function)),)
        )

    def binder(self, leaf: Step) -> Binder | None:
        line, whole, then = line_of(leaf.node), leaf, ""
        while whole.place in _PATTERNS:
            whole = whole.parent
        if whole is not leaf and leaf.parent is whole and whole.type == "object_pattern":
            then = f".{self.text(leaf.node)}"
        if found := self._bound_to(whole):
            is_known = whole is leaf or then or found.binding.kind == "declaration"
            binding = found.binding._replace(line=line, then=found.binding.then + then)
            return found._replace(binding=binding) if is_known else Binder(found.scope, Binding("value", line))
        holder = whole.parent
        if leaf.field == "name" and holder.type in _DECLARATIONS:
            return Binder(self.scope_around(holder), Binding("declaration", line))
        if holder.type in _IMPORTED and not (leaf.field == "name" and part(holder.node, "alias")):
            return Binder(self.scope_around(leaf), Binding("declaration", line))
        if whole.place in _OTHER_BINDERS:
            scope = self.scope_around(leaf, ("conditional_type",) if holder.type == "infer_type" else ())
            return Binder(scope, Binding("value", line))
        return None

    def _bound_to(self, target: Step) -> Binder | None:
        """What a whole name or pattern gets, as a parameter, a variable or a loop's."""
        line, holder = line_of(target.node), target.parent
        annotation = self.annotation(part(holder.node, "type"))
        if target.place in _PARAMETERS:
            function = self.scope_around(target)
            listed = None if annotation else self._visited(function, target)
            return Binder(function, Binding("value", line, annotation, then="[*]" if listed else ""), listed)
        if target.place == ("variable_declarator", "name"):
            scope = self.scope_around(target, _FUNCTIONS if holder.parent.type == "variable_declaration" else ())
            value = self.beside(target, part(holder.node, "value"))
            if value and (value.type in _FUNCTIONS or self.text(value.node).startswith(("require(", "await import("))):
                return Binder(scope, Binding("declaration", line, annotation if target.type == "identifier" else None))
            return Binder(scope, Binding("value", line, annotation), value)
        if target.place == ("for_in_statement", "left") and first_of_type(holder.node, "of"):
            return Binder(holder, Binding("value", line, then="[*]"), self.beside(target, part(holder.node, "right")))
        return None

    def _visited(self, function: Step, parameter: Step) -> Step | None:
        """The list, if this is the first parameter of the function in `list.map(...)` or the like."""
        callee = part(function.parent.parent.node, "function") if function.parent.type == "arguments" else None
        listed, method = self.split(callee) if callee else (None, None)
        first = part(function.node, "parameter") or part(part(function.node, "parameters") or function.node, 0)
        is_first = first is not None and first.start_byte == parameter.node.start_byte
        return self.beside(function, listed) if is_first and self.text(method) in _VISITORS else None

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
        if value.parent.type == "arguments" and self.dotted(part(value.parent.parent.node, "function")) in _NEED_VALUES:
            return "used"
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
