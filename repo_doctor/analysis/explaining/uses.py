"""Who uses a definition: calls, other references, and tests."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.actions import Bodies
from repo_doctor.analysis.explaining.phrases import phrase
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim, Fact
from repo_doctor.core.evidence import Search
from repo_doctor.core.outline import Outline
from repo_doctor.core.roles import role_of
from repo_doctor.core.text import counted
from repo_doctor.index.index import Index, Located
from repo_doctor.index.ranking.terms import terms
from repo_doctor.index.resolution import Resolver
from repo_doctor.index.resolution.table import CALLABLES, VALUES
from repo_doctor.languages.imports import nearness

_MOST_NAMED = 6
_MOST_TESTS = 3
_TEST_FILES = 6
_RARE = 3
_TEST_TITLE = re.compile(r"""\s*(?:it|test|specify)(?:\.\w+)?[( ]\s*(['"`])(.+?)\1""")


class Use(NamedTuple):
    path: str
    line: int
    called: str | None
    """The name as the call writes it; `None` for a use that is no call."""
    certain: bool


class Uses:
    def __init__(self, index: Index, target: Located, most_files: int) -> None:
        self._index = index
        self._target = target
        self._most_files = most_files
        self._resolver = index.service(Resolver)
        self._writer = Writer(index)
        self._callers = self._resolver.callers(target, most_files)

    @property
    def search(self) -> Search:
        return self._callers.search

    @cached_property
    def in_code(self) -> list[Use]:
        """Calls first. Tests count only for what is itself part of the tests."""
        is_test = role_of(self._target.path) == "test"
        calls = [Use(site.path, site.call.line, site.call.name, site.certain) for site in self._callers.sites]
        paths = [path for path in self._files if is_test or role_of(path) != "test"][: self._most_files]
        called = {use[:2] for use in calls}
        others = [use for path in paths for use in self._mentions(path) if use[:2] not in called]
        uses = [use for use in (*calls, *others) if is_test or role_of(use.path) != "test"]
        return sorted(uses, key=lambda use: (role_of(use.path) != "source", not use.called, not use.certain))

    @cached_property
    def holders(self) -> list[Use]:
        """The first use in each definition."""
        first: dict[tuple[str, object], Use] = {}
        for use in self.in_code:
            first.setdefault((use.path, self._index.enclosing(use.path, use.line)), use)
        return list(first.values())

    def summary(self) -> Claim:
        writer, holders = self._writer, self.holders
        if not holders:
            name = writer.name(self._target)
            if not self._callers.complete:
                return writer.claim(
                    "callers", f"None of the {self._most_files} files nearest to {name} was seen to use it"
                )
            scope = "outside the tests " if any(role_of(path) == "test" for path in self._files) else ""
            text = f"No use of {name} was found {scope}in {counted(self.search.files, 'source file')}"
            return writer.claim("callers", text, absence=self.search)
        shown = holders[:_MOST_NAMED]
        groups: dict[str, list[str]] = {}
        for use in shown:
            verb = "used" if not use.called else "called" if self._target.definition.kind in CALLABLES else "created"
            groups.setdefault(verb if use.certain else f"probably {verb}", []).append(writer.holder(use.path, use.line))
        ways = ", and ".join(f"{verb} in {listed(names)}" for verb, names in groups.items())
        unread = len([path for path in self._files if role_of(path) != "test"]) > self._most_files
        rest = len(holders) - len(shown)
        more = (
            f", and in {'at least ' * unread}{counted(rest, 'more place')}"
            if rest
            else ", and maybe elsewhere" * unread
        )
        facts = [Fact("calls", shown[0].called)] if shown[0].called else []
        return writer.claim("callers", f"{writer.name(self._target)} is {ways}{more}", *facts)

    def each(self) -> Iterator[Claim]:
        """How each user uses it."""
        writer = self._writer
        for use in self.holders[:_MOST_NAMED]:
            holder = writer.holder(use.path, use.line)
            around = self._index.enclosing(use.path, use.line)
            action = self._index.service(Bodies).action_at(Located(use.path, around), use.line) if around else None
            text = self._index.snapshot.lines(use.path)[use.line - 1].strip()
            is_there = action and (
                action.line == use.line or any(use.line in guard.term.lines for guard in action.guards[-1:])
            )
            words = phrase(writer, action) if action and is_there else f"it has {writer.code(text, use.path, use.line)}"
            yield writer.claim("caller", f"In {holder}, {words}")

    def tests(self) -> Iterator[Claim]:
        writer, (path, definition) = self._writer, self._target
        wanted = terms(f"{path.rpartition('.')[0]} {definition.symbol}").keys()
        files = [each for each in self._files if role_of(each) == "test" and each != path]
        files.sort(key=lambda each: -len(wanted & terms(each).keys()) / len(terms(each)))
        uses = [use for each in files[:_TEST_FILES] for use in self._mentions(each)]
        titled = {title: use for use in reversed(uses) if (title := self._test_title(use))}
        own = terms(definition.name).keys()
        best = sorted(titled, key=lambda title: (-len(own & terms(title[0]).keys()), uses.index(titled[title])))
        names = []
        for title, line in best[:_MOST_TESTS]:
            use = titled[title, line]
            holder = writer.holder(use.path, use.line)
            names.append(writer.quote(title, use.path, line, line) if line else holder)
        if names:
            yield writer.claim("tests", f"Tests that show its use: {listed(names, len(best) - len(names))}")

    def _test_title(self, use: Use) -> tuple[str, int] | None:
        """A test's name; or its title in words, with the line of that."""
        if (around := self._index.enclosing(use.path, use.line)) and around.kind in CALLABLES:
            return around.symbol, 0
        lines = self._index.snapshot.lines(use.path)
        above = ((_TEST_TITLE.match(lines[line - 1]), line) for line in range(use.line, max(use.line - 40, 0), -1))
        return next(((title[2], line) for title, line in above if title), None)

    @cached_property
    def _files(self) -> list[str]:
        own = self._target.path
        paths = self._index.files_mentioning(self.search.query)
        return sorted(paths, key=lambda path: (path != own, role_of(path) != "source", -nearness(path, own), path))

    def _mentions(self, path: str) -> Iterator[Use]:
        name, target = self.search.query, self._target
        is_member = target.definition.kind in ("method", "field")
        owner = self._resolver.owner(target) if name != target.definition.name else None
        for line, dotted in mentions(self._index, path, name):
            meaning = self._resolver.resolve(path, self._resolver.scope_at(path, line), dotted)
            if any(
                (each.path, each.definition.symbol) == (target.path, (owner or target).definition.symbol)
                for each in meaning.targets
            ):
                if not owner or role_of(path) == "test":
                    yield Use(path, line, None, meaning.certain)
            elif meaning.kind == "unknown" and is_member and "." in dotted and self._is_rare:
                yield Use(path, line, None, False)

    @cached_property
    def _is_rare(self) -> bool:
        """Whether `anything.name` is likely to mean this definition."""
        name = self._target.definition.name
        is_plain_word = len(terms(name)) == 1 and self._target.definition.kind in VALUES
        if is_plain_word or len(self._files) > 10 * self._most_files:
            return False
        return sum(role_of(each.path) == "source" for each in self._index.definitions(name)) <= _RARE


def mentions(index: Index, path: str, name: str, *, in_strings: bool = False) -> Iterator[tuple[int, str]]:
    """Each line whose code has the name, but does not define or import it, with the dotted name that it ends."""
    outline = index.outline(path) or Outline("")
    lines = index.snapshot.lines(path)
    holding = [number for number, line in enumerate(lines, 1) if name in line]
    skipped = {found.line for found in outline.definitions if found.name == name}
    skipped |= {found.line for found in outline.imports} | {found.line for found in outline.exports}
    docs: Sequence[tuple[int, int]] = [
        doc for doc in (outline.doc, *(found.doc for found in outline.definitions)) if doc
    ]
    pattern = re.compile(rf"(?<![\w$])((?:[\w$]+(?:\(\))?(?:\??\.|::|->))*{re.escape(name)})(?![\w$])")
    for number in holding:
        line = lines[number - 1][:400]
        if number in skipped or prose.is_comment(line) or any(first <= number <= last for first, last in docs):
            continue
        for match in pattern.finditer(line):
            before, after = line[: match.start()], line[match.end() :]
            is_text = before.count('"') % 2 or before.count("'") % 2
            is_keyword = after.startswith("=") and not after.startswith("==") and "." not in match[1]
            if (in_strings or not (is_text or is_keyword)) and not re.search(r"\s(?:#|//) ", before):
                dotted = re.sub(r"\?\.|::|->", ".", match[1])
                yield number, f"?.{dotted}" if before.endswith(".") else dotted
                break
