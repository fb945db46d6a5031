from pathlib import Path
from typing import Annotated

import typer

from repo_doctor.cli.input import file_text
from repo_doctor.cli.job import Job, job_command
from repo_doctor.core.errors import InputError
from repo_doctor.core.request import Request
from repo_doctor.core.text import counted


@job_command
def command(
    job: Job,
    file: Annotated[str, typer.Argument(help="The text to check. - reads stdin.")] = "-",
    fix: Annotated[bool, typer.Option("--fix", help="Rewrite the line numbers of moved citations in FILE.")] = False,
) -> None:
    """Check the path:line citations of any text against the repository.

    \b
    Examples:
      repo-doctor verify docs/design.md
      repo-doctor verify docs/design.md --fix
    """

    def request() -> Request:
        return Request("verify", file_text(file), job.options, document=None if file == "-" else file)

    if fix and not job.options.dry_run:
        from repo_doctor.analysis.citations.fixing import fix_file
        from repo_doctor.cli.watcher import say

        if file == "-" or (Path(file).exists() and not Path(file).is_file()):
            raise InputError("--fix needs a file to rewrite, not a pipe.")
        count = fix_file(Path(file), job.investigate(request()).citations, Path(job.options.repo or ".").resolve().name)
        say(f"Rewrote {counted(count, 'citation')} in {file}.")
    job.finish(request())
