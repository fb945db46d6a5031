"""What a log puts before each line. It is learnt from what stands before the frames, so no log format is listed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from repo_doctor.traces.scanning import SKIPPED, error_on

_PREFIX_CHARS = 250
_FRAMES_SAMPLED = 5000
_MOST_SHAPES = 12
_VARYING = r"(\s*\b(?=[a-f]*\d)[\da-f]{4,}\b|\s*\d+|\s+)"
_INSTANCE = r"[A-Za-z]++[-_.\[]\d++"


def without_prefixes(text: str, frames: Sequence[str]) -> str:
    """Also gathers the lines of each process or container, and drops those of ones that printed no frame."""
    examples: dict[str, str] = {}
    shapes: Counter[str] = Counter()
    for prefix in _prefixes(text, frames):
        shapes[shape := _shape(prefix)] += 1
        examples[shape] = prefix
    learnt = sorted((shape for shape, _ in shapes.most_common(_MOST_SHAPES)), key=len, reverse=True)
    # What stands before a frame on just one line is a sentence, not a prefix.
    learnt = [shape for shape in learnt if len(list(islice(re.finditer(rf"(?m)^ *{shape}", text), 2))) > 1]
    if not learnt:
        return text
    own = re.compile(rf" *(?:{'|'.join(learnt)})[ \t]?")
    others = re.compile(rf" *(?:{'|'.join(_looser(examples[shape]) for shape in learnt)})[ \t]?")
    streams: dict[tuple[str, ...], list[str]] = {(): []}
    stream = streams[()]
    for line in text.split("\n"):
        if found := own.match(line):
            stream = streams.setdefault(tuple(re.findall(_INSTANCE, found[0])), [])
        elif (found := others.match(line)) and not _names_error(line[found.end() :]):
            continue
        stream.append(line[found.end() :] if found else line)
    return SKIPPED.join("\n".join(lines) for lines in streams.values() if lines)


def _prefixes(text: str, frames: Sequence[str]) -> Iterator[str]:
    for frame in frames:
        end = -1
        for match in islice(re.finditer(frame, text, re.MULTILINE), _FRAMES_SAMPLED):
            lead = text[max(match.start() - _PREFIX_CHARS, 0) : match.start()]
            prefix = lead.rpartition("\n")[2]
            is_first_on_line = match.start() - len(prefix) > end and len(prefix) < _PREFIX_CHARS
            end = match.end()
            prefix = re.sub(r"(?:^|\s)E$", "", prefix.strip()).rstrip()  # pytest's own margin
            if prefix and is_first_on_line and not _names_error(prefix):
                yield prefix
                if prefix.endswith("|") and (outer := prefix[:-1].rstrip()):  # an exception group's gutter
                    yield outer


def _names_error(text: str) -> bool:
    return bool(error_on(text).type) or any(word in text for word in ("Traceback (", "panic:", "Stack trace:"))


def _shape(prefix: str) -> str:
    """A pattern in which numbers, ids and padding may differ."""
    pieces = re.split(_VARYING, prefix)
    fixed, varying = map(re.escape, pieces[::2]), [*map(_varying, pieces[1::2]), ""]
    return "".join(piece for pair in zip(fixed, varying, strict=True) for piece in pair)


def _varying(piece: str) -> str:
    if piece.isspace():
        return r"[ \t]++"
    return r"[ \t]*+\d++" if len(piece.strip()) < 4 else r"[ \t]*+[\da-f]++"


def _looser(prefix: str) -> str:
    """The same log's prefix for another source or level: as many words, with the same start or the same last sign."""
    words = prefix.split()
    if len(words) == 1:
        return _shape(prefix)
    start = _shape(words[0]) if words[-1][-1].isalnum() or words[0][0].isdigit() else r"[^\s>]++"
    end = "" if words[-1][-1].isalnum() else rf"(?<={re.escape(words[-1][-1])})"
    return rf"{start}(?: ++\S++){{{len(words) - 1}}}{end}"
