"""Go."""

from repo_doctor.core.outline import OPAQUE
from repo_doctor.languages.expressions import first_of_type, line_of, part, parts
from repo_doctor.languages.uses.finder import Binder, UseFinder
from repo_doctor.languages.uses.use import Arguments, Binding, Form
from repo_doctor.languages.uses.walk import Step

_FUNCTIONS = frozenset({"function_declaration", "method_declaration", "func_literal", "function_type", "method_elem"})
_BLOCKS = frozenset(
    {"block", "if_statement", "for_statement", "expression_switch_statement", "type_switch_statement"}
    | {"expression_case", "type_case", "default_case", "communication_case"}
)
_PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration", "type_parameter_declaration")
_DECLARING = frozenset({("range_clause", "left"), ("type_switch_statement", "alias"), ("receive_statement", "left")})
_ASSIGNED = frozenset({("short_var_declaration", "right"), ("assignment_statement", "right")})


class GoUses(UseFinder):
    identifiers = frozenset({"identifier", "type_identifier", "field_identifier", "package_identifier"})
    scopes = _FUNCTIONS | _BLOCKS | {"type_spec", "type_alias"}
    members = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
    invocations = {"call_expression": "function", "composite_literal": "type"}
    wrappers = {"parenthesized_expression": 0, "unary_expression": "operand", "generic_type": "type"}

    def binder(self, leaf: Step) -> Binder | None:
        line, holder = line_of(leaf.node), leaf.parent
        if leaf.field == "name" and holder.type in _PARAMETERS:
            written = self.annotation(part(holder.node, "type"))
            annotation = {_PARAMETERS[0]: written, _PARAMETERS[1]: f"[]{written}"}.get(holder.type)
            scope = self.scope_around(leaf)
            # An ordinary parameter does not hide a package from the rest of the signature.
            start = 0 if holder.type == _PARAMETERS[2] else (part(scope.node, "body") or holder.node).start_byte
            is_seen = start == 0 or part(scope.node, "body") is not None
            return Binder(scope, Binding("value", line, annotation), None, start if is_seen else scope.node.end_byte)
        if leaf.field == "name" and holder.type in ("var_spec", "const_spec"):
            values = parts(part(holder.node, "value"))
            value = self.beside(leaf, values[0]) if values and part(holder.node, "name") == leaf.node else None
            binding = Binding("value", line, self.annotation(part(holder.node, "type")))
            return Binder(self.scope_around(leaf), binding, value, holder.node.end_byte)
        if leaf.field == "name" and holder.type in ("type_spec", "type_alias", "function_declaration"):
            return Binder(self.scope_around(holder), Binding("value", line), None, leaf.node.start_byte)
        if holder.type == "expression_list":
            return self._listed_binder(leaf)
        if holder.parent.type == "type_arguments" and any(step.field == "receiver" for step in leaf.outward()):
            return Binder(self.scope_around(leaf), Binding("value", line))
        return None

    def _listed_binder(self, leaf: Step) -> Binder | None:
        names, statement = leaf.parent, leaf.parent.parent.node
        binding = Binding("value", line_of(leaf.node))
        if names.place == ("short_var_declaration", "left"):
            values = parts(part(statement, "right"))[parts(names.node).index(leaf.node) :]
            if values and values[0].type == "type_assertion_expression":
                binding = binding._replace(annotation=self.annotation(part(values[0], "type")))
            return Binder(
                self.scope_around(leaf), binding, self.beside(names, values[0] if values else None), statement.end_byte
            )
        if names.place in _DECLARING and first_of_type(statement, ":="):
            end = (part(statement, "value") or statement).end_byte
            if names.parent.type == "range_clause" and parts(names.node)[1:] == [leaf.node]:
                return Binder(
                    self.scope_around(leaf),
                    binding._replace(kind="element"),
                    self.beside(names, part(statement, "right")),
                    end,
                )
            return Binder(self.scope_around(leaf), binding, None, end)
        return None

    def deciding(self, name: str, binders: list[Binder]) -> list[Binder]:
        return binders[:1]

    def spelled(self, whole: Step) -> str | None:
        if whole.type == "field_identifier" or whole.parent.type in ("package_clause", "import_spec"):
            return None
        if self.form(whole) == "key":
            literal = whole.parent.parent.parent.parent
            owner = self.dotted(part(literal.node, "type")) if literal.type == "composite_literal" else OPAQUE
            return f"{owner}().{self.text(whole.node)}" if owner != OPAQUE else None
        return super().spelled(whole)

    def form(self, leaf: Step) -> Form:
        pair = leaf.parent.parent
        is_first = pair.type == "keyed_element" and part(pair.node, 0) == leaf.parent.node
        return "key" if is_first and leaf.type == "identifier" else "code"

    def arguments(self, call: Step) -> Arguments | None:
        if call.type != "call_expression":
            return None
        kinds = [each.type for each in parts(part(call.node, "arguments"))]
        results = None
        if call.parent.place in _ASSIGNED and len(parts(call.parent.node)) == 1:
            results = len(parts(part(call.parent.parent.node, "left")))
        # A lone call may give several values.
        is_open = kinds == ["call_expression"] or "variadic_argument" in kinds
        return Arguments(len(kinds) - ("variadic_argument" in kinds), more_positional=is_open, results=results)
