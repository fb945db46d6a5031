"""The `outline` tool."""

from typing import Self

from pydantic import Field

from repo_doctor.core.case import Result
from repo_doctor.core.errors import ToolError
from repo_doctor.core.outline import Definition
from repo_doctor.tools.tool import Arguments, Tool
from repo_doctor.tools.workspace import Workspace


class Place(Arguments):
    path: str
    line: int = Field(default=1, ge=1)


class Outline(Tool[dict[str, list[Definition]]]):
    """List the first line of the classes and functions of source files: in each file, those nearest to the line."""

    places: tuple[Place, ...] = Field(min_length=1, max_length=10)
    limit: int = Field(default=40, ge=1, le=200)

    def named_paths(self) -> tuple[str, ...]:
        return tuple(place.path for place in self.places)

    def fallback(self) -> Self | None:
        return self.model_copy(update={"limit": self.limit // 2}) if self.limit > 1 else None

    def run(self, workspace: Workspace) -> Result[dict[str, list[Definition]]]:
        if missing := [path for path in self.named_paths() if path not in workspace.snapshot.files]:
            raise ToolError(f"{missing[0]} is not a file of this repository.")
        listed: dict[str, list[Definition]] = {}
        for place in self.places:
            outline = workspace.index.outline(place.path)
            definitions = outline.definitions if outline else ()
            for found in self._nearest([each for each in definitions if each.kind not in ("variable", "field")], place):
                listed.setdefault(place.path, []).append(found)
        seen = (workspace.snapshot.cite(path, found.line) for path in listed for found in listed[path])
        return Result(listed, seen=tuple(dict.fromkeys(seen)))

    def _nearest(self, definitions: list[Definition], place: Place) -> list[Definition]:
        """Those around the line are at no distance, so a method keeps its class."""
        definitions.sort(key=lambda found: max(found.start_line - place.line, place.line - found.end_line, 0))
        return definitions[: self.limit]
