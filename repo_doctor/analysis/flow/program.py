"""The code around a crash as terms, read within fixed bounds."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple, TypeVar, cast

from repo_doctor.analysis.flow import library
from repo_doctor.analysis.flow.bindings import declaring_class
from repo_doctor.analysis.flow.reading import (
    called_name,
    definition_of,
    dotted,
    is_abstract,
    is_constructor,
    label,
    owner_of,
)
from repo_doctor.analysis.flow.spelling import related
from repo_doctor.analysis.frames import Crash, Site
from repo_doctor.analysis.frames.files import is_foreign
from repo_doctor.core.errors import ToolError
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution import Meaning, Resolver
from repo_doctor.languages.values import Source, Term
from repo_doctor.traces import Frame

Made = TypeVar("Made")

_MOST_EFFORT = 4500
_MOST_CHARS_A_NAME = 70_000
_MOST_NEIGHBOURS = 150
_MOST_NEIGHBOUR_CHARS = 700_000
_MOST_FILES_A_NAME = 16
_MOST_NAMESAKES = 4
_MOST_FRAMES = 25
_MOST_FRAMES_UP = 4
_SCRIPT = r"/|\w:/|<stdin>|<string>|\[eval"
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c", "kotlin": "java"}


class Likely(NamedTuple):
    term: Term
    odds: float


class Program:
    """Names are resolved anywhere in the repository. Searches by name keep to the files nearest the crash."""

    def __init__(self, index: Index, crash: Crash, *, nearby: bool) -> None:
        self.index = index
        self.crash = crash
        self.sites = _distinct(crash.sites)[:_MOST_FRAMES]
        self._resolver = index.service(Resolver)
        self._nearby = nearby
        self._sources: dict[str, Source | None] = {}
        self.effort = 0
        self._mentions: dict[str, list[Term]] = {}
        self._lineages: dict[Term, list[Term]] = {}
        self._made: dict[object, object] = {}
        self._callees: dict[Term, list[Likely]] = {}

    def source(self, path: str) -> Source | None:
        """`None` for a file that cannot be parsed, and for all once enough work has been done."""
        if path not in self._sources and not self.is_spent:
            self._sources[path] = None
            if (language := self.index.language(path)) and (text := self.text(path)):
                with suppress(ToolError):
                    self._sources[path] = Source(path, language, text)
        return self._sources.get(path)

    @property
    def is_spent(self) -> bool:
        """Work is counted, not timed, so that a busy machine gives the same answer."""
        return self.effort + sum(source.effort for source in self._sources.values() if source) > _MOST_EFFORT

    def text(self, path: str) -> str:
        try:
            return self.index.snapshot.text(path)
        except ToolError:
            return ""

    def at(self, site: Site) -> list[Term]:
        source = self.source(site.path)
        return source.at_line(site.line) if source else []

    def is_in_trace(self, term: Term) -> bool:
        """Whether the function around a term was running."""
        lines = (definition_of(term) or term).lines
        return any(site.path == term.source.path and site.line in lines for site in self.sites)

    def mentions(self, name: str) -> list[Term]:
        """A name that is all over the code says little, so it is sought only in the files that are already open."""
        if name not in self._mentions:
            word = re.compile(rf"{re.escape(name)}(?<!\w{re.escape(name)})(?!\w)")
            texts = {path: text for path, text in self._neighbours.items() if name in text and word.search(text)}
            is_common = sum(len(text) for path, text in texts.items() if path not in self._sources) > _MOST_CHARS_A_NAME
            paths = [path for path in texts if name and (path in self._sources or not is_common)]
            sources = (self.source(path) for path in paths[:_MOST_FILES_A_NAME] if not self.is_spent)
            self._mentions[name] = [term for source in sources if source for term in source.mentions(name)]
            self.effort += sum(map(len, self._neighbours.values())) // 20_000
        return self._mentions[name]

    def words_like(self, name: str) -> set[str]:
        """The words of the nearest files that start as this one does, and are about as long."""
        alike = re.compile(rf"\b{re.escape(name[:1])}\w{{{max(len(name) - 3, 1)},{len(name) + 1}}}\b")
        return set(alike.findall("\n".join(self._neighbours.values())[: 3 * _MOST_CHARS_A_NAME]))

    def remembered(self, make: Callable[["Program"], Made]) -> Made:
        if make not in self._made:
            self._made[make] = make(self)
        return cast(Made, self._made[make])

    def is_named_in_code(self, text: str) -> bool:
        return any(text in code for code in self._neighbours.values())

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

    def file_ending(self, ending: str) -> Source | None:
        path = next((path for path in self._neighbours if f"/{path}".endswith(f"/{ending.lstrip('./')}")), None)
        return self.source(path) if path else None

    def classes(self, name: str) -> list[Term]:
        return [term for term in self.mentions(name) if term.kind == "class"]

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
        return bool(is_script) or f"{called_name(function)}(" in caller.source

    @cached_property
    def caller_frame(self) -> Frame | None:
        """The frame that called the outermost one of this repository."""
        outermost, frames = self.crash.sites[-1].frame, self.crash.failure.frames
        return frames[frames.index(outermost) + 1] if outermost in frames[:-1] else None

    def _traced_callers(self, function: Term, name: str) -> Iterator[Likely]:
        """A recursive function has several: its own calls, then the first from outside it."""
        path, lines = function.source.path, function.lines
        outward = list(dropwhile(lambda site: site.path != path or site.line not in lines, self.crash.sites))[1:]
        for site in _distinct(outward)[:_MOST_FRAMES_UP] if name else ():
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

    @cached_property
    def _neighbours(self) -> dict[str, str]:
        """The text of the trace's files, then of source in the same language, from ever wider folders."""
        paths = dict.fromkeys(site.path for site in self.sites)
        folder, family = self.sites[0].path, _family(self.index.language(self.sites[0].path))
        while folder and len(paths) < _MOST_NEIGHBOURS and not self._nearby:
            folder = folder[: folder.rstrip("/").rfind("/") + 1]
            below = (item for item in self.index.sources.items() if item[0].startswith(folder))
            alike = (path for path, language in below if _family(language) == family and role_of(path) == "source")
            paths.update(zip(alike, [None] * _MOST_NEIGHBOURS, strict=False))
        texts, size = {}, 0
        for path in list(paths)[:_MOST_NEIGHBOURS]:
            if size < _MOST_NEIGHBOUR_CHARS:
                texts[path] = self.text(path)
                size += len(texts[path])
        return texts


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


def _distinct(sites: Iterable[Site]) -> list[Site]:
    return list({(site.path, site.line): site for site in sites}.values())


def _family(language: str | None) -> str | None:
    return _FAMILIES.get(language or "", language)
