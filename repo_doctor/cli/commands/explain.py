from typing import Annotated

import typer

from repo_doctor.cli.input import given_text
from repo_doctor.cli.job import Job, job_command
from repo_doctor.core.request import Request


@job_command
def command(
    job: Job,
    text: Annotated[list[str] | None, typer.Argument(help="A question, symbol, file, folder or path:line.")] = None,
) -> None:
    """Answer a question about the code, or explain a symbol, file or folder.

    \b
    Examples:
      repo-doctor explain Session.send
      repo-doctor explain "how are redirects followed?"
      repo-doctor explain .
    """
    job.finish(Request("explain", given_text(text), job.options))
