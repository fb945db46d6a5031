"""A run that is cut short ends cleanly, and the next one is right."""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from repo_doctor import api
from repo_doctor.agent.run import run
from repo_doctor.core.case import Outcome
from repo_doctor.core.events import Observer
from repo_doctor.core.request import Options, Request
from repo_doctor.core.text import is_quoted_from

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs process groups, /proc and resource limits")

CALC = 'def half(n):\n    """Divides one."""\n    return 1 / n\n\n\ndef main():\n    half(0)\n'
TRACE = 'Traceback (most recent call last):\n  File "calc.py", line 3, in half\nZeroDivisionError: division by zero\n'
MANY = {f"m{number}.py": f"def job_{number}():\n    return step({number})\n" * 20 for number in range(640)}


def start(repo, *arguments, variables=None, **options):
    command = [sys.executable, "-P", "-m", "repo_doctor", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": os.environ | (variables or {})}
    return subprocess.Popen(command, cwd=repo.path, text=True, start_new_session=True, **pipes, **options)


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(child) for child in children if b"repo_doctor" in Path(f"/proc/{child}/cmdline").read_bytes()]


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


def kill_a_worker(process):
    if not (workers := workers_of(process)):
        process.communicate()
        pytest.skip("One core has no workers.")
    os.kill(workers[0], signal.SIGKILL)


@pytest.mark.parametrize(
    ("mishap", "status"), [(press_ctrl_c, 130), (subprocess.Popen.kill, -signal.SIGKILL), (kill_a_worker, 0)]
)
def test_indexing_is_cut_short(make_repo, mishap, status):
    repo = make_repo(MANY | {"calc.py": CALC})
    process = start(repo, "index")
    assert "Indexing" in process.stderr.readline()
    mishap(process)
    _, stderr = process.communicate(timeout=120)  # The pipes close only when no worker is left.
    assert (process.returncode, "Traceback" in stderr) == (status, False)
    report = api.explain("job_600", repo=repo.path)
    assert (report.claims[0].evidence[0].path, report.warnings) == ("m600.py", ())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_tests_that_were_started_end_with_the_review(make_repo, tmp_path, ending):
    repo = make_repo({"README": ""}).write({"calc.py": CALC})
    (scratch := tmp_path / "scratch").mkdir()
    os.mkfifo(alive := tmp_path / "alive")
    variables = {"TMPDIR": str(scratch), "REPO_DOCTOR_TEST_COMMAND": f"cat; exec sleep 20 > {alive}"}
    process = start(repo, "review", "--run-tests", variables=variables)
    with alive.open("rb", buffering=0) as pipe:
        process.send_signal(ending)
        assert (process.communicate()[1], process.returncode) == ("", 128 + ending)
        assert select.select([pipe], [], [], 10)[0]
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("room", [0, 20_000, 60_000])
def test_a_full_disk_costs_no_answer(make_repo, room):
    import resource

    repo = make_repo(dict(list(MANY.items())[:100]) | {"calc.py": CALC})
    question = "dividing one by half fails"
    process = start(
        repo, "locate", question, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    stdout, stderr = process.communicate()
    assert (process.returncode, "cannot be used" in stderr) == (0, True), stderr
    later = api.locate(question, repo=repo.path)
    assert (stdout, later.warnings) == (api.render(later), ())


@pytest.mark.parametrize("edit", ["\n\n" + CALC, "x = 1\n", None], ids=["moved", "emptied", "deleted"])
@pytest.mark.parametrize(
    ("task", "text"), [("locate", TRACE), ("locate", "half divides"), ("explain", "half"), ("review", "")], ids=range(4)
)
def test_a_file_is_edited_between_steps(make_repo, task, text, edit):
    """What is cited is then one of the two versions."""

    class Editor(Observer):
        def event(self, event):
            if isinstance(event, Outcome):
                with suppress(FileNotFoundError):
                    repo.write({"calc.py": edit})

    repo = make_repo({"README": ""}).write({"calc.py": CALC})
    request = Request(task, text, Options(repo=repo.path))
    for item in (item for claim in run(request, Editor()).claims for item in claim.evidence):
        versions = [version.split("\n")[item.start_line - 1 : item.end_line] for version in (CALC, edit or "")]
        assert any(is_quoted_from(item.quote, "\n".join(lines)) for lines in versions)
    repo.write({"calc.py": CALC})
    later = run(request, Observer())
    assert (later.claims or later.suspects)[0].evidence[0].path == "calc.py"
    assert (later.rejected, later.warnings) == ((), ())
