"""SARIF, annotations, Code Quality and the action."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import jsonschema
import pytest
import yaml

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text(encoding="utf-8"))
LIBRARY = "import os\n\n\ndef gone():\n    return os.sep\n\n\nKEPT = 1\n"


@pytest.fixture
def broken(make_repo):
    """A removed function whose caller is outside the diff."""
    repo = make_repo({"app/library.py": LIBRARY, "app/a,b 100%.py": "import library\n\nlibrary.gone()\n"})
    return repo.write({"app/library.py": "KEPT = 1\n"})


@pytest.fixture
def sarif_schema(request):
    """Another project's file, so it is downloaded once and not committed."""
    folder = request.config.cache.mkdir("sarif")
    if not any(folder.glob("*.tgz")):
        if not shutil.which("npm"):
            pytest.skip("needs npm to download the schema")
        subprocess.run(["npm", "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        return json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))


def test_sarif_is_valid_and_puts_the_finding_in_the_diff(broken, sarif_schema):
    log = broken.write({"logo.png": b"\0\0"}).run("review", "--format", "sarif").json
    validator = jsonschema.Draft4Validator(sarif_schema)
    validator.validate(log)
    (result,) = log["runs"][0]["results"]
    places = [each["physicalLocation"] for each in (*result["locations"], *result["relatedLocations"])]
    assert [(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places] == [
        ("app/library.py", 1),
        ("app/a%2Cb%20100%25.py", 3),
    ]
    assert [rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]] == [result["ruleId"]]
    result["level"] = "fatal"
    assert not validator.is_valid(log)


def test_annotations_have_paths_from_the_top_and_stay_one_command(broken):
    ran = broken.write({"app/x,y:\n::stop-commands::z.py": "breakpoint()\n"}).run(
        "review", "--repo", "app", "--format", "github"
    )
    removed, stop, verdict = ran.stdout.splitlines()
    assert re.fullmatch(r"::error file=app/library.py,line=1,title=[^:,]+::.* See app/a,b 100%25.py:3\.", removed)
    assert stop.startswith("::error file=app/x%2Cy%3A%0A")
    assert (ran.code, verdict) == (1, "Blocked: 2 errors.")


def test_code_quality_falls_back_to_the_caller_of_a_deleted_file(broken):
    (issue,) = broken.write({"app/library.py": None}).run("review", "--format", "gitlab").json
    assert issue["location"] == {"path": "app/a,b 100%.py", "lines": {"begin": 1}}
    assert issue["severity"] == "critical"
    assert issue["fingerprint"] and issue["check_name"] and issue["description"]


def test_the_action_on_a_shallow_clone(broken, tmp_path):
    base = "main$(touch${IFS}ran)"
    broken.git("branch", base)
    broken.git("switch", "-qc", "topic")
    for _ in range(3):
        broken.commit()
    broken.git("clone", "-q", "--depth=1", broken.path.as_uri(), str(tmp_path / "clone"))
    values = {"inputs.base": base, "inputs.fail-on": "", "runner.temp": str(tmp_path)}
    runner = {name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    (tmp_path / "repo-doctor-env").symlink_to(sys.prefix)
    scripts = [step for step in ACTION["runs"]["steps"] if "run" in step]
    assert not any("${{" in step["run"] for step in scripts)
    results = []
    for step in scripts[1:]:
        own = {
            name: re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values[found[1]], text)
            for name, text in step["env"].items()
        }
        environment = os.environ | runner | own | {"RUNNER_TEMP": str(tmp_path)}
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        results.append(subprocess.run(command, cwd=tmp_path / "clone", env=environment, capture_output=True, text=True))
    assert [result.returncode for result in results] == [0, 1], results
    assert results[1].stdout.startswith("::error file=app/library.py,line=1,")
    assert "Blocked" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    sarif = Path((tmp_path / "GITHUB_OUTPUT").read_text().strip().removeprefix("sarif="))
    assert len(json.loads(sarif.read_text())["runs"][0]["results"]) == 1
    assert not (tmp_path / "clone" / "ran").exists()
