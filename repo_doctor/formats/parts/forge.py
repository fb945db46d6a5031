"""A report as forges want it: each finding on one line of the diff, with the other lines as related places."""

from collections.abc import Iterator
from typing import NamedTuple

from repo_doctor.checks.check import fingerprint
from repo_doctor.core.report import Finding, Report
from repo_doctor.formats import Context

_NAMED_PLACES = 10


class Place(NamedTuple):
    path: str
    """From the top of the repository."""
    line: int


class Remark(NamedTuple):
    finding: Finding
    place: Place
    related: list[Place]

    @property
    def message(self) -> str:
        """For formats with no field for related places."""
        places = ", ".join(f"{path}:{line}" for path, line in self.related[:_NAMED_PLACES])
        more = f" and {len(self.related) - _NAMED_PLACES:,} more" if self.related[_NAMED_PLACES:] else ""
        return f"{self.text} See {places}{more}." if places else self.text

    @property
    def fingerprint(self) -> str:
        """A model's remark has none of its own."""
        finding = self.finding
        return finding.fingerprint or fingerprint(
            finding.kind, self.place.path, finding.text, finding.evidence[0].quote
        )

    @property
    def text(self) -> str:
        return self.finding.text + (" (inferred)" if self.finding.basis == "inferred" else "")


def remarks(report: Report, context: Context) -> Iterator[Remark]:
    """A review's summary is no remark on any line."""
    for finding in report.claims:
        if report.task == "review" and finding.kind == "summary":
            continue
        first, last = finding.evidence[0], finding.evidence[-1]
        anchor = finding.anchor
        path, line = (anchor.path, anchor.line) if anchor else (first.path, first.start_line)
        place = Place(context.prefix + path, line)
        current = (
            Place(context.prefix + item.path, item.start_line) for item in finding.evidence if item.rev == last.rev
        )
        yield Remark(finding, place, [other for other in dict.fromkeys(current) if other != place])
