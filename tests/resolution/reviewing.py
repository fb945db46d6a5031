"""Runs the breakage checks on an edit of a real repository, and states each finding as its places."""

import re
from typing import NamedTuple

from repo_doctor.checks.check import check_named
from repo_doctor.core.events import Observer
from repo_doctor.core.request import Request, ReviewTarget
from repo_doctor.repo.repository import open_repository
from repo_doctor.repo.targets import open_change
from repo_doctor.tools.workspace import Workspace

CHECKS = ("broken-reference", "undefined-name", "call-mismatch", "missing-await", "stale-override")


class Case(NamedTuple):
    """`edits` maps a path to (old text, new text), to its whole new text, or to None.

    A finding reads "severity check place place …", where a place before the change starts with a minus sign.
    """

    files: dict
    edits: dict
    findings: tuple = ()
    says: str = ""


def case(files, edits, *findings, says=""):
    return Case(files, edits, findings, says)


def edited(repo, edits):
    for path, edit in edits.items():
        if isinstance(edit, tuple):
            text = (repo.path / path).read_text()
            assert edit[0] in text
            (repo.path / path).write_text(text.replace(*edit, 1))
        else:
            repo.write({path: edit})
    return repo


def verify(make_repo, example):
    repo = edited(make_repo(example.files), example.edits)
    repo.git("add", "-A")
    repository = open_repository(repo.path)
    change = open_change(repository, ReviewTarget(staged=True))
    workspace = Workspace(Request("review"), repository, Observer(), change)
    before, after = workspace.index_of(change.before), workspace.index
    claims = [claim for check in CHECKS for claim in check_named(check)(change, before, after).run()]
    try:
        _compare(example, claims, change, before, after)
    finally:
        workspace.close()
        repository.close()


def _compare(example, claims, change, before, after):
    stated, texts = tuple(_stated(claim, change) for claim in claims), " ".join(claim.text for claim in claims)
    assert stated == example.findings, (stated, texts)
    assert example.says in texts, texts
    for claim in claims:
        # The reviewer refuses a finding that names what its lines do not show.
        sides = [before if lines.rev == change.before.rev else after for lines in claim.evidence]
        shown = " ".join(
            f"{lines.path} {lines.quote} {[each.symbol for each in side.outline(lines.path).around(lines.start_line)]}"
            for side, lines in zip(sides, claim.evidence, strict=True)
        )
        assert all(word in shown for code in re.findall("`(.+?)`", claim.text) for word in re.findall(r"\w+", code))


def _stated(claim, change):
    places = (f"{'-' * (lines.rev == change.before.rev)}{lines.place}" for lines in claim.evidence)
    return " ".join((claim.severity, claim.kind, *places))
