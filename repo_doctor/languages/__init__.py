"""Source text in, syntax trees and outlines out. Grammars load on first use, so importing this is cheap.

A language is a row of `_LANGUAGES` and a module with one subclass of `reader.Reader`.
"""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from repo_doctor.core.errors import ToolError
from repo_doctor.core.outline import Outline

if TYPE_CHECKING:
    from tree_sitter import Language, Query, Tree

    from repo_doctor.languages.reader import Reader

# Name: its reader, its file name endings, and the interpreters that a shebang may name.
_LANGUAGES = {
    "python": ("python.Python", "py pyi pyw", "python pypy uv"),
    "javascript": ("javascript.JavaScript", "js jsx mjs cjs", "node nodejs bun"),
    "typescript": ("typescript.TypeScript", "ts mts cts", "deno ts-node tsx"),
    "tsx": ("typescript.Tsx", "tsx", ""),
    "go": ("go.Go", "go", ""),
    "rust": ("rust.Rust", "rs", ""),
    "java": ("java.Java", "java", ""),
    "kotlin": ("kotlin.Kotlin", "kt kts", "kotlin"),
    "csharp": ("csharp.CSharp", "cs csx", ""),
    "ruby": ("ruby.Ruby", "rb rake gemspec ru", "ruby jruby"),
    "php": ("php.Php", "php phtml", "php"),
    "c": ("c.C", "c h", ""),
    "cpp": ("cpp.Cpp", "cpp cc cxx c++ hpp hh hxx h++ ipp tpp tcc inl", ""),
}
NAMES = tuple(_LANGUAGES)
_BY_ENDING = {ending: name for name, (_, endings, _) in _LANGUAGES.items() for ending in endings.split()}
_BY_INTERPRETER = {program: name for name, (_, _, programs) in _LANGUAGES.items() for program in programs.split()}
_RUBY_FILES = ("Rakefile", "Gemfile")


class Unparsable(ToolError):
    """The text would crash or stall the parser."""


def language_of(path: str) -> str | None:
    """The language that a file's name implies."""
    _, dot, ending = path.rpartition(".")
    if dot and ending in _BY_ENDING:
        return _BY_ENDING[ending]
    return "ruby" if path.endswith(_RUBY_FILES) else None


def language_of_script(first_line: str) -> str | None:
    """The language that a shebang names."""
    if not first_line.startswith("#!"):
        return None
    programs = (word.rpartition("/")[2].rstrip("0123456789.") for word in re.split(r"\s+", first_line[2:200]))
    return next((_BY_INTERPRETER[program] for program in programs if program in _BY_INTERPRETER), None)


def parse(language: str, text: str) -> "Tree":
    """The syntax tree of decoded text with LF line ends. Its offsets count UTF-8 bytes. Raises `Unparsable`."""
    return _parse(language, _encoded(text))


@cache
def query(language: str, source: str) -> "Query":
    """A tree-sitter query, compiled once."""
    from tree_sitter import Query

    return Query(_grammar(language), source)


def outline(language: str, text: str) -> Outline:
    """What the text declares and does. Raises `Unparsable`."""
    language = _reader(language).dialect(text) or language
    reader = _reader(language)
    source = _encoded(text)
    return reader(source).read(language, _parse(language, source).root_node, query(language, reader.query))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _parse(language: str, source: bytes) -> "Tree":
    from repo_doctor.languages.parsing import parse_in_time

    return parse_in_time(_grammar(language), _reader(language).screened(source))


@cache
def _reader(language: str) -> "type[Reader]":
    module, name = _LANGUAGES[language][0].split(".")
    reader: type[Reader] = getattr(import_module(f"{__name__}.{module}"), name)
    return reader


@cache
def _grammar(language: str) -> "Language":
    from tree_sitter import Language

    module, function = _reader(language).grammar.split(".")
    return Language(getattr(import_module(module), function)())
