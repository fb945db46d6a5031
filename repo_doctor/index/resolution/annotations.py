"""Reads the name of a class out of a declared type."""

import re
from functools import lru_cache

NOTHING = frozenset({"None", "null", "nil", "undefined", "void", "nullptr"})

# Types whose members are, for most purposes, those of their first argument.
_TRANSPARENT = frozenset(
    {"Annotated", "Arc", "Awaitable", "Box", "ClassVar", "Final", "Promise", "Rc", "Readonly"}
    | {"shared_ptr", "unique_ptr"}
)
_PREFIX = re.compile(r"(?:[\s*&?(\"']|(?:const|mut|dyn|impl|struct|readonly|final)\s)*")
_NAME = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_GO_ELEMENTS = r"(?:\[\w*\]|map\[[\w.]+\])([*\w.]+)"
_ELEMENTS = (
    r"(?:readonly )?([\w.]+)\[\]|(?:\w+\.)*(?:[lL]ist|[sS]et|Sequence|Iterable|Iterator|Array)[\[<]([\w.\"']+)[\]>]"
)
_MOST_LAYERS = 4


@lru_cache(maxsize=4096)
def class_named(annotation: str, language: str) -> str | None:
    """`Optional[a.B]`, `*a.B` and `Promise<a.B>` all give `a.B`. A union or an array gives nothing."""
    text = annotation.replace("::", ".").replace("\\", ".").lstrip(".")
    if language == "go" and text.startswith("("):
        text = split_outside_brackets(text[1:-1], ",")[0].rpartition(" ")[2]
    for _ in range(_MOST_LAYERS):
        options = [option for option in split_outside_brackets(text, "|") if option.strip("\"'") not in NOTHING]
        if len(options) != 1:
            return None
        prefix = _PREFIX.match(options[0])
        name = _NAME.match(options[0], prefix.end() if prefix else 0)
        if not name:
            return None
        rest = options[0][name.end() :].strip("\"'?!*& ")
        if not rest:
            return name[0]
        if rest[0] + rest[-1] not in ("[]", "<>") or rest == "[]" or len(split_outside_brackets(rest, "&")) > 1:
            return None
        outer = name[0].rpartition(".")[2]
        if outer not in _TRANSPARENT and (outer, language) != ("Optional", "python"):
            return name[0]
        text = split_outside_brackets(rest[1:-1], ",")[0]
    return None


def element_type(annotation: str, language: str) -> str | None:
    """What a loop gets from `list[T]`, `T[]` or `[]T`."""
    found = re.fullmatch(_GO_ELEMENTS if language == "go" else _ELEMENTS, annotation.strip("\"'"))
    return found[found.lastindex or 0] if found else None


def split_outside_brackets(text: str, separator: str) -> list[str]:
    pieces, depth, start = [], 0, 0
    for at, character in enumerate(text):
        depth += (character in "[<({") - (character in "]>)}")
        if character == separator and not depth:
            pieces.append(text[start:at].strip())
            start = at + 1
    return [*pieces, text[start:].strip()]
