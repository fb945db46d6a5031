"""Lines of styled text for the terminal. Rich and Pygments are loaded only when there is colour to draw."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from repo_doctor.core.text import CODE_SPAN
from repo_doctor.formats import Context
from repo_doctor.formats.parts.inert import inert

_PIECE = re.compile(r"\S+\s*|\s+")


class Span(NamedTuple):
    text: str
    style: str = ""
    link: str | None = None


Line = Sequence[Span]


def sentence(text: str, context: Context, style: str = "") -> list[Span]:
    """With colour, code is coloured and loses its backticks."""
    text = " ".join(text.split())
    if not context.colour:
        return [Span(text)]
    parts = CODE_SPAN.split(text)
    return [Span(part, f"{style} cyan" if number % 2 else style) for number, part in enumerate(parts) if part]


def wrapped(spans: Iterable[Span], context: Context, first: str = "", rest: str | None = None) -> Iterator[Line]:
    """Breaks at spaces only, so that a `path:line` stays clickable."""
    line = [Span(first, "dim")]
    used = len(first)
    for span in spans:
        for piece in _PIECE.findall(span.text):
            after_space = len(line) > 1 and line[-1].text.endswith(" ")
            if context.width and after_space and used + len(piece.rstrip()) >= context.width:
                yield line
                line = [Span(" " * len(first) if rest is None else rest, "dim")]
                used = len(line[0].text)
            line.append(span._replace(text=piece))
            used += len(piece)
    yield line


def source(path: str, quote: str, context: Context, room: int | None) -> list[Line]:
    """Quoted lines without their common indentation, cut to the room there is."""
    lines = textwrap.dedent(quote.expandtabs(4)).split("\n")
    lines = [line if not room or len(line) <= room else line[: room - 1] + "…" for line in lines]
    if not context.colour:
        return [[Span(line)] for line in lines]

    from repo_doctor.formats.parts.highlight import highlighted

    styles = {"keyword": "magenta", "string": "green", "number": "yellow", "comment": "dim", "name": "blue"}
    return [[Span(text, styles.get(kind, "")) for kind, text in line] for line in highlighted(path, lines)]


def drawn(lines: Iterable[Line], context: Context) -> str:
    if not context.colour:
        return inert("".join("".join(span.text for span in line).rstrip() + "\n" for line in lines))

    from rich.style import Style

    def draw(span: Span) -> str:
        style = Style.parse(span.style or "none")
        return (style.update_link(span.link) if span.link else style).render(inert(span.text))

    return "".join("".join(map(draw, line)) + "\n" for line in lines)
