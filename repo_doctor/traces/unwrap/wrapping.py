"""Lines that a terminal broke at its right edge."""

import re
from collections import Counter

from repo_doctor.traces.formats import formats_for
from repo_doctor.traces.scanning import error_on

_WIDTHS = range(40, 301)
_LINES_THAT_PROVE_A_WIDTH = 4
_SHAPE_CHARS = 10
_RULED = r"(?:[_=]{3}|-{4}|_ _ ?|%\]|[│╮╯])$"
"""Tools draw these to the edge on purpose."""


def rejoined(text: str) -> str:
    """Lines as long as the longest are joined to the next, if there are many or if that mends a frame."""
    lines = text.split("\n")
    lengths = Counter(map(len, lines))
    # Prose around a pasted trace may run past the terminal's edge.
    longest = sorted(lengths, reverse=True)[:4]
    width = max(longest, key=lambda length: lengths[length] if length in _WIDTHS else 0)
    if width not in _WIDTHS:
        return text
    frames = [known.FRAME for known in formats_for(text)]
    pieces = []
    broken = set()
    start = ""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        start = start or line
        if len(line) == width and following and not _starts_afresh(following, start, frames):
            pieces.append(line)
            broken.add(re.sub(r"[\d\W_]", "", line))
        else:
            pieces.append(line + "\n")
            start = ""
    if not broken:
        return text
    joined = "".join(pieces)
    (count, size), (joined_count, joined_size) = _frames_in(text), _frames_in(joined)
    is_edge = width == longest[0] and len(broken) >= _LINES_THAT_PROVE_A_WIDTH
    mended = joined_count > count or (joined_count == count and (is_edge or (joined_size > size and len(broken) > 1)))
    return joined if mended else text


def _starts_afresh(line: str, previous: str, frames: list[str]) -> bool:
    """Whether a line that follows a full one is a line of its own."""
    shape, previous_shape = (re.sub(r"\d", "0", text[:_SHAPE_CHARS]) for text in (line, previous))
    if (shape == previous_shape and shape.strip(" ^~")) or re.search(_RULED, previous[-4:]):
        return True
    header = error_on(line)
    if header.type and not header.lead.removeprefix("Caused by:").strip() and previous[0].isspace():
        return True
    return line[:2] in ("  ", "#0") or line[0] == "\t" or any(_opens_with_word(frame, line) for frame in frames)


def _opens_with_word(frame: str, line: str) -> bool:
    """The rest of a broken path looks like a frame too, unless the format puts a word first."""
    return bool(re.match(r"(?:at|from|File|#\d+) ", line) and re.match(frame, line))


def _frames_in(text: str) -> tuple[int, int]:
    found = [match[0] for known in formats_for(text) for match in re.finditer(known.FRAME, text, re.MULTILINE)]
    return len(found), sum(map(len, found))
