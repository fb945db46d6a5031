"""Each run's plans, verdicts and rejected claims, kept as one JSON file in the project's cache folder."""

from pathlib import Path

from repo_doctor.repo.cache_folder import project_folder
from repo_doctor.repo.repository import Repository

VERSION = 1


def records_folder(repository: Repository) -> Path:
    return project_folder(repository) / "runs"
