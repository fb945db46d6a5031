"""The parameters that a call is held to."""

import re
from typing import NamedTuple

from repo_doctor.analysis.breakage.guesses import guessed_method
from repo_doctor.analysis.breakage.records import record_fields
from repo_doctor.analysis.breakage.side import Side
from repo_doctor.analysis.breakage.signatures import Misfit, misfit
from repo_doctor.core.outline import SCRIPTS, TOP_LEVEL, Parameter
from repo_doctor.index.index import Located
from repo_doctor.index.resolution import Meaning
from repo_doctor.index.resolution.results import result_count
from repo_doctor.index.resolution.table import CALLABLES, MOST_OVERLOADS
from repo_doctor.languages.uses.use import Arguments, Use

_LONGEST_ANNOTATION = 300
"""Outlines cut longer ones short."""


class Callee(NamedTuple):
    target: Located
    forms: tuple[tuple[Parameter, ...], ...]
    """One for each overload, without the receiver."""
    certain: bool
    """The call reaches it, and no decorator stands between."""
    is_virtual: bool = False
    """A subclass's method may run instead."""
    is_guess: bool = False
    results: int | None = None
    barrier: Misfit | None = None
    """What keeps this call from reaching it, whatever the arguments."""

    def misfit(self, arguments: Arguments) -> Misfit | None:
        found = [misfit(form, arguments) for form in self.forms]
        if self.barrier or all(found):
            return self.barrier or found[0]
        is_other = self.results is not None and arguments.results not in (None, self.results)
        return Misfit("results", number=self.results or 0) if is_other else None


def callee_of(side: Side, path: str, use: Use) -> Callee | None:
    named = side.meaning(path, use)
    if named.certain and named.definition and "property" in named.definition.definition.modifiers:
        return Callee(named.definition, ((),), certain=named.bound, barrier=Misfit("property"))
    meaning = side.names.values.called(named)
    if meaning.kind == "module" and meaning.module and meaning.certain and side.language(path) == "javascript":
        member = side.names.attribute(meaning, use.name, side.names.linker(path)).definition
        is_listed = member and side.table(meaning.module.path).matches(r"module\.exports = \{")
        return Callee(member, ((),), certain=True, barrier=Misfit("module")) if member and is_listed else None
    target = meaning.definition
    if not target or not named.certain:
        return None
    if named.definition and named.definition.definition.kind == "field":
        # Whether a function that is kept in a field gets a receiver depends on where it was put there.
        return None
    is_aliased = named.kind == "definition" and named.targets != meaning.targets
    if target.definition.kind == "class":
        found = _constructor(side, target)
        found = found and found._replace(is_virtual=use.name == "cls")
    else:
        found = _function(side, meaning, is_virtual=meaning.bound and not use.chain.dotted.startswith("super"))
        found = found and found._replace(barrier=_barrier(side, path, use, meaning))
    return found and found._replace(certain=found.certain and meaning.certain and not is_aliased)


def guessed_callee(side: Side, path: str, use: Use) -> Callee | None:
    method = guessed_method(side, path, use)
    if not method or "property" in method.targets[0].definition.modifiers:
        return None
    found = _function(side, method, is_virtual=True)
    return found and found._replace(certain=False, is_guess=True)


def _barrier(side: Side, path: str, use: Use, method: Meaning) -> Misfit | None:
    owner, modifiers = method.owner, {word for each in method.targets for word in each.definition.modifiers}
    if not owner or owner.definition.kind != "class" or side.language(path) not in SCRIPTS:
        return None
    if any(each.definition.parent == TOP_LEVEL for each in method.targets):
        return None
    if not method.bound and "static" not in modifiers and not re.search(r"^super\b|\bprototype\b", use.chain.dotted):
        return Misfit("instance")
    is_hidden = "private" in modifiers and path != method.targets[0].path and side.language(path) != "javascript"
    return Misfit("private") if is_hidden else None


