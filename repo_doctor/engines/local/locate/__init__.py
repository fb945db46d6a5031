"""The `locate` job."""

from repo_doctor.engines.local.locate.words import analyze, leads

__all__ = ["analyze", "leads"]
