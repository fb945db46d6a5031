"""Python tracebacks that list numbered source under each frame: IPython, Jupyter, Rich and Django's debug page."""

import re
from collections.abc import Iterator

from repo_doctor.traces import scanning
from repo_doctor.traces.formats import python
from repo_doctor.traces.scanning import NUMBER, Hit
from repo_doctor.traces.trace import Failure, Frame

CLUES = ("-> ", "❱", '.py" in ')
FRAME = (
    r"(?:File \"?|│ )?"
    + scanning.path_ending(scanning.extension("py", "pyx"))
    + rf"(?::(?P<line>{NUMBER}),?|\"?)\s+in\s(?P<function>[\w.<>]++)"
)
_CURRENT = rf"(?:-> ?|❱ *)({NUMBER})(?:[ \t](.*))?|^\s*({NUMBER})\.\s(.*)"


def read(text: str) -> Iterator[Failure]:
    runs = scanning.runs(FRAME, text, lambda hit: re.search(r"Traceback[ :]|Exception Value:", hit.before))
    return python.linked(_block(run) for run in runs if any(re.search(_CURRENT, hit.after, re.M) for hit in run))


def _block(run: list[Hit]) -> tuple[str, Failure]:
    after = run[-1].after
    if page := re.search(r"Exception Type: (\S+).*\s+Exception Value: (.*)", after):
        header = scanning.Header(page[1], scanning.message_of(page[2]))
    else:
        unlisted = re.sub(r"(?m)^(?:[ \t]*+(?:-*+> ?)?\d++(?:\s.*)?|[│╰].*)$", "", after.partition("\n")[2] or after)
        header = python.error_after(unlisted)[1]
    return run[0].before, Failure("python", header.type, header.message, tuple(map(_frame, reversed(run))))


def _frame(hit: Hit) -> Frame:
    frame = scanning.frame_of(hit.match)
    if not (current := re.search(_CURRENT, hit.after, re.MULTILINE)):
        return frame
    source = (current[2] or current[4] or "").replace("│", " ").strip()
    return scanning.quoting(frame._replace(line=int(current[1] or current[3])), source)
