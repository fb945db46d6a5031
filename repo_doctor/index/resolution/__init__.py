"""What a name means where it is written, worked out from outlines alone. Start at `Resolver`."""

from repo_doctor.index.resolution.callers import Caller, Callers
from repo_doctor.index.resolution.meaning import Meaning
from repo_doctor.index.resolution.resolver import Resolver

__all__ = ["Caller", "Callers", "Meaning", "Resolver"]
