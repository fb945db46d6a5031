"""Lines that a terminal broke at its right edge."""

import re
from collections import Counter
from collections.abc import Callable

from repo_doctor.traces.scanning import error_on
from repo_doctor.traces.trace import Failure

_WIDTHS = range(40, 301)
_LINES_THAT_PROVE_A_WIDTH = 4
_LONGEST_TEXT_READ_TWICE = 200_000
_SHAPE_CHARS = 10
_RULED = r"(?:[_=]{3}|-{4}|_ _ ?|%\]|[│╮╯])$"
"""Tools draw these to the edge on purpose."""
_OPENING = r"\t|  +\S|#\d+ |(?:at|from|File) \S+[:(\",]|\d+: +\w|/\S+:\d+:in "


def read_unbroken(text: str, read: Callable[[str], list[Failure]]) -> list[Failure]:
    """Lines as long as the longest are joined to the next, if there are many of them or if that mends a frame."""
    lines = text.split("\n")
    lengths = Counter(map(len, lines))
    longest = sorted(lengths, reverse=True)[:4]  # Prose around a pasted trace may run past the terminal's edge.
    usual = [length for length in longest if length in _WIDTHS and (length % 10 == 0 or length in (72, 79, 132))]
    width = max(usual, key=lambda length: lengths[length], default=longest[0])
    joined, broken = _joined(lines, width) if width in _WIDTHS else (text, 0)
    if not broken:
        return read(text)
    is_usual, is_edge = bool(usual), broken >= _LINES_THAT_PROVE_A_WIDTH
    if len(text) > _LONGEST_TEXT_READ_TWICE:
        return read(joined if is_edge and is_usual else text)
    as_given, as_joined = read(text), read(joined)
    (count, size), (joined_count, joined_size) = _told(as_given), _told(as_joined)
    if joined_count > count:
        return as_joined
    mended = is_edge or (is_usual and width == longest[0] and joined_size > size)
    return as_joined if mended and joined_count >= count - (is_edge and is_usual) * broken else as_given


def _joined(lines: list[str], width: int) -> tuple[str, int]:
    """Also counts the different lines that were joined."""
    pieces = []
    broken = set()
    start = ""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        start = start or line
        if len(line) == width and following and not re.search(_RULED, line[-4:]) and not _is_own_line(following, start):
            pieces.append(line)
            broken.add(re.sub(r"[\d\W_]", "", line))
        else:
            pieces.append(line + "\n")
            start = ""
    return "".join(pieces), len(broken)


def _is_own_line(line: str, previous: str) -> bool:
    """For one that follows a line which may just happen to be full."""
    shape, previous_shape = (re.sub(r"\d", "0", text[:_SHAPE_CHARS]) for text in (line, previous))
    if (shape == previous_shape and shape.strip(" ^~")) or re.match(_OPENING, line):
        return True
    header = error_on(line)
    return bool(header.type) and not header.lead.removeprefix("Caused by:").strip() and previous[0].isspace()


def _told(failures: list[Failure]) -> tuple[int, int]:
    """How many frames there are, and how much they say."""
    errors = [error for failure in failures for error in (failure, *failure.wrappers)]
    frames = {frame[:3] for error in errors for frame in error.frames if frame.line}
    return len(frames), sum(len(str(said)) for said in (*frames, *(error.headline for error in errors)))
