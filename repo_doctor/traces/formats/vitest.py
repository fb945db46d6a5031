"""Vitest, which marks each frame with an arrow."""

from collections.abc import Iterator

from repo_doctor.traces import scanning
from repo_doctor.traces.formats import v8
from repo_doctor.traces.scanning import NUMBER
from repo_doctor.traces.trace import Failure

CLUES = ("❯",)
FRAME = (
    r"❯ (?:(?P<function>(?:new )?[^\s/]{1,200}+) )?"
    rf"(?P<path>\S{{1,300}}?{v8.SCRIPT}):(?P<line>{NUMBER}):(?P<column>{NUMBER})"
)


def read(text: str) -> Iterator[Failure]:
    return v8.failures(scanning.runs(FRAME, text, v8.starts))
