"""Finds the command. Only the one that runs is imported and built, which keeps start-up short."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from repo_doctor import __version__
from repo_doctor.core.errors import InputError

_JOBS = ("locate", "explain", "review", "ask", "verify")
_OWN_OPTIONS = ("--help", "-h", "--version", "-V", "--install-completion", "--show-completion")
_HELP = """Locates bugs, explains code and reviews changes. Every claim is checked against the lines it cites.

\b
Examples:
  pytest 2>&1 | repo-doctor locate
  repo-doctor explain "how are redirects followed?"
  repo-doctor review --staged
  repo-doctor "why is the total negative?"    (text alone means ask)
"""


def command_names() -> list[str]:
    found = {file.stem for file in (Path(__file__).parent / "commands").glob("[a-z]*.py")}
    return [*_JOBS, *sorted(found.difference(_JOBS))]


def build(names: Sequence[str]) -> typer.Typer:
    """A module's `command` is a function, or a `Typer` of subcommands. `CONTEXT_SETTINGS` is passed on."""
    settings = {"help_option_names": ["--help", "-h"], "max_content_width": 110}
    app = typer.Typer(help=_HELP, rich_markup_mode=None, pretty_exceptions_enable=False, context_settings=settings)
    app.callback()(_root)
    for name in names:
        module = importlib.import_module(f"{__package__}.commands.{name}")
        if isinstance(module.command, typer.Typer):
            app.add_typer(module.command, name=name)
        else:
            summary = (module.command.__doc__ or "").partition("\n")[0]  # Given whole, it is wrapped and not cut.
            own = getattr(module, "CONTEXT_SETTINGS", None)
            app.command(name, short_help=summary, context_settings=own)(module.command)
    return app


def dispatch(arguments: list[str]) -> int:
    names = command_names()
    if arguments and arguments[0] not in (*names, *_OWN_OPTIONS):
        arguments = _with_command_first(arguments, names)
    wanted = [name for name in arguments[:1] if name in names]
    try:
        typer.main.get_command(build(wanted or names)).main(arguments or ["--help"], prog_name="repo-doctor")
    except SystemExit as finished:
        if isinstance(finished.__context__, BrokenPipeError):  # Typer would exit with 1, which here means "blocked".
            raise finished.__context__ from None
        return int(finished.code or 0)
    return 0


def _with_command_first(arguments: list[str], names: Sequence[str]) -> list[str]:
    """Bare text means `ask`, unless it is a mistyped or misplaced command."""
    import difflib

    from repo_doctor.cli.job import is_switch

    if arguments[0] == "help" and set(arguments[1:2]) <= set(names):
        return [*arguments[1:], "--help"]
    at = 0
    while at < len(arguments) and arguments[at].startswith("-") and arguments[at] not in ("-", "--"):
        at += 1 if "=" in arguments[at] or is_switch(arguments[at]) else 2
    if at < len(arguments) and arguments[at] in names:
        return [arguments[at], *arguments[:at], *arguments[at + 1 :]]
    if " " not in arguments[0] and (near := difflib.get_close_matches(arguments[0], names, 1, cutoff=0.8)):
        raise InputError(f"There is no command {arguments[0]}. Did you mean {near[0]}?")
    return ["ask", *arguments]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"repo-doctor {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", "-V", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
