"""Numbered lines as the model sees them. It can cite only what was listed, and secret files never are."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from repo_doctor.core.evidence import CUT, Evidence
from repo_doctor.core.roles import role_of
from repo_doctor.core.secrets import is_secret_file, redact
from repo_doctor.core.text import counted
from repo_doctor.tools.diff import Changes

_File = tuple[str | None, str]
"""A revision and a path."""
_MOST_CITED_LINES = 60


def may_be_sent(evidence: Iterable[Evidence]) -> bool:
    return not any(is_secret_file(lines.path) for lines in evidence)


def is_worth_reviewing(path: str) -> bool:
    """A lock file or a bundle would cost more tokens than all the rest of a change."""
    return role_of(path) not in ("generated", "vendored") and not is_secret_file(path)


class Listing:
    def __init__(self, changes: Changes | None = None) -> None:
        self._changes = changes
        self._changed = {found.file.path: found.file for found in changes.files} if changes else {}
        self._old_paths = {file.old_path: file for file in self._changed.values()}
        self._listed: dict[_File, dict[int, str]] = defaultdict(dict)

    def show(self, evidence: Iterable[Evidence], room: int, *, again: bool = False) -> str:
        """The lines by file, the earlier ones first if they do not all fit in `room` characters."""
        chosen: dict[_File, dict[int, str]] = defaultdict(dict)
        left_out = 0
        for lines in evidence:
            file = lines.rev, lines.path
            numbers = range(lines.start_line, lines.end_line + 1)
            if not may_be_sent([lines]) or not (again or any(number not in self._listed[file] for number in numbers)):
                continue
            # Redacted before numbering, which would break up a key that spans lines.
            for number, text in zip(numbers, redact(lines.quote).split("\n"), strict=False):
                if number not in chosen[file]:
                    room -= len(text) + len(str(number)) + 2
                    if room < 0:
                        left_out += 1
                    else:
                        chosen[file][number] = text
        for file, texts in chosen.items():
            self._listed[file] |= texts
        rows = list(self._rows(chosen))
        return "\n".join([*rows, f"({counted(left_out, 'more line')} did not fit.)"] if left_out else rows)

    def cite(self, path: str, start_line: int, end_line: int, *, old: bool = False) -> Evidence:
        """Lines that were not listed are quoted as a cut, which the reviewer refuses and no patch matches."""
        path = re.sub(r"^\./|:\d+(?:-\d+)?$", "", path)  # Models copy a place where a path is wanted.
        numbers = range(start_line, min(max(end_line, start_line) + 1, start_line + _MOST_CITED_LINES))
        files = sorted((file for file in self._listed if file[1] == path), key=lambda file: self._is_old(file) != old)
        for file in files:
            if all(number in self._listed[file] for number in numbers):
                quote = "\n".join(self._listed[file][number] for number in numbers)
                return Evidence(path, start_line, numbers[-1], quote, file[0])
        return Evidence(path, start_line, numbers[-1], CUT, files[0][0] if files else None)

    def is_changed(self, lines: Evidence) -> bool:
        numbers = range(lines.start_line, lines.end_line + 1)
        return any(self._mark((lines.rev, lines.path), number) for number in numbers)

    def unlisted_changes(self) -> list[str]:
        """The changed files with added lines that were never listed."""
        listed = {file[1]: lines.keys() for file, lines in self._listed.items() if not self._is_old(file)}
        wanted = {path: file.added_lines for path, file in self._changed.items() if is_worth_reviewing(path)}
        return [path for path, added in wanted.items() if not added.issubset(listed.get(path, ()))]

    def alone(self, evidence: Iterable[Evidence]) -> Iterator[str]:
        """Just these lines, each range under the name of the definition around it."""
        for lines in evidence:
            heading, *rows = self.show([lines], sys.maxsize, again=True).split("\n")
            yield from (f"{heading}, in {lines.symbol}" if lines.symbol else heading, *rows)

    def _is_old(self, file: _File) -> bool:
        return self._changes is not None and file[0] == self._changes.old_rev

    def _mark(self, file: _File, number: int) -> str:
        if self._is_old(file):
            return "-" if file[1] in self._old_paths and number in self._old_paths[file[1]].removed_lines else ""
        return "+" if file[1] in self._changed and number in self._changed[file[1]].added_lines else ""

    def _rows(self, chosen: dict[_File, dict[int, str]]) -> Iterator[str]:
        """Removed lines stand before those that took their place, as in a diff."""
        groups: dict[str, list[tuple[int, bool, int, str]]] = defaultdict(list)
        for file, texts in chosen.items():
            for number, text in texts.items():
                mark, heading, position = self._mark(file, number), file[1], number
                if mark == "-":
                    hunks = self._old_paths[file[1]].hunks
                    position = next(added.start for removed, added in hunks if number in removed)
                elif self._is_old(file):
                    heading += " (old)"
                groups[heading].append((position, mark != "-", number, f"{mark}{number}|{text}"))
        for heading, rows in groups.items():
            yield f"## {heading}"
            yield from (row[-1] for row in sorted(rows))
