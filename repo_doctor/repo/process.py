"""Subprocesses, each with a time limit and never through a shell."""

import contextlib
import os
import shutil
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


def find_program(name: str) -> str | None:
    """On PATH, or else installed beside this program, where pipx and `uv tool` keep an extra's binary."""
    found = shutil.which(name, path=_trusted_path(os.environ))
    if not found:
        import sysconfig

        found = shutil.which(name, path=sysconfig.get_path("scripts"))
    return found if found and Path(found).is_absolute() else None  # Windows looks in the current folder first.


def _trusted_path(env: Mapping[str, str]) -> str:
    """An empty or relative entry of PATH would let the repository supply a program."""
    return os.pathsep.join(filter(os.path.isabs, os.get_exec_path(env))) or os.devnull


def start(argv: Sequence[str], cwd: Path, env: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    env = os.environ if env is None else env
    env = {**env, "PATH": _trusted_path(env)}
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
