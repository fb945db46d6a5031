"""Where the index and run records live: outside the repository, private to the user."""

import contextlib
import errno
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from repo_doctor.core.errors import InputError
from repo_doctor.core.limits import MEGABYTE
from repo_doctor.repo.repository import Repository

_DEFAULT_MEGABYTES = 4096
_NAME_LENGTH = 16
_INDEX_FILES = "*-*.sqlite*"
_LABEL = "project"


def cache_root() -> Path:
    if chosen := os.environ.get("REPO_DOCTOR_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("repo-doctor", appauthor=False)


def project_folder(repository: Repository) -> Path:
    return cache_root() / hashlib.sha256(os.fsencode(repository.identity)).hexdigest()[:_NAME_LENGTH]


def writable_project_folder(repository: Repository) -> Path:
    """Raises `OSError` when nothing can be written there."""
    folder = project_folder(repository)
    if not folder.is_dir():
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / _LABEL).write_bytes(os.fsencode(repository.root))
    if not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(folder))
    return folder


class Cached(NamedTuple):
    """The index of one project. Its run records lie beside it, and have their own bound."""

    folder: Path
    size: int
    used: float

    @property
    def label(self) -> str:
        """Where the project lay when it was first indexed."""
        try:
            return os.fsdecode((self.folder / _LABEL).read_bytes())
        except OSError:
            return self.folder.name


def cached_projects() -> list[Cached]:
    """Most recently used first. Nothing else in the cache root is ours: the user may have chosen a shared folder."""
    projects = []
    for folder in cache_root().glob("[0-9a-f]" * _NAME_LENGTH):
        with contextlib.suppress(OSError):
            if size := sum(file.stat().st_size for file in folder.glob(_INDEX_FILES)):
                projects.append(Cached(folder, size, folder.stat().st_mtime))
    return sorted(projects, key=lambda project: -project.used)


def delete_index(folder: Path) -> None:
    for file in folder.glob(_INDEX_FILES):
        file.unlink(missing_ok=True)


def size_limit() -> int:
    chosen = os.environ.get("REPO_DOCTOR_CACHE_MAX_MB", "")
    if chosen and not chosen.isdecimal():
        raise InputError("REPO_DOCTOR_CACHE_MAX_MB must be a whole number of megabytes.")
    return int(chosen or _DEFAULT_MEGABYTES) * MEGABYTE


def trim_cache(keep: Path) -> bool:
    """Drops the indexes used longest ago until the rest fit. False when `keep` alone is too large."""
    projects = cached_projects()
    excess = sum(project.size for project in projects) - size_limit()
    for project in reversed(projects):
        if excess > 0 and project.folder != keep:
            with contextlib.suppress(OSError):
                delete_index(project.folder)
            excess -= project.size
    return excess <= 0
