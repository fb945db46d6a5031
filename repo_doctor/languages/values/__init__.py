"""Code as terms: the statements and expressions through which values flow, in one form for all languages.

A language is a module here with a `DIALECT`, written in the notation of `shapes`.
"""

from repo_doctor.languages.values.source import Source
from repo_doctor.languages.values.term import Term

__all__ = ["Source", "Term"]
