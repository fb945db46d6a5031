"""What the five jobs share on the command line: their options, and printing the report."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from repo_doctor.core.request import Options, Request, Strictness
from repo_doctor.formats import format_names, renderer

if TYPE_CHECKING:
    from repo_doctor.core.report import Report

RepoOption = Annotated[
    str | None, typer.Option("--repo", metavar="DIR", help="The repository. Default: the one around this folder.")
]
FormatOption = Annotated[str, typer.Option("--format", metavar="NAME", help=f"One of {', '.join(format_names())}.")]
_SHARED: dict[str, tuple[Any, Any]] = {
    "repo": (RepoOption, None),
    "format": (FormatOption, "text"),
    "top": (Annotated[int, typer.Option(metavar="N", help="How many suspects to give.")], Options.top),
    "offline": (Annotated[bool, typer.Option("--offline", help="No model and no network, whatever is set.")], False),
    "model": (Annotated[str | None, typer.Option(metavar="NAME", help="The model to use.")], None),
    "strictness": (Annotated[Strictness, typer.Option(help="Whether the critic's warnings stop a plan.")], "balanced"),
    "max_cost": (Annotated[float | None, typer.Option(metavar="USD", help="The most a model may cost.")], None),
    "answer": (Annotated[str | None, typer.Option(metavar="TEXT", help="Reply to the last run's question.")], None),
    "dry_run": (Annotated[bool, typer.Option("--dry-run", help="Print the route and first plan; run nothing.")], False),
    "verbose": (Annotated[bool, typer.Option("--verbose", "-v", help="Show each plan, step and verdict.")], False),
}


@dataclass(frozen=True)
class Job:
    """The shared options of one invocation."""

    options: Options
    format: str = "text"
    verbose: bool = False

    def investigate(self, request: Request) -> Report:
        from repo_doctor.agent.run import run
        from repo_doctor.cli.watcher import Watcher

        with Watcher(self.verbose) as watcher:
            return run(request, watcher)

    def print(self, report: Report) -> None:
        from repo_doctor.cli.output import context_for
        from repo_doctor.cli.watcher import say

        sys.stdout.write(renderer(self.format)(report, context_for(report, self.format, self.options.repo, sys.stdout)))
        sys.stdout.flush()
        for warning in report.warnings:
            say(f"warning: {warning}")

    def finish(self, request: Request) -> NoReturn:
        report = self.investigate(request)
        self.print(report)
        if report.question and self.format == "text" and (answer := _typed_answer()):
            self.finish(Request(None, "", replace(self.options, answer=answer)))
        raise typer.Exit(report.exit_code)


def _typed_answer() -> str:
    """Asks only where a person is sure to see the question and be able to reply."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)) or os.environ.get("CI"):
        return ""
    print("Your answer (Enter to stop): ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def job_command(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options to a command, which gets them as its first argument, a `Job`."""

    def command(format: str, verbose: bool, **arguments: Any) -> None:
        renderer(format)  # An unknown format is refused before any work is done.
        options = Options(**{name: arguments.pop(name) for name in _SHARED if name in arguments})
        job = Job(options, format, verbose)
        if options.answer and "text" in arguments and not (arguments["text"] or arguments.get("file")):
            job.finish(Request(None, "", options))  # The record of the run that asked has the text.
        function(job, **arguments)

    own = list(inspect.signature(function, eval_str=True).parameters.values())[1:]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in _SHARED.items()
    ]
    command.__dict__["__signature__"] = inspect.Signature([*own, *shared])
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
    command.__doc__ = function.__doc__
    return command
