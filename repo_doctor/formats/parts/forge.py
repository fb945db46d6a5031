"""A report as forges want it: each finding on one line of the diff, with the other lines as related places."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from repo_doctor.checks.check import fingerprint
from repo_doctor.core.claims import Severity
from repo_doctor.core.report import Finding, Report
from repo_doctor.formats import Context

CITATION = "citation"
_NAMED_PLACES = 10


class Place(NamedTuple):
    path: str
    """From the top of the repository."""
    line: int


class Remark(NamedTuple):
    kind: str
    severity: Severity
    text: str
    fingerprint: str
    place: Place
    related: list[Place]

    @property
    def message(self) -> str:
        """For formats with no field for related places."""
        places = ", ".join(f"{path}:{line}" for path, line in self.related[:_NAMED_PLACES])
        more = f" and {len(self.related) - _NAMED_PLACES:,} more" if self.related[_NAMED_PLACES:] else ""
        return f"{self.text} See {places}{more}." if places else self.text


def remarks(report: Report, context: Context) -> Iterator[Remark]:
    """A review's summary is no remark on any line."""
    if report.task == "verify":
        return _on_citations(report, context.prefix)
    wanted = (finding for finding in report.claims if (report.task, finding.kind) != ("review", "summary"))
    return (_on_code(finding, context.prefix) for finding in wanted)


def _on_code(finding: Finding, prefix: str) -> Remark:
    first, last, anchor = finding.evidence[0], finding.evidence[-1], finding.anchor
    place = Place(prefix + anchor.path, anchor.line) if anchor else Place(prefix + first.path, first.start_line)
    current = (Place(prefix + item.path, item.start_line) for item in finding.evidence if item.rev == last.rev)
    return Remark(
        finding.kind,
        finding.severity,
        finding.text + (" (inferred)" if finding.basis == "inferred" else ""),
        finding.fingerprint or fingerprint(finding.kind, place.path, finding.text, first.quote),
        place,
        [other for other in dict.fromkeys(current) if other != place],
    )


def _on_citations(report: Report, prefix: str) -> Iterator[Remark]:
    """Each that fails is marked in the text that holds it."""
    seen = Counter[tuple[str, str]]()
    for citation in (citation for citation in report.citations if not citation.passes):
        place = Place(prefix + citation.document if citation.document else "stdin", citation.text_line)
        seen[place.path, citation.written] += 1
        own = fingerprint(CITATION, place.path, citation.written, str(seen[place.path, citation.written]))
        text = f"{citation.written} {citation.status.replace('_', ' ')}. {citation.detail}"
        yield Remark(CITATION, "error", text, own, place, [])
