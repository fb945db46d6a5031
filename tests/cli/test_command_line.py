"""The contract: exit codes, streams, and one plain sentence for bad input."""

import os
import subprocess
import sys

import pytest

from repo_doctor import __version__, api
from repo_doctor.cli.app import command_names

FILES = {"calc.py": "def half(n):\n    return 1 / n\n\n\ndef main():\n    half(0)\n"}
TRACE = """Traceback (most recent call last):
  File "/app/calc.py", line 6, in main
    half(0)
  File "/app/calc.py", line 2, in half
    return 1 / n
ZeroDivisionError: division by zéro
"""


@pytest.fixture
def repo(make_repo):
    return make_repo(FILES)


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["locate", "  "], b"", "empty"),
        (["locate"], b"", "empty"),
        (["explain", "-"], b"\x00\x01\x02\xff" * 50, "binary"),
        (["locate", "--file", "missing.log"], b"", "missing.log cannot be read"),
        (["locate", "--file", "."], b"", "cannot be read"),
        (["locate", "x", "--file", "calc.py"], b"", "not both"),
        (["locate", "x", "--repo", "nowhere"], b"", "nowhere does not exist"),
        (["locate", "x", "--repo", "calc.py"], b"", "is a file"),
        (["locate", "x", "--format", "yaml"], b"", "no format yaml"),
        (["locate", "x", "--top", "0"], b"", "--top"),
        (["locate", TRACE, "--since", "--output=x"], b"", "no commit named"),
        (["locate", "missing.log"], b"", "missing.log cannot be read"),
        (["reviwe"], b"", "Did you mean review?"),
        (["review", "--answer", "1"], b"", "locate or explain"),
        (["run"], b"", "no command"),
        (["run", "--repo", "nowhere", "--", "echo", "ran"], b"", "nowhere does not exist"),
    ],
)
def test_bad_input_gets_one_sentence_and_exit_2(repo, arguments, stdin, cause):
    ran = repo.run(*arguments, stdin=stdin)
    assert (ran.code, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert cause in ran.stderr


def test_an_empty_repository_is_said(make_repo):
    ran = make_repo().run("locate", TRACE)
    assert (ran.code, "no files" in ran.stderr) == (2, True)


def test_every_way_of_giving_a_trace_gives_one_answer(repo, tmp_path):
    expected = repo.run("locate", TRACE).stdout
    assert "calc.py:2" in expected
    (tmp_path / "crash.log").write_bytes(TRACE.replace("\n", "\r\n").encode("utf-16"))
    assert repo.run("locate", "--file", tmp_path / "crash.log").stdout == expected
    assert repo.run("locate", tmp_path / "crash.log").stdout == expected
    assert repo.run("--offline", "locate", stdin=TRACE.encode("latin-1")).stdout == expected
    assert repo.run("locate", "-", stdin=TRACE.replace("\n", "\r").encode("utf-8-sig")).stdout == expected
    assert repo.run("locate", stdin=bytes(9000) + TRACE.replace("half(0)", "ha\0lf(0)").encode()).stdout == expected
    assert repo.run(TRACE).stdout.startswith(expected)
    assert api.render(api.locate(TRACE, repo=repo.path)) == expected


def test_a_commands_name_inside_a_question_is_no_command(repo):
    report = repo.run("--format", "json", "--offline", "how", "does", "half", "run", "--dry-run").json
    assert (report["status"], report["route"]["task"]) == ("planned", "explain")


def test_a_log_too_large_to_hold_is_streamed(repo):
    noise = "2026-01-01 INFO request served in 12 ms to a client that was glad of it\n" * 130_000
    report = repo.run("locate", "--format", "json", stdin=noise + TRACE + noise).json
    assert report["claims"][0]["evidence"][0]["start_line"] == 2


def test_a_plain_folder_works(make_repo):
    assert "calc.py:2" in make_repo(FILES, git=False).run("locate", TRACE).stdout


def test_colour_is_for_terminals(repo):
    assert "\x1b[" not in repo.run("locate", TRACE).stdout
    assert "\x1b[" in repo.run("locate", TRACE, env={"FORCE_COLOR": "1", "TERM": "xterm"}).stdout
    assert "\x1b[" not in repo.run("locate", TRACE, env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).stdout


def test_verbose_shows_the_loop_and_a_dry_run_only_its_first_plan(repo):
    watched = repo.run("locate", TRACE, "-v").stderr
    assert "plan 1\n  s1 frames" in watched and "s1 ok" in watched and "plan 2" in watched
    planned = repo.run("locate", TRACE, "--dry-run", "--format", "json").json
    assert (planned["status"], planned["claims"], planned["usage"]["steps"]) == ("planned", [], 0)
    assert planned["steps"][0]["step"]["tool"] == "frames"


def test_a_closed_pipe_and_a_full_disk_end_cleanly(repo):
    command = [sys.executable, "-m", "repo_doctor", "locate", TRACE, "--repo", repo.path]
    reader, writer = os.pipe()
    os.close(reader)
    closed = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (closed.returncode, closed.stderr) == (141, b"")
    if os.path.exists("/dev/full"):  # noqa: PTH110
        with open("/dev/full", "w") as full:  # noqa: PTH123
            failed = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        assert (failed.returncode, failed.stderr) == (2, "repo-doctor: No space left on device.\n")


def test_closed_streams_are_no_error(repo):
    def run(redirection, text):
        return subprocess.run(
            f"repo-doctor explain '{text}' {redirection}", shell=True, cwd=repo.path, capture_output=True
        )

    silent, mute = run(">&-", "half"), run("2>&-", " ")
    assert (silent.returncode, silent.stderr, mute.returncode, mute.stdout) == (0, b"", 2, b"")


def test_help_version_and_completion(repo):
    assert repo.run("--version").stdout == f"repo-doctor {__version__}\n"
    for name in command_names():
        assert "Example" in repo.run(name, "--help").stdout, name
    assert repo.run("help", "verify").stdout == repo.run("verify", "-h").stdout
    assert "--model" not in repo.run("verify", "-h").stdout
    asking = {"_REPO_DOCTOR_COMPLETE": "complete_bash", "COMP_WORDS": "repo-doctor locate --si", "COMP_CWORD": "2"}
    assert repo.run(env=asking).stdout.split() == ["--since"]


@pytest.mark.parametrize("arguments", [["--help"], ["locate", TRACE], ["explain", "half"], ["review"]])
def test_heavy_packages_stay_unimported(repo, arguments):
    ran = repo.run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.split("\n")}
    assert "typer" in imported
    assert not {"anthropic", "mcp", "pygments"} & imported


def test_index_does_not_claim_a_cache_that_it_cannot_write(repo):
    ran = repo.run("index", env={"REPO_DOCTOR_CACHE_DIR": str(repo.path / "calc.py/cache")})
    assert (ran.code, ran.stdout, "REPO_DOCTOR_CACHE_DIR" in ran.stderr) == (2, "", True)


def test_doctor_says_what_is_missing_and_how_to_mend_it(repo):
    repo.write({".repo-doctor.toml": "fail-on = 'warning'\n"})
    found = repo.run("doctor")
    assert (found.code, ".repo-doctor.toml" in found.stdout) == (0, True)
    assert "Install git" in repo.run("doctor", env={"PATH": ""}).stdout
