"""Small questions about terms, which need no other file."""

import re
from collections.abc import Iterator

from repo_doctor.core.outline import SCRIPTS
from repo_doctor.languages.values import Term

_CONSTRUCTORS = frozenset({"__init__", "__post_init__", "constructor", "initialize", "__construct"})
_ASYNC = re.compile(r"(?:(?:public|private|protected|static)\s+)*async\b")
_ENDLESS = ("", "true", "True", "1")
RETURN_IS_OPTIONAL = ("python", *SCRIPTS, "php")
LITERALS = ("text", "number", "boolean", "null")


def label(term: Term) -> str:
    """The name by which people know a value: its variable, field, key or function."""
    if term.kind == "index":
        return term.second.name if term.second.kind == "text" else ""
    if term.kind in ("await", "spread") or (term.kind == "operation" and len(term.parts) == 1):
        return label(term.first)
    if term.kind == "assign":
        return label(term.first)
    return term.name if term.kind in ("name", "member", "call") else ""


def dotted(term: Term) -> str:
    """`a.b` or `a().b`, as the resolver takes it; "" for anything else."""
    if term.kind in ("name", "self"):
        return term.text
    if term.kind not in ("member", "call") or len(term.text) > 200:
        return ""
    name = term.name + "()" * (term.kind == "call")
    if not term.first:
        return name
    return f"{owner}.{name}" if (owner := dotted(term.first)) else ""


def entries(record: Term) -> Iterator[tuple[str | None, Term, Term]]:
    """The key (`None` when it is computed), the value, and the whole of each entry."""
    for entry in record.parts:
        if entry.kind == "pair":
            yield key_of(entry), entry.second, entry
        elif entry.kind in ("name", "function"):
            yield entry.name, entry, entry


def key_of(pair: Term) -> str | None:
    key, holder = pair.first, pair.parent
    bare_is_text = pair.source.language != "python" or (holder is not None and holder.kind == "call")
    return key.name if key.kind in ("text", "number") or (key.kind == "name" and bare_is_text) else None


def is_fallback(term: Term | None) -> bool:
    """Whether it gives its second operand when the first has no value."""
    return term is not None and term.kind == "operation" and term.name in ("or", "||", "??", "?:")


def positional(call: Term) -> list[Term]:
    return [argument for argument in call.rest if argument and argument.kind != "pair"]


def called_variable(call: Term) -> Term | None:
    """The name of a plain call, read as a variable that holds the function."""
    if call.first or not call.name:
        return None
    name = call.source.term(call.anchor, "name", call.name)
    name.parent = call
    return name


def parameters(function: Term) -> list[Term]:
    declared = function.first.parts if function.first.kind == "list" else [function.first]
    return [each for each in declared if each and "self" not in (each.kind, each.first.kind)]


def owner_of(function: Term) -> Term | None:
    holder = function.inside("class", "function")
    return holder if holder is not None and holder.kind == "class" else None


def is_constructor(function: Term) -> bool:
    owner = owner_of(function)
    return function.kind == "class" or (owner is not None and function.name in (*_CONSTRUCTORS, owner.name))


def constructors(owner: Term) -> list[Term]:
    return [each for each in owner.rest if each.kind == "function" and is_constructor(each)]


def called_name(function: Term) -> str:
    owner = owner_of(function)
    return owner.name if owner and function.kind == "function" and is_constructor(function) else function.name


def is_abstract(function: Term) -> bool:
    """It has no body, or one that only stands in for those of subclasses."""
    body = function.part(-1)
    statements = [each for each in body.parts if each.kind != "text" and each.text not in ("pass", "...")]
    is_stub = (
        body.kind == "block"
        and owner_of(function) is not None
        and all("NotImplemented" in each.text[:40] for each in statements)
    )
    return function.kind == "function" and not is_constructor(function) and (not body or is_stub)


def is_async(function: Term) -> bool:
    return bool(_ASYNC.match(function.text))


def definition_of(term: Term) -> Term | None:
    """The innermost named function around a term."""
    return next((each for each in term.ancestors() if each.kind == "function" and each.name), None)


def own_terms(function: Term) -> Iterator[Term]:
    return function.walk(lambda term: term.kind not in ("function", "class"))


