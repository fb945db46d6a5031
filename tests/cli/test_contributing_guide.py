"""The guide's examples work as it says: one file each."""

import re
import shutil
from pathlib import Path

PROJECT = Path(__file__).parents[2]


def test_a_new_check_and_a_new_output_are_one_file_each(make_repo, tmp_path):
    package = shutil.copytree(PROJECT / "repo_doctor", tmp_path / "repo_doctor")
    guide = (PROJECT / "docs/contributing.md").read_text()
    for name, code in re.findall(r"Saved as `(.+?)`.*?```python\n(.*?)```", guide, re.DOTALL):
        (package / name).write_text(code)
    repo = make_repo({"a.py": "x = 1\n"}).write({"a.py": "from os import *\n\nx = 1\n"})
    ran = repo.run("review", "--format", "quickfix", env={"PYTHONPATH": str(tmp_path)})
    assert ran.stdout.startswith("a.py:1: Every name of `os` is imported.\n")
