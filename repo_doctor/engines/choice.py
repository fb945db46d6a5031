"""Which engine a request gets."""

from repo_doctor.core.events import Observer
from repo_doctor.core.request import Options
from repo_doctor.engines.engine import Engine
from repo_doctor.engines.local.engine import LocalEngine


def choose_engine(options: Options, observer: Observer) -> Engine:
    return LocalEngine()
