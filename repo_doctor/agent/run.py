"""One run from end to end: a request in, a report out."""

from contextlib import closing
from dataclasses import replace

from repo_doctor.agent.conclusion import conclude, planned
from repo_doctor.agent.loop import investigate
from repo_doctor.core.case import Case
from repo_doctor.core.errors import InputError
from repo_doctor.core.events import Observer
from repo_doctor.core.report import Report
from repo_doctor.core.request import Request
from repo_doctor.core.rewrite import rewrite_strings
from repo_doctor.core.secrets import redact
from repo_doctor.engines.choice import choose_engine
from repo_doctor.engines.engine import Engine
from repo_doctor.repo.repository import Repository, open_repository
from repo_doctor.tools.workspace import Workspace


def run(request: Request, observer: Observer, engine: Engine | None = None) -> Report:
    with closing(open_repository(request.options.repo)) as repository:
        engine = engine or choose_engine(request.options, observer)
        route = None
        if not request.task:
            from repo_doctor.agent import router

            request, route = router.route(request, engine)
            observer.event(route)
        assert request.task
        case = Case(request, request.task)
        with closing(_open_workspace(request, repository, observer)) as workspace:
            if request.options.dry_run:
                report = planned(case, engine.plan(case), engine, workspace)
            else:
                report = conclude(*investigate(case, engine, workspace), engine, workspace)
    return rewrite_strings(replace(report, route=route), redact)


def _open_workspace(request: Request, repository: Repository, observer: Observer) -> Workspace:
    if request.task == "review" and not request.options.dry_run:
        from repo_doctor.repo.targets import open_change

        return Workspace(request, repository, observer, open_change(repository, request.target))
    if request.task != "review" and not repository.current.files:
        raise InputError(f"There are no files in {repository.root}.")
    return Workspace(request, repository, observer)
