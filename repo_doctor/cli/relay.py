"""Runs a command as if we were not there, and keeps a copy of what it prints."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from typing import IO

from repo_doctor.core.errors import InputError

_BLOCK_BYTES = 65536
_QUIET_SECONDS = 0.3
_KILLED = 128


def relay(argv: Sequence[str], copy: IO[bytes]) -> int:
    """Returns the status as a shell would. `copy` gets all of standard output, then all of standard error."""
    with tempfile.TemporaryFile() as errors:
        streams = _Stream(1, copy), _Stream(2, errors)
        try:
            program = shutil.which(argv[0]) or argv[0]  # Windows finds `npm.cmd` no other way.
            process = subprocess.Popen([program, *argv[1:]], stdout=streams[0].inlet, stderr=streams[1].inlet)
        except OSError as error:
            raise InputError(f"{argv[0]} could not be started: {error.strerror}.") from error
        with _signals_left_to(process):
            for stream in streams:
                os.close(stream.inlet)
                stream.start()
            status = process.wait()
        for stream in streams:
            stream.drain()
        with contextlib.suppress(OSError):
            errors.seek(0)
            copy.write(b"\n")
            shutil.copyfileobj(errors, copy)
    return _KILLED - status if status < 0 else status


class _Stream(threading.Thread):
    def __init__(self, target: int, copy: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._descriptor = target
        self._copy: IO[bytes] | None = copy
        self._outlet, self.inlet = _channel(target)
        self._waiting_since: float | None = None

    def run(self) -> None:
        # When our reader goes away, so does the command's: it then ends as it would have without us.
        with contextlib.suppress(OSError), os.fdopen(self._outlet, "rb", buffering=0) as outlet:
            while True:
                self._waiting_since = time.monotonic()
                block = outlet.read(_BLOCK_BYTES)
                self._waiting_since = None
                if not block:
                    return
                self._keep(block)
                while block:
                    block = block[os.write(self._descriptor, block) :]

    def drain(self) -> None:
        """Waits for the last output, but not for a server that the command left running."""
        ended = time.monotonic()
        while self.is_alive():
            since = self._waiting_since
            if since and time.monotonic() - max(since, ended) > _QUIET_SECONDS:
                break
            self.join(0.02)
        self._copy = None

    def _keep(self, block: bytes) -> None:
        try:
            if self._copy:
                self._copy.write(block.replace(b"\0", b""))
        except OSError:  # A full disk must not stop the command.
            self._copy = None


def _channel(target: int) -> tuple[int, int]:
    """A terminal where the user has one, so that the command keeps its colours and progress bars."""
    if sys.platform == "win32" or not os.isatty(target):
        return os.pipe()
    import termios
    import tty

    outlet, inlet = os.openpty()
    tty.setraw(inlet)
    termios.tcsetwinsize(inlet, termios.tcgetwinsize(target))
    return outlet, inlet


@contextlib.contextmanager
def _signals_left_to(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """The terminal sends Ctrl-C to the command too; a request to end is passed on to it."""
    interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    terminate = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, terminate)
