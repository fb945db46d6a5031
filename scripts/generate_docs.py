"""Rewrites the generated parts of the docs from the product itself. With --check, fails if any has drifted.

A part lies between `<!-- generated: NAME -->` and `<!-- end -->`. NAME is a table below, or `$ ` and a command
line, which runs in a fresh copy of the example program.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from repo_doctor.checks.running.runner import rules
from repo_doctor.cli.app import build, command_names

PROJECT = Path(__file__).parent.parent
PICTURE = PROJECT / "docs/locate.svg"
PICTURED = "repo-doctor locate --top 3 --file crash.log"
COMMIT_DATE = "2026-01-05T10:00:00Z"  # Output shows the commit's id, which must be the same on every run.
PART = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
SVG = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font: {char_height}px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }}
{styles}
</style>
{chrome}
<defs>{lines}</defs>
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def output_of(command_line: str, **environment: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        example = shutil.copytree(PROJECT / "fixtures_repos/shopfront", Path(scratch, "shopfront"))
        shutil.copy(PROJECT / "benchmarks/data/traces/traces/dev-027.txt", example / "crash.log")
        environment |= {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
            "HOME": scratch,
            "REPO_DOCTOR_CACHE_DIR": f"{scratch}/cache",
            "GIT_AUTHOR_DATE": COMMIT_DATE,
            "GIT_COMMITTER_DATE": COMMIT_DATE,
        }
        commit = "git init -q && git add -A && git -c user.name=docs -c user.email=docs@example.com commit -qm Start"
        script = f"{commit} && {command_line}"
        ran = subprocess.run(script, shell=True, cwd=example, env=environment, capture_output=True, encoding="utf-8")
    if ran.returncode not in (0, 1, 3):
        raise SystemExit(f"{command_line} failed: {ran.stderr}")
    return ran.stderr + ran.stdout


def example(command_line: str) -> str:
    shown = "".join(f"$ {command}\n" for command in command_line.split(" && "))
    # Wrapped as in a terminal, but without the colour that a code block cannot show.
    return f"```console\n{shown}{output_of(command_line, COLUMNS='110')}```\n"


def picture() -> str:
    console = Console(record=True, width=104, file=io.StringIO(), force_terminal=True)
    coloured = output_of(PICTURED, FORCE_COLOR="1", COLUMNS="104")
    console.print(Text(f"$ {PICTURED}\n", "bold"))
    console.print(Text.from_ansi(re.sub(r"\x1b\]8;[^\x1b]*\x1b\\", "", coloured).rstrip()))
    return console.export_svg(title="", theme=MONOKAI, code_format=SVG, unique_id="locate")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "".join(f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in line)} |\n" for line in lines)


def checks() -> str:
    rows = ((f"`{name}`", severity, description) for name, (severity, description) in rules().items())
    return table(("Check", "Severity", "Finds"), rows)


def _commands() -> Iterator[tuple[str, Any]]:
    group: Any = typer.main.get_command(build(command_names()))
    for name in command_names():
        command = group.commands[name]
        yield name, command
        yield from ((f"{name} {inner}", found) for inner, found in getattr(command, "commands", {}).items())


def commands() -> str:
    rows = ((f"`{name}`", " ".join(command.help.partition("\n\n")[0].split())) for name, command in _commands())
    return table(("Command", "Does"), rows)


def options() -> str:
    users: dict[tuple[str, str], list[str]] = {}
    for name, command in _commands():
        for option in command.params:
            if option.opts[0].startswith("-") and not option.hidden:
                users.setdefault((f"`{', '.join(option.opts)}`", option.help), []).append(name)
    jobs = ", ".join(command_names()[:5])
    rows = ((flags, ", ".join(names).replace(jobs, "the five jobs"), text) for (flags, text), names in users.items())
    return table(("Option", "Of", "Meaning"), rows)


TABLES: dict[str, Callable[[], str]] = {maker.__name__: maker for maker in (checks, commands, options)}


def regenerated(page: str) -> str:
    def part(found: re.Match[str]) -> str:
        name = found[2]
        return found[1] + (example(name[2:]) if name.startswith("$ ") else TABLES[name]()) + found[3]

    return PART.sub(part, page)


def main() -> int:
    pages = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
    wanted = {page: regenerated(page.read_text("utf-8")) for page in pages} | {PICTURE: picture()}
    drifted = [file for file, text in wanted.items() if not file.exists() or file.read_text("utf-8") != text]
    for file in drifted:
        if "--check" in sys.argv:
            print(f"{file.relative_to(PROJECT)} has drifted: run python scripts/generate_docs.py")
        else:
            file.write_text(wanted[file], "utf-8")
    return int(bool(drifted) and "--check" in sys.argv)


if __name__ == "__main__":
    sys.exit(main())
