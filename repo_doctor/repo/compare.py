"""Compares two snapshots. It reads decoded text, so line ends and encodings are no change, and any two will do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from repo_doctor.core.text import counted
from repo_doctor.repo.change import Change, FileChange
from repo_doctor.repo.hunks import hunks_between
from repo_doctor.repo.snapshot import Snapshot, Unreadable

LFS_POINTER = "version https://git-lfs.github.com/spec/"
_SIMILAR = 0.5
_COMMONPLACE = 20
"""A line that more deleted files than this hold says nothing about which one was renamed."""
_NAMED = 5


def differing(before: Snapshot, after: Snapshot) -> set[str]:
    old, new = before.files, after.files
    return {path for path, content in new.items() if old.get(path) != content} | (old.keys() - new.keys())


def compare(before: Snapshot, after: Snapshot, paths: Collection[str], label: str) -> Change:
    old: dict[str, list[str]] = {}
    new: dict[str, list[str]] = {}
    skipped: dict[str, list[str]] = defaultdict(list)
    for path in sorted(paths):
        try:
            if path in after.files:
                new[path] = _lines(after, path)
        except Unreadable as error:
            skipped[str(error).replace(path, "it", 1).rstrip(".")].append(path)
            continue
        try:
            if path in before.files:
                old[path] = _lines(before, path)
        except Unreadable:
            continue  # Text that replaces anything else is new text.
    deleted = {path: lines for path, lines in old.items() if path not in new}
    sources = dict(_renames(deleted, {path: lines for path, lines in new.items() if path not in before.files}))
    files = [FileChange(path, None, hunks_between(old[path], [])) for path in deleted.keys() - sources.values()]
    for path, lines in new.items():
        source = path if path in old else sources.get(path)
        if (hunks := hunks_between(old[source] if source else [], lines)) or source != path:
            files.append(FileChange(source, path, hunks))
    warnings = tuple(not_reviewed(names, reason) for reason, names in skipped.items())
    return Change(before, after, tuple(sorted(files, key=lambda file: file.path)), label, warnings)


def not_reviewed(paths: Iterable[str], reason: str) -> str:
    """`reason` speaks of one file: "it is a link"."""
    names = sorted(paths)
    more = f" and {counted(len(names) - _NAMED, 'other file')}" if len(names) > _NAMED else ""
    return f"Not reviewed ({reason}): {', '.join(names[:_NAMED])}{more}."


def _lines(snapshot: Snapshot, path: str) -> list[str]:
    lines = snapshot.lines(path)
    if lines and lines[0].startswith(LFS_POINTER):
        raise Unreadable(f"{path} is stored in Git LFS.")
    return lines


def _renames(deleted: Mapping[str, list[str]], added: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Each new path with the deleted one that shares at least half of its lines, best matches first."""
    if not deleted or not added:
        return
    content = {path: {line.strip() for line in lines} - {""} for path, lines in (*deleted.items(), *added.items())}
    holders: dict[str, list[str]] = defaultdict(list)
    namesakes: dict[str, list[str]] = defaultdict(list)
    for path in deleted:
        namesakes[_name(path)].append(path)
        for line in content[path]:
            holders[line].append(path)
    matches = []
    for path in added:
        rare = (holding for line in content[path] if len(holding := holders.get(line, ())) <= _COMMONPLACE)
        likely = Counter(source for holding in rare for source in holding).most_common(_NAMED)
        for source in {*dict(likely), *namesakes[_name(path)][:_COMMONPLACE]}:
            size = max(len(content[path]), len(content[source]))
            if size and (share := len(content[path] & content[source]) / size) >= _SIMILAR:
                matches.append((-share, _name(path) != _name(source), path, source))
    taken: set[str] = set()
    for *_, path, source in sorted(matches):
        if taken.isdisjoint((path, source)):
            taken |= {path, source}
            yield path, source


def _name(path: str) -> str:
    return path.rpartition("/")[2]
