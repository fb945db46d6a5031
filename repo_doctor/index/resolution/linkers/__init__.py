"""How names pass between files. A family of languages is one module with one subclass of `linker.Linker`."""

from functools import cache
from importlib import import_module

from repo_doctor.index.resolution.linkers.linker import Linker

_LINKERS = {
    "python": "python.Python",
    **dict.fromkeys(("javascript", "typescript", "tsx"), "javascript.JavaScript"),
    "go": "go.Go",
    "rust": "rust.Rust",
    **dict.fromkeys(("java", "kotlin"), "packages.Java"),
    "csharp": "packages.CSharp",
    "php": "packages.Php",
    "ruby": "flat.Ruby",
    **dict.fromkeys(("c", "cpp"), "flat.C"),
}


@cache
def for_language(language: str | None) -> type[Linker]:
    if language not in _LINKERS:
        return Linker
    module, name = _LINKERS[language].split(".")
    linker: type[Linker] = getattr(import_module(f"{__name__}.{module}"), name)
    return linker
