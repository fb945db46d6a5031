"""A file or a folder: what it is for, its main definitions, and what depends on what."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, dirname

from repo_doctor.analysis.explaining import prose
from repo_doctor.analysis.explaining.definition import purpose, value_of
from repo_doctor.analysis.explaining.dependencies import Dependencies, Link
from repo_doctor.analysis.explaining.entry_points import entry_points
from repo_doctor.analysis.explaining.writer import Writer, listed
from repo_doctor.core.claims import Claim, Fact
from repo_doctor.core.roles import role_of
from repo_doctor.core.text import counted
from repo_doctor.index.index import Index, Located
from repo_doctor.index.ranking.passages import sections
from repo_doctor.languages.imports import nearness

_MOST_FILES = 1200
_MOST_NEIGHBOURS = 120
_MOST_TOLD = 4
_MOST_NAMED = 5
_MOST_PARTS = 3
_OWN_DOCS = r"(?i)readme(?:\.\w+)?|__init__\.py|doc\.go|lib\.rs|mod\.rs|package-info\.java|index\.[jt]s"
_PROSE = (".md", ".mdx", ".rst", ".adoc", ".txt")


def of_file(index: Index, path: str, line: int | None) -> Iterator[Claim]:
    writer, lines = Writer(index), index.snapshot.lines(path)
    if line and lines[line - 1].strip():
        yield writer.claim(
            "line", f"Line {line} lies outside any definition: {writer.code(lines[line - 1].strip(), path, line)}"
        )
    if not (first := _first_line(lines)):
        return
    told = _own_words(index, path)
    writer.cite(path, told.start_line if told else first)
    size = f"`{path}` has {counted(len(lines), 'line')}"
    if not index.outline(path):
        opening = writer.quote(*told) if told else writer.code(lines[first - 1].strip(), path, first)
        yield writer.claim("purpose", f"{size}, and begins: {opening}")
        titled = [each for each in sections(lines, headed=path.endswith(_PROSE)) if each.name]
        if titles := [
            writer.quote(each.name.strip("#= "), path, each.start_line, each.start_line) for each in titled[:8]
        ]:
            yield writer.claim("member", f"Its sections are {listed(titles, len(titled) - len(titles))}")
        return
    neighbours = _neighbours(index, path, [path])
    dependencies = Dependencies(index, [path, *neighbours])
    main = dependencies.main_definitions([path])
    kinds = Counter(each.definition.kind for each in main)
    contents = listed(
        counted(count, kind, "classes" if kind == "class" else None) for kind, count in kinds.most_common()
    )
    yield writer.claim(
        "purpose", size + f", with {contents}" * bool(main) + (f": {writer.quote(*told)}" if told else "")
    )
    yield from _main(writer, main)
    yield from entry_points(index, path, [path])
    yield from _outward(writer, dependencies, [path], neighbours)


def of_folder(index: Index, folder: str) -> Iterator[Claim]:
    """`folder` is "" for the whole repository."""
    writer = Writer(index)
    inside = [path for path in index.snapshot.files if path.startswith(f"{folder}/") or not folder]
    sources = sorted((path for path in inside if path in index.sources), key=lambda path: (path.count("/"), path))
    own = [path for path in sources if role_of(path) == "source"] or sources
    paths = own[:_MOST_FILES]
    neighbours = _neighbours(index, folder, sources) if folder else []
    dependencies = Dependencies(index, [*paths, *neighbours])
    main = dependencies.main_definitions(paths)
    if opening := _opening(writer, folder, inside, own, main):
        yield opening
    yield from entry_points(index, folder, paths)
    yield from _main(writer, main)
    yield from _between_parts(writer, dependencies, paths)
    if folder:
        yield from _outward(writer, dependencies, paths, neighbours)


def _opening(
    writer: Writer, folder: str, inside: Sequence[str], own: Sequence[str], main: Sequence[Located]
) -> Claim | None:
    index = writer.index
    beside = sorted(path for path in inside if dirname(path) == folder and re.fullmatch(_OWN_DOCS, basename(path)))
    told = next(
        filter(None, (_own_words(index, path) for path in sorted(beside, key=lambda path: path in index.sources))), None
    )
    if told:
        writer.cite(told.path, told.start_line, told.end_line)
    elif main:
        writer.name(main[0])
    elif (path := next((path for path in inside if path.endswith(_PROSE) or path in index.sources), "")) and (
        first := _first_line(index.snapshot.lines(path))
    ):
        writer.cite(path, first)
    else:
        return None
    languages = [name for name, _ in Counter(index.sources[path] for path in own).most_common(2)]
    size = f"{counted(len(own), 'source file')} ({', '.join(languages)})" if own else counted(len(inside), "file")
    text = f"{f'`{folder}`' if folder else 'The repository'} has {size}"
    if len(own) > _MOST_FILES:
        text += f", of which the {_MOST_FILES:,} nearest the top were read"
    return writer.claim("purpose", f"{text}: {writer.quote(*told)}" if told else text)


def _first_line(lines: Sequence[str]) -> int:
    return next((number for number, line in enumerate(lines, 1) if line.strip()), 0)


def _own_words(index: Index, path: str) -> prose.Sentence | None:
    """A module's summary, or a document's first sentence that is not a title."""
    lines = index.snapshot.lines(path)
    if outline := index.outline(path):
        return prose.summary(list(prose.sentences(lines, path, outline.doc))) if outline.doc else None
    is_prose = path.endswith(_PROSE) or "." not in basename(path)
    told = prose.sentences(lines, path, (1, len(lines))) if is_prose else ()
    return next((each for each in told if len(each.text.split()) > 4 and lines[each.start_line - 1][:1] != "#"), None)


def _main(writer: Writer, main: Sequence[Located]) -> Iterator[Claim]:
    for found in main[:_MOST_TOLD]:
        name, kind = writer.name(found), found.definition.kind
        told = purpose(writer, found) or value_of(writer, found)
        text = f"{name}{told}" if told.startswith(":") else f"{name} is {'an' if kind[0] == 'i' else 'a'} {kind}{told}"
        if not told:
            text += f" of {counted(found.definition.end_line - found.definition.line + 1, 'line')}"
        yield writer.claim("definition", text, Fact("defines", found.definition.name))
    if rest := main[_MOST_TOLD:]:
        yield writer.claim(
            "definition", f"It also has {listed(map(writer.name, rest[:_MOST_NAMED]), len(rest) - _MOST_NAMED)}"
        )


def _neighbours(index: Index, place: str, own: Sequence[str]) -> list[str]:
    """Source files elsewhere that may depend on a file or folder: they hold its name, or lie beside it."""
    stem = basename(place).partition(".")[0]
    stem = basename(dirname(place)) if stem in ("__init__", "index", "mod") else stem
    beside = [path for path in index.sources if dirname(path) == dirname(place)] if place in index.sources else []
    found = {*beside, *(index.files_mentioning(stem) if stem else ())}.difference(own)
    ranked = sorted(
        (path for path in found if role_of(path) == "source"), key=lambda path: (-nearness(path, place), path)
    )
    return ranked[:_MOST_NEIGHBOURS]


def _outward(
    writer: Writer, dependencies: Dependencies, paths: Sequence[str], neighbours: Sequence[str]
) -> Iterator[Claim]:
    inside = set(paths)
    leaving = [link for path in paths for link in dependencies.links(path) if link.target not in inside]
    if names := _targets(writer, leaving, {link.target: link.target for link in leaving}):
        yield writer.claim("depends", f"It depends on {names}")
    arriving = {path: link for path in neighbours for link in dependencies.links(path) if link.target in inside}
    if arriving:
        shown = list(arriving.values())[:_MOST_NAMED]
        for link in shown:
            writer.cite(link.path, link.line)
        names = listed((f"`{link.path}`" for link in shown), len(arriving) - len(shown))
        yield writer.claim(
            "depends", f"It is used by {names}{', among the nearest files' * (len(neighbours) == _MOST_NEIGHBOURS)}"
        )


def _between_parts(writer: Writer, dependencies: Dependencies, paths: Sequence[str]) -> Iterator[Claim]:
    """The parts that depend on the most others show how the whole is put together."""
    part_of = _parts(paths)
    links: dict[str, list[Link]] = defaultdict(list)
    for path, part in part_of.items():
        links[part] += [link for link in dependencies.links(path) if part_of.get(link.target, part) != part]
    for part in sorted(links, key=lambda part: -len({link.target for link in links[part]}))[:_MOST_PARTS]:
        if names := _targets(writer, links[part], part_of):
            yield writer.claim("depends", f"`{part}` depends on {names}")


def _parts(paths: Sequence[str]) -> dict[str, str]:
    """Each file's part: the folder or file just below the deepest folder that holds most of the code."""
    prefix = ""
    while paths:
        parts = {path: "".join(path[len(prefix) :].partition("/")[:2]) for path in paths if path.startswith(prefix)}
        ((largest, count),) = Counter(parts.values()).most_common(1)
        if not largest.endswith("/") or count < 0.7 * len(parts):
            return parts
        prefix += largest
    return {}


def _targets(writer: Writer, links: Iterable[Link], names: dict[str, str]) -> str:
    """The most used first, each cited where it is used. Not as code: an import may spell them otherwise."""
    grouped: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        grouped[names[link.target]].append(link)
    shown = sorted(grouped, key=lambda name: -len(grouped[name]))[:_MOST_NAMED]
    for name in shown:
        writer.cite(*grouped[name][0][:2])
    return listed(shown, len(grouped) - len(shown))
