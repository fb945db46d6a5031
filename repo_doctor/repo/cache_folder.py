"""Where the index and run records live: outside the repository, private to the user."""

import hashlib
import os
import tempfile
from pathlib import Path

from repo_doctor.repo.repository import Repository


def cache_root() -> Path:
    if chosen := os.environ.get("REPO_DOCTOR_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("repo-doctor", appauthor=False)


def project_folder(repository: Repository) -> Path:
    return cache_root() / hashlib.sha256(os.fsencode(repository.identity)).hexdigest()[:16]


def writable_project_folder(repository: Repository) -> Path:
    """Raises `OSError` when nothing can be written there."""
    folder = project_folder(repository)
    if not folder.is_dir():
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    if not os.access(folder, os.W_OK):
        tempfile.TemporaryFile(dir=folder).close()
    return folder
