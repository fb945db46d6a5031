"""What a definition is for, and what it offers."""

from collections import Counter
from collections.abc import Iterator, Sequence

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.actions import Bodies
from repo_doctor.analysis.explaining.body import Body
from repo_doctor.analysis.explaining.concepts import Concept, share_in
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim, Fact
from repo_doctor.core.outline import Definition, Parameter
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution import Resolver
from repo_doctor.index.resolution.table import CALLABLES, VALUES

_MOST_PARAMETERS = 7
_MOST_MEMBERS = 3
_MOST_NAMED = 5
_HEIR_FILES = 20
_SHORT = 30


def describe(index: Index, found: Located, concepts: Sequence[Concept], line: int | None = None) -> Iterator[Claim]:
    """Its purpose; what bears on `line` or on a question's `concepts`; then the rest, in reading order."""
    writer = Writer(index)
    definition = found.definition
    introduction = f"{writer.name(found)} is {_kind_of(definition)}{value_of(writer, found)}{purpose(writer, found)}"
    yield writer.claim(
        "purpose", introduction, Fact("assigns" if definition.kind in VALUES else "defines", definition.name)
    )
    if told := telling_sentence(index, found, concepts):
        yield writer.claim("detail", f"Its documentation adds: {writer.quote(*told)}")
    if definition.kind in CALLABLES:
        yield from _function(writer, found, concepts, line)
    elif definition.kind not in VALUES:
        yield from _class(writer, found)


def purpose(writer: Writer, found: Located) -> str:
    """A colon and its summary, or that of the method that it overrides; "" when neither has one."""
    index = writer.index
    if told := prose.summary(prose.documentation(index, found)):
        return f": {writer.quote(*told)}"
    for base in index.service(Resolver).overridden(found) if found.definition.kind == "method" else ():
        if told := prose.summary(prose.documentation(index, base)):
            return f", standing in for {writer.name(base)}: {writer.quote(*told)}"
    return ""


def telling_sentence(index: Index, found: Located, concepts: Sequence[Concept]) -> prose.Sentence | None:
    """A later sentence of the documentation that holds more of a question than its summary does."""
    told = prose.documentation(index, found) if concepts else []
    opening = prose.summary(told)
    best = max(told, key=lambda sentence: share_in(concepts, sentence.text), default=None)
    return best if best and opening and share_in(concepts, best.text) > share_in(concepts, opening.text) else None


def value_of(writer: Writer, found: Located) -> str:
    path, definition = found
    lines = writer.index.snapshot.lines(path)[definition.line - 1 : definition.end_line]
    if definition.kind not in (*VALUES, "type") or "=" not in lines[0]:
        return ""
    value = "\n".join(lines).partition("=")[2].lstrip(" ")
    return f", set to {writer.code(value, path, definition.line)}" if value.strip() else ""


def _kind_of(definition: Definition) -> str:
    kind: str = definition.kind
    kind = next((role for role in ("property", "constructor") if role in definition.modifiers), kind)
    words = " ".join([*(word for word in ("abstract", "async", "static") if word in definition.modifiers), kind])
    return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def _function(writer: Writer, found: Located, concepts: Sequence[Concept], line: int | None) -> Iterator[Claim]:
    body = Body(writer.index, found)
    if line and (action := writer.index.service(Bodies).action_at(found, line)):
        writer.cite(found.path, line)
        yield writer.claim("line", f"At line {line}, {body.told(action, writer)}")
    for action in sorted(body.bearing_on(concepts, 2) if concepts else (), key=lambda action: action.line):
        yield writer.claim("detail", body.told(action, writer))
    if signature := _signature(writer, found):
        yield writer.claim("signature", f"It {signature}")
    yield from body.steps()
    yield from body.failures()
    if {"abstract", "declaration"} & set(found.definition.modifiers) or len(list(body.steps())) == 0:
        yield from _named(writer, "It is implemented by", writer.index.service(Resolver).overrides(found, _HEIR_FILES))


def _signature(writer: Writer, found: Located) -> str:
    path, definition = found
    parameters = [each for each in definition.parameters if each.name != definition.receiver]
    is_brief = len(parameters) > 3
    shown = [_parameter(each, is_brief) for each in parameters[:_MOST_PARAMETERS]]
    takes = [f"takes {listed(shown, len(parameters) - len(shown))}"] if parameters else []
    result = definition.annotation if definition.annotation not in ("None", "void", "Unit") else None
    returns = [f"returns `{result}`"] if result and len(result) <= 2 * _SHORT and "`" not in result else []
    if takes or returns:
        _cite_heading(writer, found, " ".join([*takes, *returns]))
    return ", and ".join([*takes, *returns])


