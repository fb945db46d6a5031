"""The ways in which a name that seems to be missing may exist when the program runs."""

from repo_doctor.analysis.breakage.comparison import Comparison
from repo_doctor.analysis.breakage.dangling import Dangling
from repo_doctor.analysis.breakage.doubts.common import Doubts, Verdict, weakest
from repo_doctor.analysis.breakage.doubts.members import MemberDoubts
from repo_doctor.analysis.breakage.doubts.modules import ExportDoubts, ModuleDoubts
from repo_doctor.analysis.breakage.doubts.plain_names import PlainNameDoubts


def verdict(comparison: Comparison, site: Dangling) -> Verdict:
    kind: type[Doubts]
    if site.is_module:
        kind = ModuleDoubts
    elif site.now.owner:
        kind = MemberDoubts
    else:
        kind = PlainNameDoubts if site.is_unbound else ExportDoubts
    doubts = kind(comparison, site)
    found: Verdict = "sure"
    for doubt in (doubts.of_resolution, doubts.of_context, doubts.of_kind):
        if (found := weakest(found, doubt())) == "unknown":
            break
    return found
