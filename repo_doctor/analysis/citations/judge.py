"""Whether a citation holds in one file, and if not, what became of its lines."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from repo_doctor.analysis.citations.matching import Content, covers, last_name, pieces_of
from repo_doctor.analysis.citations.past import Past
from repo_doctor.analysis.citations.written import Anchor, Span, Written
from repo_doctor.core.outline import Definition
from repo_doctor.core.report import CitationStatus
from repo_doctor.core.secrets import redact
from repo_doctor.core.text import counted
from repo_doctor.index.index import Index
from repo_doctor.repo.search import Patterns, matching_files
from repo_doctor.repo.snapshot import Unreadable

_DISTINCTIVE_CHARS = 16
_SHOWN_CHARS = 60


class Verdict(NamedTuple):
    status: CitationStatus
    detail: str
    path: str | None = None
    lines: Span | None = None


class Judge:
    """`path` is the file now, or `None` when it is gone; `old_path` is what the citation called it."""

    def __init__(self, written: Written, path: str | None, old_path: str, index: Index, past: Past) -> None:
        self._written = written
        self._cited = (written.start_line, written.end_line)
        self._path = path
        self._old_path = old_path
        self._index = index
        self._past = past
        self._now = Content(index.snapshot.lines(path) if path else [])

    def verdict(self) -> Verdict:
        binding = [anchor for anchor in self._written.anchors if anchor.binding]
        snippets = [anchor for anchor in binding if not anchor.is_name]
        anchors = self._written.anchors if self._written.leader else snippets or binding or self._written.anchors
        if shifted := self._since_written() or next(filter(None, map(self._slid, binding)), None):
            return shifted
        if found := next((anchor for anchor in anchors if self._is_in(self._now, anchor)), None):
            return self._at(self._cited, "holds", f"{_shown(found)} is there")
        if found := next((anchor for anchor in anchors if self._is_in_signature(anchor)), None):
            return self._at(self._cited, "holds", f"{_shown(found)} is in the signature that begins there")
        if found := next((anchor for anchor in anchors if self._is_around(anchor)), None):
            return self._at(self._cited, "holds", f"it is part of {_shown(found)}")
        telling = [anchor for anchor in anchors if anchor.binding or self._is_telling(anchor)]
        if not telling:
            return self._by_existence()
        return next(filter(None, map(self._found_again, telling)), None) or self._lost(telling[0])

    def _is_in(self, content: Content, anchor: Anchor) -> bool:
        return any(covers(self._cited, place) for place in content.places(anchor))

    def _is_in_signature(self, anchor: Anchor) -> bool:
        if anchor.is_whole or not any((found.line, found.line) == self._cited for found in self._definitions):
            return False
        return any(covers(self._now.whole_signature(self._cited), place) for place in self._now.places(anchor))

    def _slid(self, anchor: Anchor) -> Verdict | None:
        """A range as long as the definition that it names means that definition, even while they still overlap."""
        start, end = self._cited
        for found in self._definitions if anchor.is_name and start < end else ():
            first = found.end_line - (end - start)
            is_same_length = found.name == last_name(anchor.text) and first in (found.start_line, found.line)
            if is_same_length and 0 < abs(first - start) <= end - start:
                return self._moved((first, found.end_line), _shown(anchor))
        return None

    def _is_around(self, anchor: Anchor) -> bool:
        """Lines may be cited by the name of their definition, or by its signature in short."""
        name = last_name(anchor.text.partition("(")[0])
        return any(
            found.name == name and (anchor.is_name or found.line == self._cited[0])
            for found in self._definitions
            if found.start_line <= self._cited[0] <= found.end_line
        )

    def _is_telling(self, anchor: Anchor) -> bool:
        """Whether it says anything that a name which only shares the sentence is not on the cited lines."""
        places = self._now.places(anchor)
        around = self._index.enclosing(self._path, self._cited[0]) if self._path else None
        if around and any(around.start_line <= start <= around.end_line for start, _ in places):
            return False
        if not anchor.is_name:
            return bool(places)
        name = last_name(anchor.text)
        if places:
            return any(found.name == name for found in self._definitions)
        is_coined = ("_" in name or name[1:] != name[1:].lower()) and not name.endswith(("Error", "Exception"))
        return is_coined and not self._index.files_mentioning(name)

    @cached_property
    def _definitions(self) -> Sequence[Definition]:
        outline = self._index.outline(self._path) if self._path else None
        return outline.definitions if outline else ()

    def _since_written(self) -> Verdict | None:
        """What happened to the lines after the commit that wrote the citation, if they were right then."""
        commit = None if self._written.rev else self._past.written_in.get(self._written.text_line)
        then = self._past.content(commit, self._old_path) if commit else None
        if not then or not 1 <= self._cited[0] <= self._cited[1] <= len(then.lines):
            return None
        anchors = [anchor for anchor in self._written.anchors if anchor.binding]
        was_there = any(self._is_in(then, anchor) for anchor in anchors)
        if anchors and not was_there:
            return None
        lines = then.follow(self._cited, self._now)
        if anchors and not (lines and any(covers(lines, at) for anchor in anchors for at in self._now.places(anchor))):
            return None
        if not lines:
            return self._at(self._cited, "changed", f"it was edited after commit {str(commit)[:10]} cited it")
        return self._moved(lines, "it") if lines != self._cited else None

    def _by_existence(self) -> Verdict:
        start, end = self._cited
        if 1 <= start <= end <= len(self._now.lines):
            return self._at(
                self._cited, "exists", "only that the line exists could be checked: nothing is quoted from it"
            )
        if not 1 <= start <= end:
            return Verdict("never_existed", "That is no range of lines.", self._path)
        state = f"The file has {counted(len(self._now.lines), 'line')}" if self._path else "The file was deleted"
        for commit, content in self._past.versions(self._old_path):
            if end <= len(content.lines):
                return Verdict("changed", f"{state}; it had line {end} in commit {commit[:10]}.", self._path)
        return Verdict("never_existed", f"{state}, and no known version had line {end}.", self._path)

    def _found_again(self, anchor: Anchor) -> Verdict | None:
        places = self._now.places(anchor)
        if not places:
            return self._in_another_file(anchor)
        start, end = self._cited
        defined = [found for found in self._definitions if anchor.is_name and found.name == last_name(anchor.text)]
        if len(places) > 1 or places[0][1] - places[0][0] != end - start:
            then = self._last_held(anchor)
            lines = then[1].follow(self._cited, self._now) if then else None
            if lines and any(covers(lines, place) for place in places):
                return self._moved(lines, _shown(anchor))
        if defined:
            found = min(defined, key=lambda found: (not found.symbol.endswith(anchor.text), abs(found.line - start)))
            return self._moved((found.line, found.line if start == end else found.end_line), _shown(anchor))
        outline = self._index.outline(self._path or "")
        imports = {found.line for found in outline.imports} if outline else set()
        first, last = min(places, key=lambda place: (place[0] in imports, abs(place[0] - start)))
        last = first if start == end else min(max(last, first + end - start), len(self._now.lines))
        return self._moved((first, last), _shown(anchor))

    def _in_another_file(self, anchor: Anchor) -> Verdict | None:
        if anchor.is_name:
            defined = self._index.definitions(last_name(anchor.text)) if anchor.binding else []
            found = [(path, (definition.line, definition.line)) for path, definition in defined]
        else:
            longest = max(
                (line.strip() for piece in pieces_of(anchor.text) for line in piece.split("\n")), key=len, default=""
            )
            is_distinctive = len(longest) >= _DISTINCTIVE_CHARS and "\0" not in longest
            paths = matching_files(self._index.snapshot, Patterns([longest[:200]])) if is_distinctive else []
            found = [
                (path, place) for path in paths if path in self._index.sources for place in self._places(path, anchor)
            ]
        if len(found) != 1:
            return None
        path, lines = found[0]
        return Verdict("moved", f"{_shown(anchor)} is in another file, at {path}:{lines[0]}.", path, lines)

    def _places(self, path: str, anchor: Anchor) -> list[Span]:
        try:
            return Content(self._index.snapshot.lines(path)).places(anchor)
        except Unreadable:
            return []

    def _last_held(self, anchor: Anchor) -> tuple[str, Content] | None:
        return next((pair for pair in self._past.versions(self._old_path) if self._is_in(pair[1], anchor)), None)

    def _lost(self, anchor: Anchor) -> Verdict:
        shown = _shown(anchor)
        versions = 0
        for commit, content in self._past.versions(self._old_path):
            versions += 1
            if content.places(anchor):
                return self._at(self._cited, "changed", f"{shown} is gone; the file had it in commit {commit[:10]}")
        if not anchor.is_name and self._now.resembles(anchor.text, self._cited):
            return self._at(self._cited, "changed", f"it is like {shown}, but not the same")
        past = f"nor in its {counted(versions, 'committed version')}" if versions else "which has no history to search"
        return self._at(self._cited, "never_existed", f"{shown} is not in the file, {past}")

    def _moved(self, lines: Span, what: str) -> Verdict:
        place = f"line {lines[0]}" if lines[0] == lines[1] else f"lines {lines[0]}-{lines[1]}"
        return self._at(lines, "moved", f"{what} is at {place}")

    def _at(self, lines: Span, status: CitationStatus, detail: str) -> Verdict:
        if status == "holds" and lines[1] > len(self._now.lines):
            status, detail = "changed", f"{detail}, but the file ends at line {len(self._now.lines)}"
        if self._path != self._old_path:
            detail += f"; the file is now {self._path}" if self._path else "; the file was deleted"
            status = "moved" if status in ("holds", "exists") else status
        exists = 1 <= lines[0] <= min(lines[1], len(self._now.lines))
        shown = (lines[0], min(lines[1], len(self._now.lines))) if exists else None
        return Verdict(status, f"{detail[0].upper()}{detail[1:]}.", self._path, shown)


def _shown(anchor: Anchor) -> str:
    text = " ".join(redact(anchor.text).replace("`", "'").split())  # Before the cut, which would disguise a secret.
    return f"`{text if len(text) <= _SHOWN_CHARS else text[:_SHOWN_CHARS] + '…'}`"
