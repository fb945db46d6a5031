"""One action of a function, in words."""

import re
from itertools import takewhile

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.actions import Action, Guard
from repo_doctor.analysis.explaining.writer import Writer
from repo_doctor.index.index import Index
from repo_doctor.languages.values import Term

_MOST_GUARDS = 2
_JUMPS = {"break": "stops there", "continue": "skips to the next", "pass": "does nothing"}


def phrase(writer: Writer, action: Action) -> str:
    """Such as "when `total < 0`, it raises `ValueError`"."""
    deed = _deed(writer, action.term)
    return ", ".join([*conditions(writer, action), f"it {deed}"])


def conditions(writer: Writer, action: Action, most: int = _MOST_GUARDS) -> list[str]:
    has_blocks = action.term.source.language in ("ruby", "kotlin")  # Theirs mostly run on the spot, as loops do.
    named = [guard for guard in action.guards if guard.kind != "inside" or guard.term.name or not has_blocks]
    handlers = [guard for guard in named if guard.kind == "error"]
    named = [guard for guard in named if guard not in handlers[:-1]]
    told: list[str] = []
    for guard in named[-most:]:
        words = _condition(writer, guard)
        if told and told[-1].startswith("when `") and words.startswith("when `") and words.endswith("`"):
            told[-1] += f" and {words.removeprefix('when ')}"
        elif told and told[-1].startswith("when `") and words.startswith("unless `"):
            told[-1] += f" but not {words.removeprefix('unless ')}"
        else:
            told.append(words)
    return told


def remark(index: Index, action: Action) -> prose.Sentence | None:
    """The comment on an action, or on the condition that it opens."""
    path = action.term.source.path
    lines = index.snapshot.lines(path)
    opened = takewhile(lambda guard: guard.kind in ("when", "each", "while"), reversed(action.guards))
    starts = [action.line]
    for guard in opened:
        if starts[-1] - guard.term.lines.start <= guard.heading.count("\n") + 2:
            starts.append(guard.term.lines.start)
    spans = (prose.comment_above(lines, line) for line in starts)
    return next(
        (told for span in spans if span and (told := prose.summary([*prose.sentences(lines, path, span)]))), None
    )


def code(writer: Writer, term: Term) -> str:
    return writer.code(term.text, term.source.path, term.lines.start)


def _deed(writer: Writer, term: Term) -> str:
    value = term.first
    if term.kind == "await" and value:
        return f"awaits {code(writer, value)}"
    if term.kind in ("return", "yield"):
        writer.cite(term.source.path, term.lines.start)
        what = "a function" if value.kind == "function" else code(writer, value) if value else ""
        return f"{term.kind}s {what}".strip()
    if term.kind == "raise" and not term.name:
        writer.cite(term.source.path, term.lines.start)
        verb = "throws" if term.text.startswith("throw") else "raises"
        return f"{verb} {code(writer, value)}" if value else f"{verb} it again"
    if term.kind == "raise" and term.text.startswith("raise ") and "\n" not in term.text:
        return f"raises {writer.code(term.text.removeprefix('raise '), term.source.path, term.lines.start)}"
    if term.kind == "assign" and term.name == "+=" and value and term.second:
        return f"adds {code(writer, term.second)} to {code(writer, value)}"
    if term.kind == "assign" and term.name in ("", "=", ":=", "with") and value and term.second:
        target = code(writer, value)
        return (
            f"defines {target}" if term.second.kind == "function" else f"sets {target} to {code(writer, term.second)}"
        )
    if is_result(term):
        return f"returns {code(writer, term)}"
    if term.text.rstrip(";") in _JUMPS:
        writer.cite(term.source.path, term.lines.start)
        return _JUMPS[term.text.rstrip(";")]
    if term.kind == "call" and term.source.language == "rust" and term.name in ("Some", "Ok", "Err"):
        return f"gives {code(writer, term)}"
    is_call = term.kind == "call" and not re.match(r"del(?:ete)? ", term.text)
    return f"{'calls' if is_call else 'runs'} {code(writer, term)}"


def is_result(term: Term) -> bool:
    """A `return`, or an expression that is its function's value without one."""
    if term.kind == "return":
        return True
    holder = term.parent
    if holder is None or term.kind in ("raise", "assign"):
        return False
    if holder.kind == "function":
        return term.source.language != "ruby" or len(holder.parts) == 2
    is_last = holder.parts[-1] is term and holder.parent is not None and holder.parent.kind == "function"
    is_statement = term.node.parent is not None and term.node.parent.type == "expression_statement"
    return is_last and term.source.dialect.implicit_return and not is_statement


def _condition(writer: Writer, guard: Guard) -> str:
    term = guard.term
    if guard.kind == "when":
        return f"when {code(writer, term)}"
    if guard.kind == "unless":
        is_negation = term.kind == "operation" and term.name in ("not", "!")
        return f"when {code(writer, term.first)}" if is_negation else f"unless {code(writer, term)}"
    if guard.kind == "each" and term.first and term.second:
        return f"for each {code(writer, term.first)} in {code(writer, term.second)}"
    if guard.kind in ("each", "while"):
        is_endless = guard.kind == "each" or not term.first or not re.match(r"(?!(?:[Tt]rue|1)$).*\w", term.first.text)
        return "in a loop" if is_endless else f"while {code(writer, term.first)}"
    if guard.kind == "finally":
        return "at the end"
    if guard.kind == "inside":
        writer.cite(term.source.path, term.lines.start, term.line)
        is_written = term.name and term.name in writer.index.snapshot.lines(term.source.path)[term.line - 1]
        return f"in `{term.name}`" if is_written else "in an inner function"
    head = re.sub(r"\s*(?:[:{]|=>.*|->.*)?\s*(?:#.*)?$", "", guard.heading)
    caught = re.fullmatch(
        r"(?:except\*?|rescue|catch) \(?([A-Z][\w.:, |]*?|\w+\.[\w., ]*?)\)?(?: as \w+| [a-z$]\w*\))?", head
    )
    if guard.kind == "error" and not caught:
        return "on an error"
    if head in ("true", "false", "_"):  # Such an arm of a `match` says nothing without what is matched.
        return "in one case"
    written = writer.code(caught[1] if caught else head, term.source.path, term.lines.start)
    return f"{'on' if caught else 'under'} {written}"
