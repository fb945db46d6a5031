"""The `explain` job: find what the question names, then read, follow and describe it."""

from collections.abc import Iterator

from repo_doctor.core.case import Analysis, Case
from repo_doctor.core.claims import Claim
from repo_doctor.engines.local.explain.inquiry import Inquiry
from repo_doctor.engines.local.leads import Lead, result_of

_ONE_SCREEN = 12


def leads(case: Case) -> Iterator[Lead]:
    return (part.lead for part in Inquiry(case).parts())


def analyze(case: Case) -> Analysis:
    inquiry = Inquiry(case)
    if question := inquiry.question_back():
        return Analysis(question=question)
    claims: list[Claim] = []
    for lead, kinds in inquiry.parts():
        result = result_of(lead.call, case)
        for claim in result.statements if result else ():
            is_repeat = claim.kind == "step" and any(
                claim.evidence[0] in told.evidence for told in claims if told.kind in ("line", "detail")
            )
            if (kinds is None or claim.kind in kinds) and not is_repeat:
                claims.append(claim)
    claims = list(dict.fromkeys(claims))
    calls = sum(claim.kind == "call" for claim in claims)
    return Analysis(tuple(claims[: _ONE_SCREEN + calls]))
