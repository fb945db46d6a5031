"""A small edit to a function that the bad value went through is a suspect, whatever the edit does."""

import re
from collections.abc import Collection, Iterator, Mapping
from math import sqrt

from repo_doctor.analysis.flow.phrases import doer
from repo_doctor.analysis.flow.reading import definition_of
from repo_doctor.analysis.flow.starts import Scene
from repo_doctor.analysis.flow.trail import Finding
from repo_doctor.core.roles import role_of
from repo_doctor.languages.values import Term

UNCOMMITTED = "since the last commit"

_EDITED = 0.45
_LINES_OF_A_SMALL_EDIT = 4
_HARMLESS = (
    r"(?i)\s*(?:$|[#*]|//|/\*|[\w.:]*\b(?:e?print\w*|log(?:ger|ging)?|console|puts|pp?|dbg|var_dump|echo)\b[ (.!])"
)


def edits(scene: Scene, changed: Mapping[str, Collection[int]], when: str) -> Iterator[Finding]:
    """Run after the search, which notes the functions that it visits. The more were edited, the less each says."""
    program = scene.program
    running = (term for site in program.sites if site.path in changed for term in program.at(site))
    functions = dict.fromkeys((*filter(None, map(definition_of, running)), *program.visited))
    found = [term for function in functions if (term := _edit_in(scene, function, changed))]
    for term in found:
        text = f"{doer(term)} was changed here {when}"
        yield Finding(scene.trail(term), _EDITED / sqrt(len(found)), text, term, is_edit=True)


def _edit_in(scene: Scene, function: Term, changed: Mapping[str, Collection[int]]) -> Term | None:
    path = function.source.path
    if path not in changed or role_of(path) == "test":
        return None
    text, edited = scene.program.index.snapshot.lines(path), changed[path]
    lines = [line for line in function.lines if line in edited and not re.match(_HARMLESS, text[line - 1])]
    if not lines or len(lines) > _LINES_OF_A_SMALL_EDIT or lines[0] == function.line:
        return None
    return next((term for term in function.source.at_line(lines[0]) if term.line == lines[0]), None)
