"""The report itself, for programs."""

from dataclasses import asdict

from repo_doctor.core.report import Report
from repo_doctor.formats import Context
from repo_doctor.formats.parts.inert import inert_json


def render(report: Report, context: Context) -> str:
    return inert_json(asdict(report))
