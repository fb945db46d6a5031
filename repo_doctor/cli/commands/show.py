from contextlib import closing
from typing import Annotated, Literal

import typer

from repo_doctor.cli.job import RepoOption
from repo_doctor.core.errors import InputError


def command(
    run: Annotated[str | None, typer.Argument(metavar="RUN", hidden=True)] = None,
    list_all: Annotated[bool, typer.Option("--list", help="List the recorded runs, newest first.")] = False,
    repo: RepoOption = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="json prints the stored record.")] = "text",
) -> None:
    """Show how a run went: its plans, steps, verdicts and rejected claims.

    RUN is a run's id, or either end of it. Default: the last run.

    \b
    Examples:
      repo-doctor show
      repo-doctor show --list
    """
    from repo_doctor.agent.records.reading import record_named, records
    from repo_doctor.agent.records.telling import account, headline
    from repo_doctor.formats.parts.inert import inert, inert_json
    from repo_doctor.repo.repository import open_repository

    if run and list_all:
        raise InputError("Give either a run or --list, not both.")
    with closing(open_repository(repo)) as repository:
        found = list(records(repository)) if list_all else [record_named(repository, run or None)]
    if format == "json":
        stored = [record.model_dump() for record in found]
        print(inert_json(stored if list_all else stored[0]), end="")
    else:
        for line in map(headline, found) if list_all else account(found[0]):
            print(inert(line))
