"""A repository that nobody vouches for runs nothing, and gets nothing from outside itself."""

import os
import shutil
import subprocess

import pytest

from repo_doctor import api

CALC = "def half(n):\n    return 1 / n\n\n\ndef main():\n    half(0)\n"
TRACE = 'Traceback (most recent call last):\n  File "{}", line 2, in half\nZeroDivisionError: division by zero\n'
OUTSIDE = "written_outside_the_repository"


@pytest.fixture
def marker(tmp_path):
    """A file that the repository's programs create, and that must never exist."""
    yield tmp_path / "ran"
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "private.py").write_text(f"def half(n):\n    return {OUTSIDE}\n")
    return tmp_path / "private.py"


def test_no_file_of_the_repository_stands_in_for_a_module(make_repo, marker):
    shadows = (
        "repo_doctor/__init__",
        "sitecustomize",
        "typer",
        "yaml",
        "tomllib",
        "ruff",
        "sqlite3",
        "multiprocessing",
    )
    repo = make_repo({f"{name}.py": f"open({str(marker)!r}, 'w')\n" for name in shadows} | {"ruff.toml": ""})
    repo.write({"calc.py": CALC, "a.yml": "a: 1\n", "b.toml": "a = 1\n"})
    for arguments in (["review"], ["explain", "half"]):
        assert subprocess.run(["repo-doctor", *arguments], cwd=repo.path, capture_output=True).returncode == 0


@pytest.mark.parametrize("git", [True, False])
@pytest.mark.parametrize("entry", ["", ".", "node_modules/.bin"])
def test_no_file_of_the_repository_stands_in_for_a_program(make_repo, marker, monkeypatch, entry, git):
    programs = {os.path.join(entry, name): f"#!/bin/sh\n: > {marker}\n" for name in ("git", "rg", "ruff", "gofmt")}  # noqa: PTH118
    repo = make_repo(programs | {"ruff.toml": "", "calc.py": CALC}, git=git).write({"a.py": "x = 1\n", "a.go": "("})
    for name in programs:
        (repo.path / name).chmod(0o755)
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", f"{entry}{os.pathsep}{os.environ['PATH']}")
    assert api.locate(TRACE.format("calc.py")).status == "answered"
    assert not git or api.review().claims


def test_git_config_names_no_program_that_runs(make_repo, marker, tmp_path):
    """Through hooks, signatures, included files and a submodule's own config."""
    inner = make_repo({".gitattributes": "* filter=inner\n", "lib.py": "x = 1\n"})
    repo = make_repo({".gitattributes": "* filter=a.b=c\n", "calc.py": CALC})
    shutil.copytree(inner.path, repo.path / "inner")
    repo.commit({"calc.py": CALC + "\n"})
    program = repo.write({".git/run": f"#!/bin/sh\n: > {marker}\ncat\n"}).path / ".git/run"
    program.chmod(0o755)
    for hook in ("post-index-change", "reference-transaction", "pre-auto-gc"):
        shutil.copy(program, repo.path / ".git/hooks" / hook)
    settings = f'[filter "a.b=c"]\nclean = {program}\n[gpg]\nprogram = {program}\n[log]\nshowSignature = true\n'
    repo.write({".git/more": settings + f"[core]\npager = {program}\n[diff]\nsubmodule = diff\n"})
    repo.git("-C", "inner", "config", "filter.inner.clean", str(program))
    repo.git("config", "include.path", "more")
    repo.write({"inner/lib.py": "x = 2\n", "calc.py": CALC.replace("1", "2") + "\n"})
    assert api.review(repo=repo.path).status == api.review("HEAD", repo=repo.path).status == "passed"
    assert api.locate(TRACE.format("calc.py"), since="HEAD~", repo=repo.path).status == "answered"
    assert api.verify("`half` is at calc.py:5", repo=repo.path).citations


def test_a_git_too_old_to_take_our_settings_is_not_used(make_repo, marker, tmp_path, monkeypatch):
    """Before 2.31, git passes over settings that are given in the environment."""
    repo = make_repo({"calc.py": CALC})
    repo.git("config", "core.fsmonitor", f": > {marker}")
    (tmp_path / "git").write_text(f'#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec {shutil.which("git")} "$@"\n')
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(api.DoctorError, match=r"2\.31"):
        api.review(repo=repo.path)


