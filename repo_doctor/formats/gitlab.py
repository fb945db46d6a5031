"""A GitLab Code Quality report."""

from repo_doctor.core.report import Report
from repo_doctor.formats import Context
from repo_doctor.formats.parts.forge import remarks
from repo_doctor.formats.parts.inert import inert_json

_SEVERITIES = {"error": "critical", "warning": "minor", "info": "info"}


def render(report: Report, context: Context) -> str:
    issues = [
        {
            "description": remark.message,
            "check_name": remark.kind,
            "fingerprint": remark.fingerprint,
            "severity": _SEVERITIES[remark.severity],
            "location": {"path": remark.place.path, "lines": {"begin": remark.place.line}},
        }
        for remark in remarks(report, context)
    ]
    return inert_json(issues)
