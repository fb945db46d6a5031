"""Does ten times the input cost at most ten times the time? Every job, on text made to stall parsers.

    python -m benchmarks.growth [--sizes 10000 100000 1000000 10000000] [--only locate verify]

Prints CPU seconds at each size, and exits with 1 when a time grows faster than its input or a job raises.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from repo_doctor import api

UNITS = (
    *("a", " ", "\n", '"', "`", "(", "[", ".", "/", ":", "1", "\\", "字"),
    *("a.", "a/", "a:1", "aB_", "a b ", '{"a":', "\x1b[", "token=", "calc.py:2 ", "at a (", "`half` "),
    *("breakpoint()\n", "def f(): g()\n", "function f() { g() }\n", "from calc import nothing\n", "=======\n"),
)
TRACE = 'Traceback (most recent call last):\n  File "/app/calc.py", line 2, in half\nValueError: '
NOISE_SECONDS = 0.25
TOLERANCE = 2


class Stalled(BaseException):
    """Not an `Exception`, so that no handler of the product takes it for a failed step."""


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise Stalled

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def place_of(error: BaseException) -> str:
    """The last lines of the product that ran."""
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "/repo_doctor/" in frame.filename]
    return " < ".join(f"{frame.filename.rpartition('/repo_doctor/')[2]}:{frame.lineno}" for frame in ours[:-3:-1])


def jobs(repo: Path) -> dict[str, Callable[[str], api.Report]]:
    settings = api.Settings(repo=repo, offline=True)

    def review_of(name: str) -> Callable[[str], api.Report]:
        def review(text: str) -> api.Report:
            added = text.split("\n")
            header = f"--- /dev/null\n+++ b/{name}\n@@ -0,0 +1,{len(added)} @@\n+"
            return api.review(patch=header + "\n+".join(added), **settings)

        return review

    return {
        "locate": lambda text: api.locate(text, **settings),
        "locate-trace": lambda text: api.locate(TRACE + text, **settings),
        "explain": lambda text: api.explain(f"half {text}", **settings),
        "ask": lambda text: api.ask(f"review {text}", **settings),
        "verify": lambda text: api.verify(f"calc.py:1 {text}", **settings),
        "patch": lambda text: api.review(patch=f"diff --git {text}", **settings),
        **{f"review-{ending}": review_of(f"new.{ending}") for ending in ("py", "ts", "yaml")},
    }


def measure(job: Callable[[str], api.Report], unit: str, sizes: list[int]) -> tuple[list[float], str]:
    """The time at each size, and what went wrong."""
    seconds: list[float] = []
    for smaller, size in pairwise([0, *sizes]):
        allowed = NOISE_SECONDS + TOLERANCE * seconds[-1] * size / smaller if seconds else 8 * NOISE_SECONDS
        started = time.process_time()
        try:
            with cpu_limit(allowed), contextlib.suppress(api.DoctorError):
                api.render(job(unit * (size // len(unit.encode()))))
        except (Stalled, Exception) as error:  # noqa: BLE001
            return [*seconds, time.process_time() - started], f"{type(error).__name__} at {place_of(error)}"
        seconds.append(time.process_time() - started)
    return seconds, ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10**power for power in range(4, 8)], help="in bytes")
    parser.add_argument("--only", nargs="+", metavar="JOB")
    parser.add_argument("--units", nargs="+", default=UNITS, help="the pieces of text to repeat")
    arguments = parser.parse_args()
    faults = 0
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as repo:
        os.environ["REPO_DOCTOR_CACHE_DIR"] = cache
        Path(repo, "calc.py").write_text("def half(n):\n    return 1 / n\n")
        subprocess.run(["git", "init", "-q", repo], check=True)
        for name, job in jobs(Path(repo)).items():
            for unit in arguments.units if name in (arguments.only or [name]) else ():
                seconds, fault = measure(job, unit, arguments.sizes)
                print(f"{name:13}{unit!r:14}{''.join(f'{taken:7.2f}' for taken in seconds)}  {fault}", flush=True)
                faults += bool(fault)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
