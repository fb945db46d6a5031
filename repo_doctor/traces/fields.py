"""A file and a line in separate fields, as issue forms and frameworks' error pages give them."""

import re
from collections.abc import Iterator

from repo_doctor.traces import scanning
from repo_doctor.traces.trace import Failure, Frame

_FIELD = r"(?im)^[#*_>| \t-]*+(?:(?:error|exception|source) )?(?:{})[*_]*+(?:[ \t]*+[:|]|[ \t]*+$)[\s*_`|]*+({})"


def read(text: str) -> Iterator[Failure]:
    path = _field(text, r"file(?: ?name| ?path)?|path", r"[^\n`|]{1,300}?\.\w{1,6}(?=[\s`|]|$)")
    line = path and _field(text, r"line(?: ?number| ?no\.?)?", scanning.NUMBER)
    if line:
        frame = Frame(scanning.normal_path(path), int(line), _field(text, "function|method", r"[\w.:$]++"))
        said = _field(text, "message|error|exception", r".{1,600}").strip("`| ")
        header = scanning.error_on(said)
        kind = header.type or _field(text, "type|class", r"[\w.\\:]++")
        yield Failure("", kind, header.message if header.type else said, (frame,))


def _field(text: str, label: str, value: str) -> str:
    found = re.search(_FIELD.format(label, value), text)
    return found[1] if found else ""
