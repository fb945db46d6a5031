from typing import Annotated

import typer

from repo_doctor.cli.input import file_text
from repo_doctor.cli.job import Job, job_command
from repo_doctor.core.request import Request


@job_command
def command(job: Job, file: Annotated[str, typer.Argument(help="The text to check. - reads stdin.")] = "-") -> None:
    """Check the path:line citations of any text against the repository.

    \b
    Examples:
      repo-doctor verify docs/design.md
    """
    job.finish(Request("verify", file_text(file), job.options))
