import os
import signal
import sys
from typing import Annotated

import typer

from repo_doctor.cli.input import file_text
from repo_doctor.cli.job import Job, job_command
from repo_doctor.core.errors import InputError
from repo_doctor.core.request import FailOn, Request, ReviewTarget


@job_command(idle=("answer",))
def command(
    job: Job,
    target: Annotated[str | None, typer.Argument(metavar="TARGET", hidden=True)] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Review a change. This is the default.")] = False,
    staged: Annotated[bool, typer.Option("--staged", help="Review exactly what would be committed.")] = False,
    base: Annotated[str | None, typer.Option(metavar="BRANCH", help="Review what a pull request would show.")] = None,
    fail_on: Annotated[FailOn | None, typer.Option(help="The least severity that blocks. Default: error.")] = None,
    run_tests: Annotated[bool, typer.Option("--run-tests", help="Run the tests that reach the change.")] = False,
    run_linters: Annotated[bool, typer.Option("--run-linters", help="Also run linters whose config is code.")] = False,
) -> None:
    """Review a change: what it breaks, also outside the diff.

    TARGET is a commit, A..B, A...B, a patch file, or - for a patch on standard input.

    \b
    Examples:
      repo-doctor review                (all that is uncommitted)
      repo-doctor review --staged
      repo-doctor review --base main --format github
    """
    patch = file_text(target) if target and _names_a_patch(target, job) else None
    chosen = ReviewTarget(target if patch is None else None, staged, base, patch)
    if run_tests or run_linters:
        _clean_up_when_told_to_end()
    job.finish(
        Request("review", "", job.options, target=chosen, fail_on=fail_on, run_tests=run_tests, run_linters=run_linters)
    )


def _clean_up_when_told_to_end() -> None:
    """A cancelled CI job or a closed terminal would otherwise leave the tests running, and their copy on disk."""
    for name in ("SIGTERM", "SIGHUP"):
        if (ending := getattr(signal, name, None)) and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))


def _names_a_patch(target: str, job: Job) -> bool:
    """A branch wins over a file of its name, such as a program called `main`. A pipe counts as a file."""
    if target == "-" or target.endswith((".patch", ".diff")):
        return True
    if not os.path.exists(target):  # noqa: PTH110 - unlike Path.exists, it takes any text.
        return False
    from repo_doctor.repo.repository import open_repository

    git = open_repository(job.options.repo).git
    if git and git.find_commit(target):
        return False
    if git and git.attempt("ls-files", "--error-unmatch", "--", os.path.realpath(target)).status == 0:
        raise InputError(f"{target} is neither a commit nor a patch. With no target, all uncommitted work is reviewed.")
    return True
