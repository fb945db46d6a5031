import typer

from repo_doctor.cli.job import RepoOption


def command(repo: RepoOption = None) -> None:
    """Say what is available here, and how to mend what is not. Exits with 1 if something needed is broken.

    \b
    Example:
      repo-doctor doctor
    """
    from repo_doctor.cli.installation import examine
    from repo_doctor.formats.parts.inert import inert
    from repo_doctor.repo.repository import open_repository

    parts = list(examine(open_repository(repo)))
    for part in parts:
        print(inert(f"{part.state:8}{part.name:12}{part.detail}"))
    raise typer.Exit(any(part.state == "broken" for part in parts))
