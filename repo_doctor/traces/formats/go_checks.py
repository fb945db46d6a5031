"""Failed checks in the output of `go test`."""

import re
from collections.abc import Iterator

from repo_doctor.traces import scanning
from repo_doctor.traces.scanning import NUMBER
from repo_doctor.traces.trace import Failure

CLUES = ("--- FAIL: ",)
FRAME = rf"(?<!\S)(?P<path>[\w.-]++(?<=_test\.go)):(?P<line>{NUMBER}): "
_TEST = r"(?:--- [A-Z]+:|=== [A-Z]+) +(\S+)"


def read(text: str) -> Iterator[Failure]:
    """A test's log lines look the same as its failures; the last is the likeliest to be one."""
    failed = set(re.findall(r"--- FAIL: (\S+)", text))
    last: dict[str, Failure] = {}
    test = ""
    for hit in scanning.hits(FRAME, text):
        test = named[1] if (named := scanning.last_match(_TEST, hit.before)) else test
        said = re.search(r"Error:\s+(.*)", hit.after) if hit.after.startswith("\n") else None
        message = scanning.message_of(said[1] if said else hit.after.partition("\n")[0])
        frame = scanning.frame_of(hit.match)._replace(function=test.partition("/")[0])
        last[test] = Failure("go", "FAIL", message, (frame,), tests=(test,))
    return (failure for test, failure in last.items() if test in failed)
