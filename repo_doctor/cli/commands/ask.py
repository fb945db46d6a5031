from typing import Annotated

import typer

from repo_doctor.cli.input import given_text
from repo_doctor.cli.job import Job, job_command
from repo_doctor.core.request import Request


@job_command()
def command(
    job: Job,
    text: Annotated[list[str] | None, typer.Argument(metavar="TEXT", hidden=True)] = None,
    follow_up: Annotated[bool, typer.Option("--continue", help="Ask a follow-up on the last case.")] = False,
) -> None:
    """Let the router pick locate, explain or review.

    TEXT is anything: a question, a trace, a diff. With none, or -, standard input is read.

    \b
    Examples:
      repo-doctor ask "login gives a 500 since yesterday"
      repo-doctor "did I break anything?"
    """
    job.finish(Request(None, given_text(text), job.options, follow_up=follow_up))
