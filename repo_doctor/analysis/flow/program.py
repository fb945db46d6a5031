"""Links the terms of different files: what a call reaches, who calls a function, and what a class extends."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.bindings import declaring_class
from repo_doctor.analysis.flow.reading import (
    called_name,
    dotted,
    is_abstract,
    is_constructor,
    label,
    owner_of,
)
from repo_doctor.analysis.flow.spelling import related
from repo_doctor.analysis.flow.surroundings import Surroundings, distinct
from repo_doctor.analysis.frames import Crash
from repo_doctor.analysis.frames.files import is_foreign
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution import Meaning, Resolver
from repo_doctor.languages.values import Source, Term
from repo_doctor.traces import Frame

_MOST_NAMESAKES = 4
_MOST_FRAMES_UP = 4
_SCRIPT = r"/|\w:/"
_TYPED_IN = r"<(?:stdin|string|python-input)|\[eval"


class Likely(NamedTuple):
    term: Term
    odds: float


class Program(Surroundings):
    """The resolver is asked first. Where it does not know, nearby definitions of the same name stand in."""

    def __init__(self, index: Index, crash: Crash, *, nearby: bool) -> None:
        super().__init__(index, crash, nearby=nearby)
        self._resolver = index.service(Resolver)
        self._lineages: dict[Term, list[Term]] = {}
        self._callees: dict[Term, list[Likely]] = {}

    def meaning(self, term: Term) -> Meaning | None:
        path, name = term.source.path, dotted(term).removesuffix("()")
        return self._resolver.resolve(path, self._resolver.scope_at(path, term.line), name) if name else None

    def defined(self, meaning: Meaning | None) -> list[Term]:
        targets = meaning.targets[:_MOST_NAMESAKES] if meaning and meaning.kind == "definition" else ()
        return [term for target in targets for term in self._terms_of(target)]

    def imported_file(self, term: Term) -> Source | None:
        """The file that a name was imported from."""
        outline = self.index.outline(term.source.path)
        imports = [each for each in outline.imports if each.alias == term.name] if outline else []
        path = self._resolver.module_file(term.source.path, imports[0]) if imports else None
        return self.source(path) if path else None

    def lineage(self, owner: Term) -> list[Term]:
        """A class, its other parts where a language lets it be split, and its bases."""
        is_split = owner.source.language in ("go", "rust", "c", "cpp")
        if owner in self._lineages:
            return self._lineages[owner]
        found = [owner, *(self.classes(owner.name) if is_split else ())]
        definition = self.index.enclosing(owner.source.path, owner.line)
        if definition and definition.name == owner.name and definition.bases:
            bases = self._resolver.ancestors(Located(owner.source.path, definition))[:_MOST_NAMESAKES]
            named = [term for base in bases for term in self._terms_of(base)]
            found += named or [term for base in definition.bases for term in self.classes(base.rpartition(".")[2])]
        return self._lineages.setdefault(owner, list(dict.fromkeys(found)))

    def callees(self, call: Term) -> list[Likely]:
        """The functions or classes of the repository that a call may reach."""
        if call not in self._callees:
            meaning = self.meaning(call)
            found = [term for term in self.defined(meaning) if term.kind in ("function", "class") and term.rest]
            if call.first and found and all(map(is_abstract, found)):
                found = []
            if found or (meaning and meaning.kind == "external" and meaning.certain):
                self._callees[call] = [Likely(term, 1.0) for term in found]
            else:
                self._callees[call] = self._namesakes(call)
        return self._callees[call]

    def callers(self, function: Term) -> list[Likely]:
        """The calls of a function, and the places that pass it on: those in the trace, or else all that are near."""
        name = called_name(function)
        if traced := list(self._traced_callers(function, name)):
            return traced
        if self.is_called_from_outside(function):
            return []
        uses = [term for term in self.mentions(name) if is_use(term)]
        if is_constructor(function):
            uses += [term for term in function.source.mentions("Self") if term.kind == "call"]
        targets = (function, owner_of(function)) if is_constructor(function) else (function,)
        found = [Likely(use, 0.8) for use in uses if use.kind != "call"]
        for use in [use for use in uses if use.kind == "call"][: 3 * _MOST_NAMESAKES]:
            found += [Likely(use, odds) for term, odds in self.callees(use) if term in targets]
        return [Likely(use, odds / len(found) ** 0.2) for use, odds in found]

    def is_called_from_outside(self, function: Term) -> bool:
        """Whether the trace shows another project's own code calling it. A framework only hands values back."""
        site, caller = self.crash.sites[-1], self.caller_frame
        if function.name.lower() in ("", "main"):  # What starts a program gives it nothing but its arguments.
            return False
        if not (caller and site.path == function.source.path and site.line in function.lines):
            return False
        is_script = caller.line and re.match(_SCRIPT, caller.path) and not is_foreign(caller.path)
        return bool(is_script or re.match(_TYPED_IN, caller.path)) or f"{called_name(function)}(" in caller.source

    @cached_property
    def is_used_from_outside(self) -> bool:
        functions = [term for term in self.at(self.crash.sites[-1]) if term.kind == "function"]
        return bool(functions) and self.is_called_from_outside(functions[-1])

    @cached_property
    def caller_frame(self) -> Frame | None:
        """The frame that called the outermost one of this repository."""
        outermost, frames = self.crash.sites[-1].frame, self.crash.failure.frames
        return frames[frames.index(outermost) + 1] if outermost in frames[:-1] else None

    def _traced_callers(self, function: Term, name: str) -> Iterator[Likely]:
        """A recursive function has several: its own calls, then the first from outside it."""
        path, lines = function.source.path, function.lines
        outward = list(dropwhile(lambda site: site.path != path or site.line not in lines, self.crash.sites))[1:]
        for site in distinct(outward)[:_MOST_FRAMES_UP] if name else ():
            uses = [term for term in self.at(site) if term.name == name and is_use(term)]
            yield from (Likely(use, 1.0) for use in uses)
            if uses and not function.holds(uses[0]):
                return

    def _namesakes(self, call: Term) -> list[Likely]:
        found = [term for term in self.mentions(call.name) if term.kind in ("function", "class")]
        found = [term for term in found if term.kind == "class" or not (is_abstract(term) or is_constructor(term))]
        receiver = label(call.first)
        if receiver:
            fitting = [term for term in found if _answers_to(term, receiver)]
        else:
            fitting = [term for term in found if term.source is call.source] if call.first.kind != "index" else []
        if fitting:
            return [Likely(term, 1.0 if len(fitting) == 1 else 0.8) for term in fitting[:_MOST_NAMESAKES]]
        if len(found) > _MOST_NAMESAKES:
            return []
        odds = 0.45 if call.first and library.is_known(call) else 0.95 if len(found) == 1 else 0.7
        if not call.rest and any(map(declaring_class, self.mentions(call.name))):  # It may be a record's accessor.
            odds = min(odds, 0.5)
        return [Likely(term, odds) for term in found if not (call.first and term.holds(call))]

    def _terms_of(self, located: Located) -> list[Term]:
        source, definition = self.source(located.path), located.definition
        terms = source.at_line(definition.line) if source else []
        named = [term for term in terms if term.name == definition.name and term.line == definition.line]
        return [term for term in named if term.kind in ("function", "class")][-1:] or named[:1]


def is_use(term: Term) -> bool:
    """Whether the mention of a function calls it, or hands it to another call."""
    holder = term.parent.parent if term.parent and term.parent.kind == "pair" else term.parent
    is_argument = holder is not None and holder.kind == "call" and holder.first is not term
    return term.kind == "call" or (term.kind in ("name", "member") and is_argument)


def _answers_to(function: Term, receiver: str) -> bool:
    owner = owner_of(function)
    *folders, file = function.source.path.split("/")
    names = (owner.name if owner else "", file.partition(".")[0], *folders[-1:])
    return any(related(receiver, name) for name in names)
