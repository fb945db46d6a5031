from typing import Annotated

import typer

from repo_doctor.cli.job import RepoOption
from repo_doctor.core.limits import MEGABYTE

command = typer.Typer()


@command.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """Show the cached indexes, or clear them.

    \b
    Examples:
      repo-doctor cache
      repo-doctor cache clear --all
    """
    from repo_doctor.formats.parts.inert import inert
    from repo_doctor.repo.cache_folder import cache_root, cached_projects, size_limit

    if context.invoked_subcommand:
        return
    projects = cached_projects()
    used = _megabytes(sum(project.size for project in projects))
    print(inert(f"{cache_root()}: {used} of at most {size_limit() // MEGABYTE:,} MB"))
    for project in projects:
        print(inert(f"{_megabytes(project.size):>12}  {project.label}"))


@command.command()
def clear(
    repo: RepoOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Clear the indexes of all projects.")] = False,
) -> None:
    """Delete this project's index. The next run builds what it needs. Run records stay.

    \b
    Example:
      repo-doctor cache clear
    """
    from repo_doctor.repo.cache_folder import cached_projects, delete_index, project_folder
    from repo_doctor.repo.repository import open_repository

    only = None if everything else project_folder(open_repository(repo))
    chosen = [project for project in cached_projects() if only in (None, project.folder)]
    for project in chosen:
        delete_index(project.folder)
    print(f"Freed {_megabytes(sum(project.size for project in chosen))}.")


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.1f} MB"
