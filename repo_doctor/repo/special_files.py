"""What comparing two snapshots misses (links, submodules, modes, conflicts) or mistakes for a change."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from repo_doctor.core.evidence import STAGED
from repo_doctor.repo.compare import LFS_POINTER, differing, not_reviewed
from repo_doctor.repo.git import fields
from repo_doctor.repo.objects import Commit
from repo_doctor.repo.snapshot import Snapshot, Unreadable

_KINDS = {"160000": "it is a submodule", "120000": "it is a link"}


@dataclass(frozen=True)
class SpecialFiles:
    before: Commit
    after: Snapshot
    entries: dict[str, list[str]]
    """For each path that git calls changed: its old and new mode, old and new id, and status."""

    @property
    def unmerged(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry[-1] == "U"]

    def changed(self) -> tuple[set[str], list[str]]:
        """The regular files that truly differ, and a warning for each kind of change that cannot be reviewed."""
        old, new = self.before.files, self.after.files
        # On disk git only knows what may have changed, and nothing of untracked files.
        candidates = self.entries.keys() if self.after.rev else differing(self.before, self.after)
        paths = {path for path in candidates if old.get(path) != new.get(path)}
        skipped: dict[str | None, set[str]] = defaultdict(set)
        for path, (old_mode, new_mode, *_) in self.entries.items():
            if kind := _KINDS.get(new_mode) or (path not in paths and _KINDS.get(old_mode)):
                skipped[kind].add(path)
            elif old_mode != new_mode and path not in paths and path in new:
                skipped["only its mode changed"].add(path)
        for path, reason in () if self.after.rev else self._filtered(paths):
            skipped[reason].add(path)
        warnings = [not_reviewed(names, reason) for reason, names in skipped.items() if reason]
        return paths.difference(*skipped.values()), warnings

    def earlier_files(self) -> dict[str, str]:
        """The same as listing the commit, which takes far longer in a large repository."""
        files = dict(self.after.files)
        for path, (old_mode, _, old_id, *_) in self.entries.items():
            if old_mode.startswith("100"):
                files[path] = old_id
            else:
                files.pop(path, None)
        return files

    def _filtered(self, paths: set[str]) -> Iterator[tuple[str, str | None]]:
        """A filter is a program, so it is never run, and the file on disk cannot be compared with git's copy."""
        git = self.before.git
        both = [path for path in paths if path in self.before.files and path in self.after.files]
        if not both or not any(name.startswith("filter.") for name in git.settings):
            return
        found = fields(git.run("check-attr", "-z", "--stdin", "filter", stdin=os.fsencode("\0".join([*both, ""]))))
        for path, driver in zip(found[::3], found[2::3], strict=True):
            if any(f"filter.{driver}.{program}" in git.settings for program in ("clean", "process")):
                reason = f"git's {driver} filter rewrites it, so review it with --staged"
                yield (
                    path,
                    None if self._matches_pointer(path) else "it is stored in Git LFS" if driver == "lfs" else reason,
                )

    def _matches_pointer(self, path: str) -> bool:
        try:
            pointer = self.before.text(path)
            if not pointer.startswith(LFS_POINTER):
                return False
            with (self.before.git.folder / path).open("rb") as file:
                return f"oid sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}" in pointer
        except (OSError, Unreadable):
            return False


def special_files(before: Commit, after: Snapshot) -> SpecialFiles:
    options = ("-z", "--raw", "--relative", "--no-renames", "--ignore-submodules=dirty")
    if after.rev in (None, STAGED):
        side = ("--cached", "--ita-invisible-in-index") if after.rev else ()
        listed = fields(before.git.run("diff-index", *options, *side, before.rev, "--"))
    else:
        listed = fields(before.git.run("diff-tree", "-r", *options, before.rev, str(after.rev), "--"))
    entries = {path: details[1:].split() for details, path in zip(listed[::2], listed[1::2], strict=True)}
    if after.rev is None:  # A link whose time changed is listed too, with no id to tell by.
        entries = {path: entry for path, entry in entries.items() if entry[:2] != ["120000"] * 2 or entry[3].strip("0")}
    return SpecialFiles(before, after, entries)
