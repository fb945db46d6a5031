"""Failed tests in TAP, as `node --test` prints them when it has no terminal."""

import re
from collections.abc import Iterator

from repo_doctor.traces import scanning
from repo_doctor.traces.formats import v8
from repo_doctor.traces.trace import Failure

CLUES = ("stack: |-",)
FRAME = r"stack: \|-"


def read(text: str) -> Iterator[Failure]:
    for hit in scanning.hits(FRAME, text):
        stack = re.split(r"\s\.\.\.(?:\s|$)", hit.after, maxsplit=1)[0]
        printed = "\n".join(f"at {line.strip()}" for line in scanning.filled_lines(stack))
        frames = tuple(scanning.frame_of(match) for match in re.finditer(v8.FRAME, printed))
        test = scanning.last_match(r"not ok \d+ - (.*)", hit.before)
        fields = hit.before[test.end() if test else 0 :]
        message = scanning.message_of(_field("error", fields))
        yield Failure(
            "javascript", _field("name", fields) or "Error", message, frames, tests=test.groups() if test else ()
        )


def _field(name: str, text: str) -> str:
    found = re.search(rf"""(?m)^ *{name}: (?:\|-\s+)?(["']?)(.*)\1$""", text)
    return found[2] if found else ""
