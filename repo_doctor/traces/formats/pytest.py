"""pytest's long, short and one-line tracebacks. The long one gives a frame's place after its source."""

import re
from collections.abc import Iterator

from repo_doctor.traces import scanning
from repo_doctor.traces.formats import python
from repo_doctor.traces.scanning import NUMBER, Header, Hit
from repo_doctor.traces.trace import Failure, Frame

CLUES = (".py:",)
FRAME = (
    scanning.path_ending(scanning.extension("py"))
    + rf":(?P<line>{NUMBER}):(?: in (?P<function>[\w<>.]++)"
    + r"| (?P<type>[A-Z]\w*[a-z])(?<!Warning)(?=: |\s|$)|(?= *+(?:$|_ _)))"
)
_TITLE = r"(?<!\S)_{2,}+ (?:ERROR (?:at \w+ of|collecting) )?(\S.{0,300}?) _{2,}"
_ERROR_LINE = r"(?:^|(?<= ))E(?: {3,}| (?=assert|\w[\w.]*: ))(.*)"


def read(text: str) -> Iterator[Failure]:
    return python.linked(_blocks(text))


def _blocks(text: str) -> Iterator[tuple[str, Failure]]:
    test: tuple[str, ...] = ()
    for run in scanning.runs(FRAME, text, _starts):
        before, last = run[0].before, run[-1]
        if title := scanning.last_match(_TITLE, before):
            test, before = (title[1],), before[title.end() :]
        gap = last.after if last.match["function"] else last.before
        header = _error(re.split(_TITLE, gap)[0 if last.match["function"] else -1], last)
        if header.type:
            frames = tuple(map(_frame, reversed(run)))
            yield before, Failure("python", header.type, header.message, frames, tests=test)


def _starts(hit: Hit) -> bool:
    ended = re.search(r"\.py:\d+: [A-Z]\w*$", hit.match.string[max(hit.match.start() - len(hit.before) - 80, 0) :][:80])
    return bool(ended or re.search(rf"{_TITLE}|{python.LINK}", hit.before))


def _error(gap: str, last: Hit) -> Header:
    lines = [line.strip() for line in re.findall(_ERROR_LINE, gap, re.MULTILINE)]
    if lines and lines[0].startswith('File "'):  # A syntax error, which Python's own format gives in full.
        return Header()
    if lines and lines[0].startswith("assert "):
        return Header("AssertionError", scanning.message_of(lines[0]))
    named = last.match["type"] or ""
    for line in lines:
        if found := re.match(r"([A-Za-z_][\w.]*)(?:: (.*)|:?$)", line):
            return Header(found[1], scanning.message_of(found[2] or ""))
    if last.after.startswith(": ") and named.endswith(scanning.ERROR_ENDINGS):
        return Header(named, scanning.message_of(last.after[1:].partition("\n")[0]))
    return Header(named if lines or named.endswith(scanning.ERROR_ENDINGS) else "")


def _frame(hit: Hit) -> Frame:
    frame = scanning.frame_of(hit.match)
    if frame.function:
        source, below = [*scanning.filled_lines(hit.after), "", ""][:2]
        source = re.split(rf"\s\^+\s|{_ERROR_LINE}", source, maxsplit=1)[0]
        return scanning.quoting(frame, source, below)
    if not (current := scanning.last_match(r"^ *>( .*)\n?(.*)", hit.before)):
        return frame
    above = hit.before[: current.start()]
    shown = re.search(r"\bdef (\w+)", re.split(rf"_ _ _ _|{_TITLE}|{python.LINK}", above)[-1])
    source = current[0].partition("\n")[0].replace(">", " ", 1)
    return scanning.quoting(frame._replace(function=shown[1] if shown else ""), source, current[2])
