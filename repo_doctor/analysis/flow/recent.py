"""What changed since the last revision known to be good."""

from collections.abc import Collection, Iterator, Mapping

from repo_doctor.analysis.flow.edits import UNCOMMITTED
from repo_doctor.repo.compare import compare, differing
from repo_doctor.repo.repository import Repository


class ChangedSince(Mapping[str, Collection[int]]):
    """The lines of each file that are new, or stand where some were removed. A file is compared when asked for."""

    def __init__(self, repository: Repository, revision: str) -> None:
        """Raises `InputError` for a revision that the repository does not have."""
        self.when = UNCOMMITTED if revision == "HEAD" else "since the good revision"
        self._good = repository.commit(repository.require_git("--since").commit(revision))
        self._now = repository.current
        self._paths = differing(self._good, self._now)
        self._lines: dict[str, set[int]] = {}

    def __getitem__(self, path: str) -> Collection[int]:
        if path not in self._paths:
            raise KeyError(path)
        if path not in self._lines:
            hunks = (hunk for file in compare(self._good, self._now, [path], "").files for hunk in file.hunks)
            self._lines[path] = {line for hunk in hunks for line in hunk.added or [hunk.added.start - 1]}
        return self._lines[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def uncommitted(repository: Repository) -> ChangedSince | None:
    """`None` when no tracked file is edited, which git can tell without listing the commit."""
    git = repository.git
    edited = git and git.attempt("diff-index", "--name-only", "--relative", "--ignore-submodules", "HEAD", "--").stdout
    return ChangedSince(repository, "HEAD") if edited else None
