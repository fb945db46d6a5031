"""Subprocesses, each with a time limit and never through a shell."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from repo_doctor.core.errors import ToolError, TransientError
from repo_doctor.core.limits import SUBPROCESS_SECONDS


class Finished(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def complaint(self) -> str:
        """The first line of standard error, or the exit status when there is none."""
        return self.stderr.decode(errors="replace").strip().partition("\n")[0] or f"exit status {self.status}"


def start(argv: Sequence[str], cwd: Path, env: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(argv, cwd=cwd, env=env, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
    except (OSError, ValueError) as error:
        raise ToolError(f"{argv[0]} could not be started: {getattr(error, 'strerror', error)}.") from error


def finish(process: subprocess.Popen[bytes], stdin: bytes = b"", seconds: float = SUBPROCESS_SECONDS) -> Finished:
    try:
        stdout, stderr = process.communicate(stdin, timeout=seconds)
    except BaseException as error:
        stop(process)
        if isinstance(error, subprocess.TimeoutExpired):
            raise TransientError(f"{Path(error.cmd[0]).name} did not finish in {seconds:g} s.") from error
        raise
    return Finished(process.returncode, stdout, stderr)


def stop(process: subprocess.Popen[bytes]) -> None:
    """End a process and all that it started."""
    with process, contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()


def run(
    argv: Sequence[str],
    cwd: Path,
    *,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    seconds: float = SUBPROCESS_SECONDS,
) -> Finished:
    return finish(start(argv, cwd, env), stdin, seconds)
