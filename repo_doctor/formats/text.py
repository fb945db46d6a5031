"""For the terminal."""

from repo_doctor.core.report import Report
from repo_doctor.formats import Context
from repo_doctor.formats.parts.inert import inert


def render(report: Report, context: Context) -> str:
    lines = [report.status]
    for claim in report.claims:
        lines += [f"{claim.kind}: {claim.text}", *(f"  {item.place}: {item.quote}" for item in claim.evidence)]
    return inert("\n".join(lines)) + "\n"