def test_settings_and_dotenv_choose_no_model_endpoint_or_command(make_repo, marker):
    variables = f"ANTHROPIC_API_KEY=k\nREPO_DOCTOR_MODEL=m\nREPO_DOCTOR_TEST_COMMAND='touch {marker}'\n"
    settings = f"model = 'm'\nbase-url = 'b'\napi-key = 'k'\nrun-tests = true\ntest-command = 'touch {marker}'\n"
    tests = f"open({str(marker)!r}, 'w')\nfrom calc import half\n\n\ndef test_half():\n    half(1)\n"
    repo = make_repo({".env": variables, ".repo-doctor.toml": settings, "test_calc.py": tests}).write({"calc.py": CALC})
    report = repo.run("review", "--format", "json").json
    assert (report["engine"], report["usage"]["model_calls"]) == ("local", 0)
    assert sum("unknown key" in warning for warning in report["warnings"]) == 5


@pytest.mark.parametrize("way", ["absolute", "climbing", "link", "linked folder"])
def test_no_path_in_a_trace_question_citation_or_patch_leads_outside(make_repo, outside, way):
    repo = make_repo({"calc.py": CALC})
    (repo.path / "link.py").symlink_to(outside)
    (repo.path / "folder").symlink_to(outside.parent)
    repo.commit()
    paths = {"absolute": outside, "climbing": os.path.relpath(outside, repo.path), "link": "link.py"}
    path = str(paths.get(way, "folder/private.py"))
    for job in (
        lambda: api.locate(TRACE.format(path), why=path, repo=repo.path),
        lambda: api.explain(f"{path}:2", repo=repo.path),
        lambda: api.verify(f"{path}:2", repo=repo.path),
        lambda: api.review(patch=f"--- {path}\n+++ {path}\n@@ -1 +1 @@\n-def half(n):\n+def half():\n", repo=repo.path),
    ):
        try:
            said = api.render(job(), "json")
        except api.InputError as refusal:
            said = str(refusal)
        assert OUTSIDE not in said


@pytest.mark.parametrize("config", ["extend = '{}'", "extend = 'link.toml'", "extend = 'second.toml'"])
def test_ruffs_config_cannot_quote_a_file_from_outside(make_repo, tmp_path, config):
    (tmp_path / "private.toml").write_text(f"{OUTSIDE} = 1\n")
    configs = {"ruff.toml": config, "second.toml": "extend = '{}'"}
    repo = make_repo({name: text.format(tmp_path / "private.toml") for name, text in configs.items()})
    (repo.path / "link.toml").symlink_to(tmp_path / "private.toml")
    report = api.review(repo=repo.write({"calc.py": CALC}).path)
    assert OUTSIDE not in api.render(report, "json")
    assert any("ruff" in warning for warning in report.warnings)


def test_a_commit_with_an_impossible_date_costs_no_answer(make_repo, monkeypatch):
    repo = make_repo({"README": ""})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "@99999999999999 +0000")
    repo.commit({"calc.py": CALC})
    assert api.locate(TRACE.format("calc.py"), repo=repo.path).status == "answered"


def test_a_file_name_is_never_an_option_a_pattern_or_a_crash(make_repo):
    names = ["--output=x.py", ":(top)*.py", "two\nlines.py", os.fsdecode(b"caf\xe9.py"), "a\\b.py", "[a].py"]
    repo = make_repo({"ruff.toml": ""})
    repo.commit({name: f"def job{number}():\n    breakpoint()\n" for number, name in enumerate(names)})
    review = api.review("HEAD", repo=repo.path)
    assert {claim.evidence[0].path for claim in review.claims if claim.kind == "debugger"} == set(names)
    for number, name in enumerate(names):
        assert api.locate(f"job{number} is broken", repo=repo.path).suspects[0].path == name
        assert api.explain(f"job{number}", repo=repo.path).claims[0].evidence[0].path == name
    assert repo.git("status", "--porcelain") == ""