def _cite_heading(writer: Writer, found: Located, text: str) -> None:
    """From the name down to the line by which all the code in `text` has been written."""
    path, definition = found
    missing = {word for code in text.split("`")[1::2] for word in prose.WORD.findall(code)}
    lines = writer.index.snapshot.lines(path)
    first = (
        definition.line
        if missing <= set(prose.WORD.findall(" ".join(lines[definition.line - 1 : definition.end_line])))
        else definition.start_line
    )
    last = first
    while (missing := missing - set(prose.WORD.findall(lines[last - 1]))) and last < definition.end_line:
        last += 1
    writer.cite(path, first, last)


def _parameter(parameter: Parameter, is_brief: bool) -> str:
    name = {"rest": "*", "keywords": "**"}.get(parameter.kind, "") + parameter.name
    annotation, default = parameter.annotation, parameter.default
    typed = f": {annotation}" if annotation and not is_brief and len(annotation) <= _SHORT else ""
    valued = (f" = {default}" if len(default) <= _SHORT else " = …") if default else ""
    return "`{}`".format(" ".join(f"{name}{typed}{valued}".replace("`", "'").split()))


def _class(writer: Writer, found: Located) -> Iterator[Claim]:
    index, resolver = writer.index, writer.index.service(Resolver)
    if found.definition.bases:
        text = f"It builds on {listed(f'`{base}`' for base in found.definition.bases[:_MOST_NAMED])}"
        _cite_heading(writer, found, text)
        yield writer.claim("bases", text)
    members = _members(index, found)
    maker = next((each for each in members if "constructor" in each.definition.modifiers), None)
    if maker and (signature := _signature(writer, maker)):
        yield writer.claim("signature", f"Its constructor {signature}")
    methods = _by_importance(index, [each for each in members if each.definition.kind == "method" and each != maker])
    told = [each for each in methods[: 2 * _MOST_MEMBERS] if each.definition.doc][:_MOST_MEMBERS]
    for method in told:
        yield writer.claim("member", f"{writer.name(method)}{purpose(writer, method) or ' is one of its main methods'}")
    others = [each for each in methods if each not in told]
    yield from _named(writer, "Its other methods are" if told else "Its methods are", others, short=True)
    if not maker:
        yield from _named(writer, "It holds", [each for each in members if each.definition.kind in VALUES], short=True)
    heirs = [each for each in resolver.subclasses(found, _HEIR_FILES) if role_of(each.path) != "test"]
    yield from _named(writer, "It is extended by", heirs)


def _named(writer: Writer, opening: str, found: Sequence[Located], *, short: bool = False) -> Iterator[Claim]:
    if found:
        names = [writer.name(each) for each in found[:_MOST_NAMED]]
        names = [f"`{each.definition.name}`" for each in found[:_MOST_NAMED]] if short else names
        yield writer.claim("member", f"{opening} {listed(names, len(found) - _MOST_NAMED)}")


def _members(index: Index, of: Located) -> list[Located]:
    """One of each name, among those in the class's own file."""
    outline = index.outline(of.path)
    own = (
        each
        for each in (outline.definitions if outline else ())
        if each.symbol == f"{of.definition.symbol}.{each.name}"
    )
    return [Located(of.path, each) for each in {each.name: each for each in own}.values()]


def _by_importance(index: Index, methods: list[Located]) -> list[Located]:
    """Public ones first: those that do much, or that the others lean on."""
    outline = index.outline(methods[0].path) if methods else None
    calls = Counter(call.name for call in (outline.calls if outline else ()) if "." not in call.receiver)

    def importance(method: Located) -> tuple[bool, float]:
        found = method.definition
        size = (
            found.end_line
            - found.line
            - (found.doc[1] - found.doc[0] if found.doc and found.doc[0] > found.line else 0)
        )
        is_public = "private" not in found.modifiers and not found.name.startswith(("_", "#"))
        return is_public, size**0.5 + min(calls[found.name], 8) / 2

    return sorted(methods, key=importance, reverse=True)
