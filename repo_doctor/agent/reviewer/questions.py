"""A question is no way round the reviewer: it asks, and names only what the request or the repository holds."""

import re

from repo_doctor.agent.reviewer.citations import Refused
from repo_doctor.core.case import Case
from repo_doctor.core.untrusted import links_in
from repo_doctor.tools.workspace import Workspace

_LONGEST = 1500
_CODE = re.compile(r"`[^`]+`|\b\w+_\w+|\b[a-z]+[A-Z]\w*")
_WORD = re.compile(r"[^\W\d]\w*")
_PLACE = re.compile(r"(?<![\w./-])([\w./-]+\.[A-Za-z]\w*):\d+")


def check_question(question: str, case: Case, workspace: Workspace) -> None:
    if "?" not in question or len(question) > _LONGEST:
        raise Refused("it is not one short question")
    if links_in(question):
        raise Refused("it holds a link")
    seen = [lines for result in case.results for lines in result.citable]
    for path in _PLACE.findall(question):
        if not any(lines.path.endswith(path) for lines in seen):
            raise Refused(f"no step returned {path}")
    known = set(_WORD.findall(" ".join([case.request.text, *(f"{lines.path} {lines.quote}" for lines in seen)])))
    for name in _WORD.findall(" ".join(_CODE.findall(question))):
        if name not in known and not workspace.index.definitions(name):
            raise Refused(f"`{name}` is neither in the request nor in the repository")
