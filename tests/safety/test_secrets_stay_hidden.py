"""A secret reaches no format, no message and nothing in the cache, wherever it stood."""

import os
from pathlib import Path

import pytest

from repo_doctor import api
from repo_doctor.core.limits import MAX_QUOTED_LINE_CHARS
from repo_doctor.formats import format_names

BODY = "q7Zt3KpW9xLm2VbN8cRd5YhG1sJf6UaE4oTi"
TOKEN = "ghp_" + BODY
TRACE = 'Traceback (most recent call last):\n  File "client.py", line 2, in connect\nKeyError: {}\n'


def holds_a_part(text):
    return any(BODY[start : start + 10].lower() in text.lower() for start in range(len(BODY) - 9))


def everything_said(report):
    records = Path(os.environ["REPO_DOCTOR_CACHE_DIR"]).rglob("*.json*")
    return "".join([*(api.render(report, name) for name in format_names()), *map(Path.read_text, records)])


@pytest.mark.parametrize(
    ("column", "filler"), [(0, ""), (40, "- "), (50, "-,"), (180, "- "), (MAX_QUOTED_LINE_CHARS - 50, "- ")]
)
def test_wherever_a_line_or_a_message_is_cut(make_repo, column, filler):
    """What is left of a cut secret no longer looks like one."""
    text = f"{filler * (column // 2)}{TOKEN} and more"
    source = f'def connect(keys, name="{text}"):\n    return keys["{text}"]\n\n\nconnect({{}}, "{text}")\n'
    repo = make_repo({"README": ""})
    repo.commit({"client.py": source}, message=text)
    reports = {
        "trace": api.locate(TRACE.format(repr(text)), repo=repo.path),
        "report": api.locate(f'connect fails with "{text}"', repo=repo.path),
        "nothing found": api.locate(text.replace(" and more", ""), repo=make_repo({"a.py": "x = 1\n"}).path),
        "explain": api.explain("connect", repo=repo.path),
        "verify": api.verify(f"`{text}` is at client.py:2", repo=repo.path),
        "added": api.review("HEAD", repo=repo.path),
        "removed": api.review(repo=repo.write({"client.py": source.replace("def connect", "def join")}).path),
    }
    assert [job for job, report in reports.items() if holds_a_part(api.render(report, "json"))] == []
    assert not any(holds_a_part(everything_said(report)) for report in reports.values())


def test_an_error_message_hides_it_too(make_repo):
    ran = make_repo({"a.py": ""}).run("review", TOKEN)
    assert (ran.code, "[redacted]" in ran.stderr, holds_a_part(ran.stderr)) == (2, True, False)


def test_a_long_line_that_is_all_secret_is_still_reported(make_repo):
    repo = make_repo({"README": ""}).write({"publish/token": f"pypi-Ag{BODY * 20}\n"})
    report = api.review(repo=repo.path)
    assert (report.status, report.rejected, holds_a_part(everything_said(report))) == ("blocked", (), False)


def test_a_file_of_credentials_shows_only_its_names(make_repo):
    repo = make_repo({".env": "DOOR=open sesame\n", ".netrc": "machine door password sesame\n", "a.py": "x = 1\n"})
    reports = [api.explain(text, repo=repo.path) for text in ("DOOR", ".env", ".env:1", ".netrc:1")]
    reports += [api.locate("DOOR is wrong", repo=repo.path), api.verify(".env:1", repo=repo.path)]
    assert reports[2].claims[0].evidence[0].quote == "DOOR=[redacted]"
    assert not [report for report in reports if "sesame" in everything_said(report)]
