import pytest

from repo_doctor.core.errors import InputError

STOPS = "breakpoint()\n"
SWALLOWS = "try:\n    import a\nexcept Exception:\n    pass\n"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["error"]),
        ("version = 1\n[checks]\ndebugger = 'warning'", ["warning"]),
        ("checks.debugger = 'off'", []),
        ("exclude = ['scripts']", []),
        ("exclude = ['tools/**/*.py']", []),
        ("exclude = ['*.py']", []),
        ("exclude = ['/scripts', 'tool']", ["error"]),
        ("[ignore]\n'tools/' = ['debugger']", []),
        ("[ignore]\n'tools/' = ['secret']", ["error"]),
    ],
)
def test_settings(make_repo, review, settings, expected):
    report = review(make_repo({".repo-doctor.toml": settings}).write({"tools/scripts/a.py": STOPS}))
    assert ([claim.severity for claim in report.claims], report.warnings) == (expected, ())


def test_brackets_in_a_pattern_are_part_of_the_name(make_repo, review):
    repo = make_repo({".repo-doctor.toml": "exclude = ['app/[id]']"})
    report = review(repo.write({"app/[id]/a.py": STOPS, "app/d/a.py": STOPS}))
    assert {lines.path for claim in report.claims for lines in claim.evidence} == {"app/d/a.py"}


def test_the_flag_outranks_pyproject(make_repo, review):
    repo = make_repo({"pyproject.toml": "\ufeff[tool.repo-doctor]\r\nfail-on = 'warning'\r\n".encode()})
    repo.write({"b.py": SWALLOWS})
    assert review(repo).status == "blocked"
    assert review(repo, fail_on="error").status == "passed"
    assert review(repo.write({"b.py": STOPS}), fail_on="never").status == "passed"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("fail_on = 'never'", "unknown key fail_on has no effect. Did you mean fail-on?"),
        ("test-command = 'touch ran'", "unknown key test-command"),
        ("checks.debuger = 'off'", "Did you mean debugger?"),
        ("checks.debugger = false", "must be one of error, warning, info, off"),
        ("exclude = 'a.py'", "must be a list of strings"),
        ("fail-on = ", "were not used"),
    ],
)
def test_a_bad_setting_gets_a_message_and_weakens_nothing(make_repo, review, settings, message):
    report = review(make_repo({".repo-doctor.toml": settings}).write({"a.py": STOPS}))
    assert report.status == "blocked"
    assert message in "".join(report.warnings)


def test_a_newer_format_is_refused(make_repo, review):
    with pytest.raises(InputError, match="version 2"):
        review(make_repo({".repo-doctor.toml": "version = 2"}))


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("breakpoint()  # repo-doctor: ignore[debugger]\n", 0),
        ("# repo-doctor: ignore[secret, debugger]\nbreakpoint()\n", 0),
        ("breakpoint()  # repo-doctor: ignore\n", 0),
        ("breakpoint()  # repo-doctor: ignore[secret]\n", 1),
        ("x = 1  # repo-doctor: ignore\nbreakpoint()\n", 1),
    ],
)
def test_ignore_comments(make_repo, found, code, count):
    assert len(found(make_repo().write({"a.py": code}))) == count


def test_a_pull_request_cannot_weaken_its_own_review(make_repo, review):
    repo = make_repo({"a.py": "x = 1\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit({".repo-doctor.toml": "fail-on = 'never'", "a.py": "breakpoint()  # repo-doctor: ignore\n"})
    assert review(repo, "HEAD").status == "passed"
    report = review(repo, base="main")
    assert report.status == "blocked"
    assert "a.py:1 counts only once it is in the base" in report.warnings[0]


def test_fingerprints_are_distinct_and_survive_moved_lines(make_repo, review):
    repo = make_repo()
    first, moved = (
        [claim.fingerprint for claim in review(repo.write({"a.py": code})).claims]
        for code in (STOPS * 2, f"\n\nwhile True:\n    {STOPS}\n{STOPS}")
    )
    assert first == moved
    assert len(set(first)) == 2