def exits(function: Term) -> list[Term]:
    """Its `return`s and `yield`s, and a last expression that is its result."""
    statements = function.walk(lambda term: term.kind not in ("function", "class", "call", "member", "operation"))
    found = [term for term in statements if term.kind in ("return", "yield")]
    last = function.part(-1)
    is_result = last.kind != "block" or function.source.dialect.implicit_return
    return [*found, last] if last and last is not function.first and is_result else found


def can_fall_through(term: Term) -> bool:
    """Whether running a statement can reach the one after it."""
    if term.kind in ("return", "raise") or term.text.startswith(("continue", "break", "next", "goto")):
        return False
    if term.kind == "if":
        has_else = len([branch for branch in term.rest if branch]) > 1
        return not has_else or any(can_fall_through(branch) for branch in term.rest if branch)
    if term.kind == "loop":
        return term.first.text not in _ENDLESS
    if term.kind == "switch":
        return all(arm.first for arm in term.rest) or can_fall_through(term.part(-1))
    if term.kind == "call":
        return term.name not in ("exit", "abort", "Fatal", "Fatalf", "die")
    if term.kind in ("block", "arm", "other") and term.parts:
        bodies = [part for part in term.parts if part.kind in ("block", "arm")] if term.kind == "other" else []
        return any(map(can_fall_through, bodies or term.parts[-1:]))
    return True


def conditions(term: Term) -> Iterator[tuple[Term, bool]]:
    """The tests that a term lies under within its function, innermost first, and whether each came out true."""
    inner = term
    for outer in term.ancestors():
        if outer.kind == "function":
            return
        if outer.kind in ("if", "switch") and inner is not outer.first and outer.first:
            taken = outer.kind == "switch" or inner is outer.second
            yield outer.first, taken != (outer.name == "unless")
        inner = outer


def earlier_exits(term: Term) -> Iterator[tuple[Term, bool]]:
    """The tests of the early exits that were passed on the way to a term, nearest first, and how each came out."""
    for outer in term.ancestors():
        if outer.kind == "function":
            return
        if outer.kind == "block":
            for earlier in reversed(outer.parts):
                if earlier.end <= term.start and earlier.kind == "if" and not can_fall_through(earlier.second):
                    yield earlier.first, earlier.name == "unless"


def deciding_tests(term: Term) -> Iterator[Term]:
    """What decides whether a term is reached, nearest first. After a loop, that is what could have ended the loop."""
    yield from (test for test, _ in conditions(term))
    block = term.inside("block")
    for before in [each for each in block.parts if each.end <= term.start][-1:] if block else []:
        if before.kind in ("each", "loop"):
            yield from (each.first for each in before.walk() if each.kind in ("if", "loop"))
    yield from (loop.first for loop in term.ancestors() if loop.kind == "loop" and not loop.first.holds(term))
    yield from (test for test, _ in earlier_exits(term))


def facts_of(test: Term, outcome: bool) -> Iterator[tuple[Term, bool]]:
    """The simple tests inside a compound one, with negations taken off."""
    if test.kind == "operation" and test.name in ("!", "not"):
        yield from facts_of(test.first, not outcome)
    elif test.kind == "operation" and test.name in ("&&", "||", "and", "or") and len(test.text) < 400:
        for side in test.parts:
            yield from facts_of(side, outcome)
    else:
        yield test, outcome


def null_test(test: Term, outcome: bool) -> tuple[Term, bool]:
    """The value that a simple test is about, and whether it was found to be null."""
    if test.kind == "operation" and test.second.kind == "null":
        return test.first, outcome == (test.name in ("==", "===", "is"))
    if test.kind == "call" and test.name in ("nil?", "is_none", "is_null", "isNull"):
        return next(iter(test.rest), test.first), outcome
    return test, not outcome


def null_tests(value: Term, place: Term) -> Iterator[tuple[Term, bool]]:
    """The tests of a value on the way to a place, and whether each found it null."""
    for test, outcome in (*conditions(place), *earlier_exits(place)):
        is_whole = test.name not in (("||", "or") if outcome else ("&&", "and"))
        for tested, is_null in (null_test(*fact) for fact in facts_of(test, outcome) if is_whole):
            if tested.text == value.text:
                yield test, is_null
