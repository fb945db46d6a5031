"""Runs the installed command as a user does, and re-reads every citation without the product's help."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
COMMAND = str(Path(sys.executable).with_name("repo-doctor"))


class Asker:
    def __init__(self, online: bool) -> None:
        self._flags = ["--format", "json"] if online else ["--format", "json", "--offline"]
        self.counts = Counter(runs=0, failed_runs=0, claims=0, false_citations=0)

    def __call__(self, repo: Path, *arguments: str, stdin: bytes = b"") -> Json:
        ran = subprocess.run([COMMAND, *arguments, "--repo", repo, *self._flags], input=stdin, capture_output=True)
        self.counts["runs"] += 1
        if not ran.stdout:
            self.counts["failed_runs"] += 1
            print(f"failed: {arguments} in {repo.name}: {ran.stderr.decode().strip()}")
            return {"task": None, "status": None, "claims": [], "suspects": []}
        report: Json = json.loads(ran.stdout)
        self.counts["claims"] += len(report["claims"])
        for claim in report["claims"]:
            self.counts["false_citations"] += sum(not reads_true(repo, lines) for lines in claim["evidence"])
        return report


def reads_true(repo: Path, evidence: Json) -> bool:
    if revision := evidence["rev"]:
        name = f"{revision.removeprefix('index')}:{evidence['path']}"
        content = subprocess.run(["git", "cat-file", "blob", name], cwd=repo, capture_output=True).stdout
    else:
        content = (repo / evidence["path"]).read_bytes()
    lines = content.split(b"\n")[evidence["start_line"] - 1 : evidence["end_line"]]
    # Comparing ASCII only keeps this check free of any guess at the encoding.
    pieces = [_visible_ascii(piece.encode()) for piece in re.split(r"…|\[redacted\]", evidence["quote"])]
    return bool(lines) and all(piece in _visible_ascii(b"".join(lines)) for piece in pieces)


def _visible_ascii(text: bytes) -> bytes:
    return re.sub(rb"[^!-~]", b"", text)
