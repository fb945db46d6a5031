"""Repo Doctor. The public Python interface is `repo_doctor.api`; every other module may change."""

__version__ = "0.1.0"
