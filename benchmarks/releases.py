"""Other projects' code, downloaded at run time and kept outside this repository. None of it is run."""

import os
import re
import subprocess
import tarfile
import tempfile
import urllib.request
from html import unescape
from pathlib import Path
from urllib.parse import urljoin

DOWNLOADS = Path(os.environ.get("REPO_DOCTOR_BENCH_CACHE") or Path(tempfile.gettempdir(), "repo-doctor-bench"))


def git(folder: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    # Packing would go on in the background, and take a core from what is timed next.
    return subprocess.check_output(["git", "-c", "gc.auto=0", *identity, *arguments], cwd=folder, text=True)


def make_repository(folder: Path) -> Path:
    for command in (["init", "-q"], ["add", "--all"], ["commit", "-q", "-m", "Import"]):
        git(folder, *command)
    return folder


def release(package: str, version: str) -> Path:
    """A source release from pip's index, as a git repository with one commit."""
    folder = DOWNLOADS / f"{package}-{version}"
    if folder.is_dir():
        return folder
    DOWNLOADS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=DOWNLOADS) as scratch:
        archive, _ = urllib.request.urlretrieve(_archive_address(package, version), Path(scratch, "release.tar.gz"))
        with tarfile.open(archive) as packed:
            packed.extractall(Path(scratch, "unpacked"), [one for one in packed if one.isfile()], filter="data")
        top = next(found for found in Path(scratch, "unpacked").iterdir() if found.is_dir())
        return make_repository(top).rename(folder)


def _archive_address(package: str, version: str) -> str:
    from pip._internal.cli.cmdoptions import index_url

    page = f"{(os.environ.get('PIP_INDEX_URL') or index_url().default).rstrip('/')}/{package}/"
    with urllib.request.urlopen(page) as response:
        addresses = re.findall(r'href="([^"#]+)', response.read().decode())
    return urljoin(page, unescape(next(one for one in addresses if one.endswith(f"-{version}.tar.gz"))))
