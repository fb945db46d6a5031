"""Snapshots read from git's objects, with no checkout: a commit, or what is staged."""

import subprocess
from collections.abc import Collection, Mapping

from repo_doctor.core.evidence import STAGED
from repo_doctor.core.limits import MAX_FILE_BYTES, MEGABYTE
from repo_doctor.repo import process
from repo_doctor.repo.git import Git, fields, literal
from repo_doctor.repo.snapshot import Snapshot, Unreadable, check_size


class Blobs:
    """Reads any number of blobs through one git process."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._batch: subprocess.Popen[bytes] | None = None

    def read(self, content_id: str, path: str) -> bytes:
        batch = self._batch = self._batch or self.git.start("cat-file", "--batch")
        assert batch.stdin and batch.stdout
        try:
            batch.stdin.write(f"{content_id}\n".encode())
            batch.stdin.flush()
            header = batch.stdout.readline().split()
        except OSError:
            header = []
        if len(header) != 3:
            self.close()
            raise Unreadable(f"The content of {path} is missing from this clone.")
        size = int(header[2])
        if size > MAX_FILE_BYTES + 16 * MEGABYTE:
            self.close()  # Cheaper than reading past it.
            check_size(path, size)
        data = batch.stdout.read(size + 1)[:-1]
        check_size(path, size)
        return data

    def close(self) -> None:
        if self._batch:
            process.stop(self._batch)
            self._batch = None


class Stored(Snapshot):
    def __init__(self, blobs: Blobs, rev: str) -> None:
        super().__init__()
        self.rev = rev
        self.git = blobs.git
        self._blobs = blobs

    def _read(self, path: str) -> bytes:
        return self._blobs.read(self.files[path], path)


class Commit(Stored):
    """The files of a commit or tree, named by its full id. With `only`, it holds just those paths."""

    rev: str

    def __init__(self, blobs: Blobs, rev: str, only: Collection[str] = ()) -> None:
        super().__init__(blobs, rev)
        self._only = only

    def _list(self) -> Mapping[str, str]:
        listed = self.git.run("ls-tree", "-r", "-z", self.rev, "--", *map(literal, self._only))
        entries = (entry.partition("\t") for entry in fields(listed))
        return {path: details[12:] for details, _, path in entries if details.startswith("100")}


class Staged(Stored):
    """What is in git's index."""

    def __init__(self, blobs: Blobs) -> None:
        super().__init__(blobs, STAGED)

    def _list(self) -> Mapping[str, str]:
        entries = (entry.partition("\t") for entry in fields(self.git.run("ls-files", "-z", "--stage")))
        return {path: details[7:-2] for details, _, path in entries if details[:3] == "100" and details[-1] == "0"}
