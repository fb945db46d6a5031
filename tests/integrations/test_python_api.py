"""The Python interface, as the manual shows it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from repo_doctor import api

PROJECT = Path(__file__).parents[2]


def test_the_example_in_the_manual_runs():
    (example,) = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/integrations.md").read_text(), re.DOTALL)
    printed = subprocess.run([sys.executable, "-c", example], cwd=PROJECT, capture_output=True, text=True, check=True)
    assert "crash shopfront/billing/invoice.py:12" in printed.stdout


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda repo: api.locate(" ", repo=repo), "empty"),
        (lambda repo: api.explain("\0\1", repo=repo), "binary"),
        (lambda repo: api.ask("x", repo=repo / "nowhere"), "does not exist"),
        (lambda repo: api.review("no-such-branch", repo=repo), "no-such-branch"),
        (lambda repo: api.review(repo=repo, fail_on="always"), "--fail-on"),
        (lambda repo: api.verify("No citation here.", repo=repo), "citation"),
        (lambda repo: api.render(api.review(repo=repo), "yaml"), "no format"),
    ],
)
def test_bad_input_raises_one_plain_error(make_repo, call, cause):
    with pytest.raises(api.InputError, match=cause):
        call(make_repo({"a.py": "x = 1\n"}).path)