def _function(side: Side, meaning: Meaning, *, is_virtual: bool) -> Callee | None:
    target, language = meaning.definition, side.language(meaning.targets[0].path)
    if not target or any(each.definition.kind not in CALLABLES for each in meaning.targets):
        return None
    if len(overloads := list(meaning.targets)) >= MOST_OVERLOADS:
        return None
    if language == "python":
        overloads = [each for each in overloads if "declaration" not in each.definition.modifiers] or overloads
    elif language in ("typescript", "tsx"):
        if any(_has_declared_type(side, each) for each in overloads):
            return None
        overloads = [each for each in overloads if "declaration" in each.definition.modifiers] or overloads
    elif language == "go" and target.definition.kind == "method" and not meaning.bound:
        return None
    elif language in ("java", "csharp") and meaning.owner and "constructor" not in target.definition.modifiers:
        lineage = side.names.classes.lineage(meaning.owner)
        if len(lineage.classes) < len(lineage.order):
            return None
        overloads = [each for base in lineage.classes for each in side.names.classes.own(base, target.definition.name)]
    linker = side.names.linker(target.path)
    is_declared = language in ("typescript", "tsx")  # There no decorator can change what a function takes.
    certain = all(
        (is_declared or linker.is_as_written(each.definition)) and not side.table(each.path).outline.broken
        for each in overloads
    )
    certain &= target.definition.symbol not in side.table(target.path).attributes or language != "python"
    forms = tuple(without_receiver(side, each, bound=meaning.bound) for each in overloads)
    is_counted = len(forms) == 1 and len(target.definition.annotation or "") <= _LONGEST_ANNOTATION
    results = result_count(side.table(target.path), target.definition) if is_counted else None
    return Callee(target, forms, certain, is_virtual and language in ("python", "javascript"), results=results)


def without_receiver(side: Side, function: Located, *, bound: bool = True) -> tuple[Parameter, ...]:
    definition = function.definition
    is_listed = definition.parameters and definition.parameters[0].name == definition.receiver
    is_given = bound or "classmethod" in definition.decorators or definition.name == "__init_subclass__"
    return (
        definition.parameters[1:] if is_listed and is_given and definition.name != "__new__" else definition.parameters
    )


def _has_declared_type(side: Side, function: Located) -> bool:
    """In `const f: Handler = () => {}` it is the type that says what `f` takes, as it may for an object's method."""
    owner = side.resolver.owner(function)
    if function.definition.kind == "method" and not (owner and owner.definition.kind in ("class", "interface", "type")):
        return True
    written = side.text_of(function)
    name = re.escape(function.definition.name)
    return bool(
        re.match(rf"[\w\s]*{name}[?!]? ?:", written)
        or (re.match(rf"[\w\s]*{name} ?=", written) and re.search(r"\) (?:as|satisfies) [^\n]*$", written))
    )


def _constructor(side: Side, of: Located) -> Callee | None:
    if side.language(of.path) == "go":
        return None
    classes = side.names.classes.lineage(of).classes
    found = side.resolver.constructor(Meaning("definition", (of,), certain=True))
    if side.language(of.path) == "python":
        owner = side.resolver.owner(found.targets[0]) if found.targets else None
        nearer = classes[: classes.index(owner)] if owner in classes else classes
        if any(_takes_part_in_making(side, each) for each in classes):
            return None
        if not owner or any(each.definition.decorators for each in nearer):
            fields = record_fields(side, of)
            return Callee(of, (fields,), certain=True) if fields is not None else None
    callee = _function(side, found, is_virtual=False) if found.targets else None
    is_plain = side.names.linker(of.path).is_as_written(of.definition) or side.language(of.path) == "typescript"
    return callee and callee._replace(certain=callee.certain and found.certain and is_plain)


def _takes_part_in_making(side: Side, of: Located) -> bool:
    """With `__new__`, a metaclass or a constructor that it hands to its subclasses."""
    text = side.text_of(of)
    has_metaclass = re.search(r"metaclass ?= ?(?!(?:abc\.)?ABCMeta)", text.partition("):")[0])
    hands_down = "__init_subclass__" in text and re.search(r"__init__ =|setattr\(|dataclass", text)
    return bool(has_metaclass or hands_down or side.names.classes.own(of, "__new__"))
