"""The `symbols` tool."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field

from repo_doctor.analysis.explaining.lookup import Meant, look_up, nearest_names, split
from repo_doctor.analysis.explaining.mentions import mentions
from repo_doctor.analysis.explaining.uses import Uses
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.case import Result
from repo_doctor.core.claims import Claim
from repo_doctor.core.evidence import Search
from repo_doctor.core.roles import role_of
from repo_doctor.index.index import Index, Located
from repo_doctor.tools.tool import Tool
from repo_doctor.tools.workspace import Workspace

Name = Annotated[str, Field(min_length=1, max_length=2000)]

_MOST_NAMED = 5


@dataclass(frozen=True)
class Symbol:
    meant: Meant
    nearest: tuple[str, ...] = ()
    """For a name that the code does not hold at all: those that it may be a misspelling of."""
    is_mentioned: bool = False
    """It is no definition, but the code has it: a key, a parameter, or a name from a dependency."""


class Symbols(Tool[tuple[Symbol, ...]]):
    """Find where names are defined; or who calls or otherwise uses them, and which tests do.

    A name is plain or dotted (`Session.send`), or `path:line` for the definition there. "callers" sums the users up,
    and "references" also tells how each uses it. `files` is how many of the files that hold the name are read.
    """

    names: tuple[Name, ...] = Field(min_length=1, max_length=10)
    find: Literal["definition", "callers", "references"] = "definition"
    files: int = Field(default=15, ge=1, le=300)

    def fallback(self) -> Self | None:
        if len(self.names) > 1:
            return self.model_copy(update={"names": self.names[:1]})
        return self.model_copy(update={"files": 1}) if self.files > 1 and self.find != "definition" else None

    def run(self, workspace: Workspace) -> Result[tuple[Symbol, ...]]:
        index = workspace.index
        symbols, statements, searched = [], list[Claim](), []
        for name in self.names:
            meant = look_up(index, name.removeprefix(f"{workspace.repository.root}/"))
            if meant.definitions and self.find != "definition":
                uses = Uses(index, meant.definitions[0], self.files)
                statements += [uses.summary(), *(uses.each() if self.find == "references" else ()), *uses.tests()]
                searched.append(uses.search)
            elif meant:
                statements += _definitions(index, meant)
            else:
                found = list(_mentions(index, name, self.files))
                statements += found
                searched.append(Search(name, len(index.sources)))
                symbols.append(Symbol(meant, () if found else tuple(nearest_names(index, name)), bool(found)))
                continue
            symbols.append(Symbol(meant))
        return Result(tuple(symbols), statements=tuple(statements), searched=tuple(searched))


def _definitions(index: Index, meant: Meant) -> Iterator[Claim]:
    writer = Writer(index)
    for found in meant.definitions[:_MOST_NAMED]:
        yield writer.claim("definition", f"{writer.name(found)} is defined in `{found.path}`")
    others = [each for each in meant.definitions[1:] if role_of(each.path) != "test" and not _is_inner(index, each)]
    if others:
        symbols = [each.definition.symbol for each in meant.definitions]
        names = [
            writer.name(each) + f" in `{each.path}`" * (symbols.count(each.definition.symbol) > 1)
            for each in others[:3]
        ]
        yield writer.claim("namesakes", f"The name may also mean {listed(names, len(others) - len(names), 'or')}")


def _is_inner(index: Index, found: Located) -> bool:
    outline = index.outline(found.path)
    return bool(
        outline and outline.around(found.definition.line)[0].kind == "function" and "." in found.definition.symbol
    )


def _mentions(index: Index, name: str, most_files: int) -> Iterator[Claim]:
    """Where the code has a name that it does not define."""
    writer = Writer(index)
    parts = split(name)
    paths = index.files_mentioning(parts[-1]) if parts and "/" not in name else []
    paths = sorted((path for path in paths if role_of(path) != "test"), key=lambda path: role_of(path) != "source")
    holders: dict[tuple[str, object], tuple[str, int]] = {}
    for path in paths[:most_files]:
        for line, dotted, _ in mentions(index, path, parts[-1], in_strings=True):
            if len(parts) == 1 or dotted.split(".")[-2:] == parts[-2:]:
                holders.setdefault((path, index.enclosing(path, line)), (path, line))
    for path, line in list(holders.values())[:_MOST_NAMED]:
        text = index.snapshot.lines(path)[line - 1].strip()
        yield writer.claim("mention", f"{writer.holder(path, line)} has {writer.code(text, path, line)}")
