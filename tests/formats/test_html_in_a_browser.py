"""The page as a real browser builds it."""

import os
import re
import shutil
import subprocess

import pytest

from repo_doctor import api
from tests.formats.test_formats import hostile_report

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.mark.slow
@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_text_from_the_repository_stays_text(tmp_path):
    page = tmp_path / "report.html"
    page.write_text(api.render(hostile_report("locate"), "html"))
    sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options = ["--headless", *QUIET.split(), "--disable-sync", *sandbox, f"--user-data-dir={tmp_path / 'profile'}"]
    built = subprocess.run(
        [BROWSER, *options, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=180
    )
    elements = set(re.findall(r"<(\w+)", built.stdout))
    assert {"h1", "figure", "details"} <= elements
    assert not {"script", "img", "link", "a", "b", "i"} & elements
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in built.stdout
