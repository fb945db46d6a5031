import contextlib
import os
import signal
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from repo_doctor.cli.job import Job, RepoOption
from repo_doctor.core.errors import InputError
from repo_doctor.core.request import FailOn, Options, Request, ReviewTarget

if TYPE_CHECKING:
    from repo_doctor.repo.git import Git

_HELP = """Review each commit before it is made.

\b
Examples:
  repo-doctor hook install
  repo-doctor hook install --seconds 10
  repo-doctor hook uninstall
"""
_SECONDS = 30.0

command = typer.Typer(help=_HELP, no_args_is_help=True, rich_markup_mode=None)

Seconds = Annotated[
    float, typer.Option(metavar="N", min=0.001, max=86400, help="After this long the commit goes ahead unreviewed.")
]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="Also ask this model. Without it the hook is offline.")]


@command.command()
def install(repo: RepoOption = None, seconds: Seconds = _SECONDS, model: Model = None) -> None:
    """Add the review to git's pre-commit hook. A hook that is there keeps working."""
    from repo_doctor.cli.commands import index
    from repo_doctor.cli.watcher import say
    from repo_doctor.repo.hook import install_hook

    arguments = [f"--seconds={seconds:g}"] * (seconds != _SECONDS) + [f"--model={model}"] * bool(model)
    say(f"Installed in {install_hook(_git(repo), arguments)}.")
    with contextlib.suppress(InputError):  # The hook works without an index, and an empty repository has none.
        index.command(repo)


@command.command()
def uninstall(repo: RepoOption = None) -> None:
    """Take the review out of git's pre-commit hook."""
    from repo_doctor.cli.watcher import say
    from repo_doctor.repo.hook import uninstall_hook

    hook = uninstall_hook(_git(repo))
    say(f"Removed from {hook}." if hook else "The hook is not installed here.")


@command.command()
def run(
    seconds: Seconds = _SECONDS,
    model: Model = None,
    fail_on: Annotated[FailOn | None, typer.Option(help="The least severity that blocks. Default: error.")] = None,
) -> None:
    """What the hook calls. It reviews the staged changes, or the range that pre-commit names."""
    from repo_doctor.cli.watcher import say

    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    target = ReviewTarget(f"{start}...{end}") if start and end else ReviewTarget(staged=True)
    job = Job(Options(offline=not model, model=model))
    try:
        with _time_limit(seconds):
            report = job.investigate(Request("review", "", job.options, target=target, fail_on=fail_on, summary=False))
    except _OutOfTime:
        say(f"warning: Not reviewed: it took more than {seconds:g} s. `repo-doctor review --staged` has no such limit.")
        return
    job.print(report)
    if report.exit_code and target.staged:
        say("To accept a finding, put `repo-doctor: ignore[CHECK]` in a comment on its line, or use `git commit -n`.")
    raise typer.Exit(report.exit_code)


def _git(repo: str | None) -> "Git":
    from repo_doctor.repo.repository import open_repository

    return open_repository(repo).require_git("A hook")


class _OutOfTime(BaseException):
    """Like an interrupt, it passes every handler and runs every clean-up."""


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def expire(*_: object) -> NoReturn:
        raise _OutOfTime

    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, expire)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        return
    import threading

    # Windows has no alarm. Elsewhere a thread would keep the indexer from forking.
    signal.signal(signal.SIGTERM, expire)
    timer = threading.Timer(seconds, signal.raise_signal, [signal.SIGTERM])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
