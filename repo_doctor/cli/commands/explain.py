from typing import Annotated

import typer

from repo_doctor.cli.input import given_text
from repo_doctor.cli.job import Job, job_command
from repo_doctor.core.request import Request


@job_command(idle=("top",))
def command(
    job: Job,
    text: Annotated[list[str] | None, typer.Argument(metavar="TEXT", hidden=True)] = None,
) -> None:
    """Answer a question about the code, or explain a symbol, file or folder.

    TEXT is a question, a symbol, a file, a folder or path:line.

    \b
    Examples:
      repo-doctor explain Session.send
      repo-doctor explain "how are redirects followed?"
      repo-doctor explain .
    """
    job.finish(Request("explain", given_text(text), job.options))
