"""Applies patches to snapshots, in memory."""

import re
from collections.abc import Iterable, Sequence

from repo_doctor.core.errors import InputError
from repo_doctor.core.text import split_lines
from repo_doctor.repo.snapshot import Overlay, Snapshot, Unreadable
from repo_doctor.repo.unified_diff import FilePatch, Side, parse_diff


def apply_patch(snapshot: Snapshot, patch: str) -> Overlay:
    """Raises `InputError` when the text is no unified diff or does not apply."""
    return applied(snapshot, parse_diff(patch))


def applied(snapshot: Snapshot, files: Iterable[FilePatch]) -> Overlay:
    """A later patch of the same file builds on the earlier one, as in a series of commits."""
    texts: dict[str, str | None] = {}

    def read(path: str) -> list[str] | None:
        if path in texts:
            return None if (text := texts[path]) is None else split_lines(text)
        try:
            return snapshot.lines(path) if path in snapshot.files else None
        except Unreadable as error:
            raise InputError(f"The patch does not apply: {error}") from error

    for file in files:
        check_paths(file)
        old_path, new_path = file.old_path, file.new_path
        old = read(old_path) if old_path else []
        if old is None:
            raise InputError(f"The patch does not apply: there is no file {old_path}.")
        if new_path and new_path != old_path and read(new_path) is not None:
            raise InputError(f"The patch does not apply: {new_path} exists already.")
        new = _patched(old, file)
        if old_path and not file.copied:
            texts[old_path] = None
        if new_path:
            texts[new_path] = "".join(f"{line}\n" for line in new)
    return Overlay(
        snapshot, {path: None if text is None else text.encode(errors="replace") for path, text in texts.items()}
    )


def check_paths(file: FilePatch) -> None:
    for path in (file.old_path, file.new_path):
        if path is not None and (re.match(r"[A-Za-z]:[/\\]", path) or {"", "..", ".git"} & {*re.split(r"[/\\]", path)}):
            raise InputError(f"The patch names {path or 'an empty path'}, which is not a path inside the repository.")


def _patched(lines: list[str], file: FilePatch) -> list[str]:
    result: list[str] = []
    done = drift = 0
    trimmed = [line.rstrip() for line in lines]
    for old, new in file.hunks:
        start = _position(trimmed, old, done, drift)
        if start is None:
            raise InputError(f"The patch does not apply: {file.old_path} differs near line {old.start + 1}.")
        result += [*lines[done:start], *new.lines]
        done, drift = start + len(old.lines), start - old.start
    return result + lines[done:]


def _position(lines: Sequence[str], old: Side, earliest: int, drift: int) -> int | None:
    """The match nearest to where the patch says it is."""
    wanted = [line.rstrip() for line in old.lines]
    expected = old.start + drift
    if earliest <= expected <= len(lines) and lines[expected : expected + len(wanted)] == wanted:
        return expected
    starts = (start for start in range(earliest, len(lines)) if wanted and lines[start] == wanted[0])
    matches = (start for start in starts if lines[start : start + len(wanted)] == wanted)
    return min(matches, key=lambda start: abs(start - expected), default=None)
