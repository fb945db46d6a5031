import pytest

from repo_doctor import api


@pytest.fixture
def review():
    """Reviews in this process, and holds every review to having no rejected claim and no check that crashed."""

    def run(repo, *arguments, **options):
        report = api.review(*arguments, **{"repo": repo.path, "offline": True} | options)
        assert not report.rejected
        assert not [
            warning for warning in report.warnings if "check did not run" in warning or "step failed" in warning
        ]
        return report

    return run


@pytest.fixture
def found(review):
    """The findings of a review, as "severity kind path:line"."""

    def run(repo, *arguments, **options):
        claims = review(repo, *arguments, **options).claims
        return [f"{one.severity} {one.kind} {one.evidence[0].place}" for one in claims if one.kind != "summary"]

    return run
