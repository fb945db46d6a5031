import os
from collections.abc import Iterable
from typing import Annotated

import typer

from repo_doctor.cli.input import given_text
from repo_doctor.cli.job import Job, job_command
from repo_doctor.core.request import Request


@job_command()
def command(
    job: Job,
    text: Annotated[list[str] | None, typer.Argument(metavar="TEXT", hidden=True)] = None,
    file: Annotated[str | None, typer.Option("--file", "-f", metavar="FILE", help="Read the text from a file.")] = None,
    since: Annotated[str | None, typer.Option(metavar="REF", help="Favour what changed since this release.")] = None,
    why: Annotated[str | None, typer.Option(metavar="PATH", help="Say why this file ranked where it did.")] = None,
) -> None:
    """Find the crash site and likely cause of a stack trace, log or bug report.

    TEXT is the trace, log or report, or a .log or .txt file. With none, or -, standard input is read.

    \b
    Examples:
      repo-doctor locate crash.log
      pytest 2>&1 | repo-doctor locate
      repo-doctor locate "totals are negative with two coupons" --since v2.3
    """
    if text and len(text) == 1 and not file and _names_a_log(text[0]):
        file, text = text[0], None
    job.finish(Request("locate", given_text(text, file, _condense), job.options, since=since, why=why))


def _names_a_log(word: str) -> bool:
    """The name of a source file stays a clue, and a log that is missing is said to be."""
    if word.endswith((".log", ".txt", ".out", ".err")):
        return len(word.split()) == 1 or os.path.isfile(word)  # noqa: PTH113 - unlike Path.is_file, it takes any text.
    return word.startswith("/dev/fd/")


def _condense(lines: Iterable[str]) -> str:
    from repo_doctor.traces import condense

    return condense(lines)
