"""A closer look at one file than its outline gives: each use of a name, what binds it, and what is done with it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from repo_doctor.languages.uses.finder import UseFinder

_FINDERS = {
    "python": "python.PythonUses",
    **dict.fromkeys(("javascript", "typescript", "tsx"), "javascript.JavaScriptUses"),
    "go": "go.GoUses",
}
ARGUMENT_LISTS = {"java": "argument_list", "csharp": "argument_list", "rust": "arguments", "php": "arguments"}
"""The node type in each of the languages of which only the arguments of calls are read."""


def can_find_uses(language: str) -> bool:
    return language in _FINDERS


def use_finder(language: str, text: str) -> "UseFinder":
    """Raises `Unparsable`."""
    module, name = _FINDERS[language].split(".")
    finder: type[UseFinder] = getattr(import_module(f"{__name__}.{module}"), name)
    return finder(language, text)
