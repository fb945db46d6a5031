"""Where a program starts, and where a library's users come in."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname

from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim
from repo_doctor.index.index import Index, Located

_MOST = 3
_MOST_EXPORTS = 6
_DECLARED = {
    "pyproject.toml": r"(?m)^\[(?:project|tool\.poetry)\.(?:gui-)?scripts\]\s*\n(?P<entry>[^\n\[#]+)",
    "setup.cfg": r"(?m)^console_scripts\s*=\s*(?P<entry>[^\n]+)",
    "setup.py": r"""console_scripts['"]?\]?\s*[:=]\s*\[\s*['"](?P<entry>[^'"\n]+)""",
    "package.json": r'(?m)^(?: {2,4}|\t)(?P<entry>"(?:bin|main)":\s*(?:\{\s*"[^"]+":\s*)?"[^"]+")',
    "Dockerfile": r"(?m)^(?P<entry>(?:ENTRYPOINT|CMD) [^\n]+)",
    "Procfile": r"(?m)^(?P<entry>web:[^\n]+)",
}
_FRONT_DOORS = ("__init__.py", "index.ts", "index.js", "index.mjs", "lib.rs", "mod.rs")


def entry_points(index: Index, folder: str, paths: Sequence[str]) -> Iterator[Claim]:
    writer = Writer(index)
    starts = list(_declared(writer, folder))
    for path in paths:
        outline = index.outline(path)
        mains = (each for each in (outline.definitions if outline else ()) if each.name in ("main", "Main"))
        main = next((each for each in mains if each.kind == "function" or "static" in each.modifiers), None)
        if main and len(starts) < _MOST:
            starts.append(f"{writer.name(Located(path, main))} in `{path}`")
    if starts:
        yield writer.claim("entry", f"It is started through {listed(starts)}")
    door = min((path for path in paths if basename(path) in _FRONT_DOORS), key=lambda path: path.count("/"), default="")
    outline = index.outline(door) if dirname(door).count("/") <= folder.count("/") + 1 else None
    offered = {
        each.alias or each.name: each.line
        for each in (outline.imports if outline else ())
        if each.name not in (None, "*", "default") and (each.reexport or each.module.startswith((".", "crate", "self")))
    }
    if len(offered) > 1:
        names = [writer.code(str(name), door, line) for name, line in list(offered.items())[:_MOST_EXPORTS]]
        yield writer.claim(
            "entry", f"Its users come in through `{door}`, which offers {listed(names, len(offered) - len(names))}"
        )


def _declared(writer: Writer, folder: str) -> Iterator[str]:
    snapshot = writer.index.snapshot
    for name, pattern in _DECLARED.items():
        path = f"{folder}/{name}".lstrip("/")
        text = snapshot.text(path) if path in snapshot.files else ""
        if found := re.search(pattern, text):
            line = text.count("\n", 0, found.start("entry")) + 1
            yield f"{writer.code(found['entry'], path, line)} in `{path}`"
